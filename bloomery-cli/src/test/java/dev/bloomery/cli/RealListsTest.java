package dev.bloomery.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists as people download and export them. None may build in silence and then lack its keys. */
class RealListsTest extends InFolder {
    private static final String HASH = "5BAA61E4C9B93F3F0682250B6CF8331B7EE68FD";
    private static final String NO_HEADER = "1,ant.example\n2,bee.example\n3,cat.example\n";

    /** A list, the options that its warning must offer, and the keys that those options give. */
    static Stream<Arguments> lists() {
        String colon = "--separator : --no-header --column 1";
        String space = "--separator space --no-header --column ";
        return Stream.of(
                arguments(HASH + "0:7\r\n" + HASH + "1:120\r\n", colon, HASH + "0\n" + HASH + "1\n"),
                arguments("\"ant:1\nbee:2\ncat:3\n", colon, "\"ant\nbee\ncat\n"),
                arguments(
                        "# Licence, terms\n".repeat(150)
                                + "\n0.0.0.0 a.example\n127.0.0.1\t b.example # new\n  # end\n",
                        space + "2 --comment '#'",
                        "a.example\nb.example\n"),
                arguments(HASH + "0  a.iso\n" + HASH + "1  b.iso\n", space + 1, HASH + "0\n" + HASH + "1\n"),
                arguments("ant 30\nbee 20\ncat 20\n", space + 1, "ant\nbee\ncat\n"),
                arguments("     30 ant\n      2 bee\n", space + 2, "ant\nbee\n"),
                arguments(
                        "\uFEFF# Sites\na.example # new\nb.example/#top\n",
                        "--comment '#'",
                        "a.example\nb.example/#top\n"));
    }

    @ParameterizedTest(name = "{index} {1}")
    @MethodSource("lists")
    void theWarningOffersTheOptionsThatEveryCommandTakes(String list, String offered, String keys) throws IOException {
        write("list", list);
        run("build @list -o @f --trim").warns(offered, "--lines");
        run("build @list -o @f --trim --lines").clean();

        String options = " @list " + offered.replace("'", "");
        run("build -o @f" + options).clean();
        run("build -o @plain --lines", keys).clean();
        assertThat(file("f")).hasSameBinaryContentAs(file("plain"));
        assertThat(run("query @f --count" + options).clean().out())
                .isEqualTo(keys.lines().count() + "\n");
        assertThat(run("uniq" + options).clean().lines())
                .hasSameSizeAs(keys.lines().toList());

        run("build -o @g --kind counting --expected 100 --fpp 1e-6").clean();
        run("add @g" + options).clean();
        assertThat(run("query @g --lines", keys).out()).isEqualTo(keys);
        run("remove @g" + options).clean();
        assertThat(run("query @g --lines", keys).out()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://a.example/x\nhttp://b.example/y\nftp://c.example/z\n",
                "2001:db8::1\n2002:db8::2\n2003:db8::3\n",
                "00:1a:2b:3c:4d:5e\n01:1a:2b:3c:4d:5e\n02:1a:2b:3c:4d:5e\n",
                "user:1\nuser:2\nuser:3\n",
                "10:15\n11:30\n12:45\n",
                "Ada Lovelace\nGrace Hopper\nAlan Turing\n",
                "Room 1\nRoom 2\nRoom 3\n",
                "#java\n#redis\n#sql\n",
                "{f23e4567-e89b-12d3-a456-426614174abc}\n",
                "BZh1x\nx^y\nPK\n"
            })
    void keysThatOnlyResembleRowsOrSignaturesDrawNoWarning(String keys) {
        run("build -o @f", keys).clean();
        assertThat(run("query @f", keys).clean().out()).isEqualTo(keys);
    }

    @Test
    void jsonLinesGiveTheirFields() {
        String json = """
                {"id": 12345678901234567890, "user": {"email": "zo\\u00eb@a.example"}, "a.b": true}

                {"user": {"email": "bob@a.example", "tags": []}, "id": "x,y", "a.b": null}
                """;
        run("build -o @f", json).warns("JSON", "--column");
        run("build -o @{column} -c id -c user.email -c a.b --fpp 1e-6", json).clean();
        assertThat(run("query @id -c id", json).clean().lines()).containsExactly("12345678901234567890", "x,y");
        assertThat(count("query @user_email", "zoë@a.example\nbob@a.example\nnull\n"))
                .isEqualTo(2);
        assertThat(run("query @a_b", "true\nnull\n").lines()).containsExactly("true");
        assertThat(run("query @id -c id --rows", json).clean().out()).isEqualTo(json.replace("\n\n", "\n"));

        run("build -o @f -c email", json).fails("no line has the field 'email'", "'id', 'user.email'");
        run("build -o @f -c user", json).fails("line 1", "is an object");
        run("build -o @f -c user.tags", json).fails("line 3", "is an array");
        run("build -o @f -c id", json + "{}\n").warns("lacks the field 'id' on 1", "line 4");
        for (String broken : List.of("{\"id\": \"cut", "{\"id\": 1}{\"id\": 2}", "{id: 1}", "7")) {
            run("build -o @f -c id", json + broken).fails("line 4", "not one whole JSON object");
        }
        run("build -o @f -c id", "[\n{\"id\": 1}\n]").fails("jq -c '.[]'");
        run("build -o @f -c id", "{\n\"id\": 1\n}").fails("span lines");
    }

    @Test
    void aTableWithoutAHeaderNeverLosesItsFirstRowInSilence() {
        run("build -o @f --no-header -c 2", NO_HEADER).clean();
        assertThat(count("query @f", "ant.example\nbee.example\ncat.example\n")).isEqualTo(3);

        run("build -o @f -c 2", NO_HEADER).fails("looks like data", "--no-header --column 2");
        run("build -o @f -c host", NO_HEADER).fails("no column 'host'", "--no-header");
        run("build -o @f -c ant.example", NO_HEADER).warns("taken as the header", "--no-header --column 2");
        run("build -o @f -c 1", NO_HEADER).warns("taken as the header", "--no-header --column 1");
        run("build -o @f -c 2", "ada,london\nbob,paris\n").warns("taken as the header", "--no-header");
        run("build -o @f -c 2 --header-line 1", NO_HEADER).clean();
        run("build -o @f -c 3 --no-header", NO_HEADER).fails("from 1 to 2");
        run("build -o @f -c 2 --no-header", NO_HEADER + "4,Hopper, G\n5\n").warns("more or fewer cells", "line 4");
        run("build -o @f -c 1 --no-header", HASH + ":1\n").warns("one column", "--separator :");
        run("build -o @f -c 2 --no-header", HASH + ":1\n").fails("--separator :");
    }

    @Test
    void aNumberIsANameFirstAndThenAPosition() {
        String table = "country,3,2024\nFrance,10,11\nPeru,20,21\n";
        assertThat(chosen("-c 3", table)).containsExactly("10", "20");
        assertThat(chosen("-c 2024", table)).containsExactly("11", "21");
        assertThat(chosen("-c 2", "id,name\n1,Ada\n\n2,Bob\n")).containsExactly("Ada", "Bob");
        assertThat(chosen("-c 2", "id,id\n1,7\n")).containsExactly("7");
    }

    @Test
    void quotesHoldSeparatorsAndCommentSignsInATable() {
        assertThat(chosen("-c b --separator ^ --comment #", "# a^b\na^b\n1^\"x^y\"\n#2^z\n\"#3\"^Flat #4\n"))
                .containsExactly("x^y", "Flat #4");
        assertThat(chosen("-c b --separator tab", "a,x\tb\n1,2\t3,4\n")).containsExactly("3,4");
    }

    @Test
    void aColumnWithoutAnyKeyIsPointedOut() {
        run("build -o @f -c b --expected 10", "a,b\n1,\n2, \n").warns("column 'b' is empty in every row");
    }

    /** The keys that the options pick, as a filter without any lists them. */
    private List<String> chosen(String options, String input) {
        run("build -o @empty --expected 1").clean();
        return run("query @empty --absent " + options, input).clean().lines();
    }

    @Test
    void severalFilesAreEachReadByTheirOwnHeader() throws IOException {
        write("a.csv", "id,email\n1,ada@a.example");
        write("b.tsv", "Email\tid\nbob@a.example\t2\n");
        write("c.jsonl", "{\"email\": \"eve@a.example\"}\n");
        assertThat(chosen("@a.csv @b.tsv - @c.jsonl -c email", "email\ncy@a.example\n"))
                .containsExactly("ada@a.example", "bob@a.example", "cy@a.example", "eve@a.example");
        write("one", "x");
        assertThat(chosen("@one ".repeat(20), "")).hasSize(20).containsOnly("x");

        run("build @a.csv @b.tsv -c email -o @b.tsv").fails("destroy the input");
        run("build @a.csv @one -c email -o @f").fails("one: no column");
        assertThat(run("uniq @one @missing").fails("missing: no such file").out())
                .isEmpty();
        run("uniq - -").fails("only once");
        assertThat(file("f")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bzip2", "xz", "zstd", "lz4-framed"})
    void compressedFilesAreReadWholeOrRefused(String format) throws IOException {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.write(compressed(format, "id\nada\n".getBytes(UTF_16)));
        joined.write(compressed(format, "zoë\n".getBytes(UTF_16)));
        Files.write(file("keys"), joined.toByteArray());
        assertThat(chosen("@keys", "")).containsExactly("id", "ada", "zoë");
        assertThat(chosen("@keys -c id", "")).startsWith("ada").hasSize(2);

        byte[] whole = compressed(format, keys(0, 300).getBytes(UTF_8));
        for (int length : new int[] {14, whole.length / 2, whole.length - 1}) {
            Files.write(file("keys"), Arrays.copyOf(whole, length));
            run("build @keys -o @f").fails("cut off or damaged");
        }
    }

    private static byte[] compressed(String format, byte[] content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(format, bytes)) {
            out.write(content);
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-c id"})
    void archivesAndSpreadsheetsAreRefusedAsWhatTheyAre(String options) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file("keys")))) {
            zip.putNextEntry(new ZipEntry("keys.txt"));
        }
        run("build @keys -o @f " + options).fails("is a zip archive", "unzip");
        Files.copy(file("keys"), file("keys.XLSX"));
        run("build @keys.XLSX -o @f " + options).fails("is a spreadsheet", "CSV");
        ByteArrayOutputStream tar = new ByteArrayOutputStream();
        try (TarArchiveOutputStream out = new TarArchiveOutputStream(tar)) {
            out.putArchiveEntry(new TarArchiveEntry("keys.txt"));
            out.closeArchiveEntry();
        }
        Files.write(file("keys"), compressed("gz", tar.toByteArray()));
        run("build @keys -o @f " + options).fails("is a tar archive");
    }

    @Test
    void aStrayByteInACommentNamesItsOwnLine() throws IOException {
        Files.writeString(file("keys"), "ada\n# one\n# © two\nbob\n", ISO_8859_1);
        run("build @keys -o @f --comment #").fails("line 3", "correct or delete it", "applies to the whole file");
    }

    @ParameterizedTest
    @CsvSource({
        "--separator :, goes with --column",
        "-c 1 --separator ab, one character",
        "--comment //, one punctuation character",
        "-c 1 --separator ; --comment ;, must differ",
        "-c 1 --no-header --header-line 2, not both",
        "-c id --no-header, give a number",
        "-c 0 --no-header, from 1 to"
    })
    void optionsThatCannotWorkAreNamed(String options, String message) {
        run("build -o @f " + options, NO_HEADER).fails(message);
    }
}
