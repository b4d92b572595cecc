package dev.bloomery.cli.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrialCommandTest {
    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "table", ".csv"), text);
    }

    private static String joined(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    @Test
    void theSampleShowsIndexedAndUnindexedColumnsSideBySide() {
        TrialRun run = TrialRun.of("--seconds", 1);

        assertThat(run.err()).isEmpty();
        assertThat(run.code()).isZero();
        assertThat(run.out())
                .containsPattern("(?m)^email +yes +[\\d,]+ +[\\d,]+ +[\\d,.]+ ms +[\\d,.]+ ms +[\\d,.]+x$")
                .containsPattern("(?m)^phone +no ")
                .containsPattern("(?m)^id +[\\d,]+ +[\\d.]+ KiB +[\\d,]+ +1% +[\\d.]+% +0$")
                .contains("100,000 rows", "Wrong answers: 0.");
        assertThat(run.out().lines()).allMatch(line -> line.length() <= 80);
    }

    @Test
    void madeUpLookupsAreATenthPresentAndTheRateIsKept() throws IOException {
        Path csv = file("word\n" + joined(20_000, "\n", i -> "w" + i));
        TrialRun run = TrialRun.of("--csv", csv, "--json", "--fpp", "5%", "--seconds", 600);

        assertThat(run.counts("lookups")).containsExactly(50_000L);
        assertThat(run.counts("found")).containsExactly(5000L);
        long falsePositives = run.counts("falsePositives").get(0);
        assertThat(falsePositives).isBetween(450L, 2250L);
        assertThat(run.counts("databaseReads")).containsExactly(5000 + falsePositives);
        assertThat(run.counts("wrongAnswers")).containsExactly(0L);
    }

    @Test
    void headersAndCellsStayText() throws IOException {
        Path csv = file("\ufeffExport\r\n\r\n\"a \"\"b\"\"); DROP--\";Größe;select\r\n007;7;x\r\n1e3;;\"y;z\"\r\n");
        TrialRun run = TrialRun.with(Map.of(), "007\r\n7\n\n1000\ny;z\nX\n7", "--csv", csv, "--lookups", "-", "--json");

        assertThat(run.each("column")).containsExactly("a \"b\"); DROP--", "Größe", "select");
        assertThat(run.counts("lookups")).containsOnly(6L);
        assertThat(run.counts("found")).containsExactly(1L, 2L, 1L);
    }

    @Test
    void columnsAreChosenInAnyCaseAndFilesInAnyEncoding() throws IOException {
        Charset windows = Charset.forName("windows-1252");
        Path csv = Files.writeString(folder.resolve("t.csv"), "id,City\n1,Köln\n", windows);
        Path keys = Files.writeString(folder.resolve("keys"), "Köln\nKoln\n", windows);
        TrialRun run = TrialRun.of(
                "--csv",
                csv,
                "--column",
                "city",
                "--column",
                "CITY",
                "--lookups",
                keys,
                "--encoding",
                windows,
                "--json");

        assertThat(run.each("column")).containsExactly("City");
        assertThat(run.counts("found")).containsExactly(1L);
        assertThat(TrialRun.of("--csv", csv).error()).contains("line 2", "--encoding");
    }

    @Test
    void whatIsLeftOutIsSaid() throws IOException {
        Path wide = file(joined(40, ",", i -> "h" + i) + "\n" + joined(40, ",", i -> "v" + i));
        Path keys = file(joined(1000, "\n", i -> "v" + i));
        TrialRun run = TrialRun.of("--csv", wide, "--lookups", keys, "--seconds", 1e-9, "--json");

        assertThat(run.counts("lookups")).hasSize(32).containsOnly(1L);
        assertThat(run.notes())
                .contains(
                        "Only the first 32 columns were tried; name others with --column.",
                        "h0: time ran out after 1 of the 1,000 lookups; --seconds raises the limit.");
    }

    @Test
    void spacesAroundKeysAreKeptAndPointedOut() throws IOException {
        TrialRun run = TrialRun.of("--csv", file("a,b\n1,x\n2,y \n"), "--lookups", file("x \ny \ny\n"), "--json");

        assertThat(run.counts("found")).containsExactly(0L, 1L);
        assertThat(String.join("\n", run.notes())).contains("first on line 3", "on 2 of the lines");
    }

    @Test
    void aMarkdownFenceIsNoRow() throws IOException {
        TrialRun run = TrialRun.of("--csv", file("```csv\na,b\n1,x\n```\n"), "--lookups", file("1\n```\n"), "--json");

        assertThat(run.json().get("rows").getAsLong()).isOne();
        assertThat(run.counts("found")).containsExactly(1L, 0L);
    }

    @Test
    void aListWithoutAHeaderIsToldWhatBecameOfItsFirstLine() throws IOException {
        TrialRun run = TrialRun.of("--csv", file("ant\nbee\n"), "--lookups", file("bee\n"), "--json");

        assertThat(run.notes()).containsExactly("'ant' was taken as the column's name, not as a key.");
    }

    @Test
    void tablesAreReadAsBuildReadsThem() throws IOException {
        Path trailing = file("time,order\n2024-01-02,A1,\n2024-01-03,A2,\n2024-01-04,A3,\n");
        Path json = file("{\"order\": \"A4\", \"time\": null}\n");
        TrialRun both = TrialRun.of("--csv", trailing, json, "--lookups", file("A1\n"), file("A4\nA5\n"), "--json");
        assertThat(both.each("column")).containsExactly("time", "order");
        assertThat(both.json().get("rows").getAsLong()).isEqualTo(4);
        assertThat(both.counts("found")).containsExactly(0L, 2L);

        Path hosts = file("# hosts\n0.0.0.0 a.example\n0.0.0.0 b.example # new\n");
        TrialRun list = TrialRun.of(
                "--csv",
                hosts,
                "--no-header",
                "--separator",
                "space",
                "--comment",
                "#",
                "-c",
                2,
                "--lookups",
                file("# asked\na.example\nb.example\n"),
                "--json");
        assertThat(list.counts("lookups")).containsExactly(2L);
        assertThat(list.counts("found")).containsExactly(2L);
    }

    @Test
    void aFirstRowThatLooksLikeDataIsPointedOut() throws IOException {
        Path table = file("1,a.example\n2,b.example\n3,c.example\n");
        TrialRun run = TrialRun.of("--csv", table, "--lookups", table, "--json");

        assertThat(String.join("\n", run.notes())).contains("use --no-header", "seem to hold more than a key");
    }

    @Test
    void emptyInputsAreErrors() throws IOException {
        assertThat(TrialRun.of("--csv", file("a,b\n")).error()).contains("no rows");
        assertThat(TrialRun.of("--lookups", file("\n")).error()).contains("no keys");
        assertThat(TrialRun.of("--csv", file("a,b\n1,2\n"), "--column", "c").error())
                .contains("'c'", "'a', 'b'");
    }

    @ParameterizedTest
    @CsvSource({
        "--csv a --jdbc b, not both",
        "--jdbc jdbc:sqlite:a, needs --table",
        "--csv - --lookups -, cannot both read standard input",
        "--header-line 2, goes with --csv",
        "--table t, need --jdbc",
        "--table --password=hush, missing --table T;",
        "--jdbc=jdbc:sqlite:a=b --password= --table t, a=b: no such file",
        "--fpp 1, --fpp takes a rate",
        "--seconds 0, --seconds is 0.0",
        "--csv missing.csv, missing.csv: no such file",
        "--jdbc jdbc:h2:mem --table t, jdbc:sqlite:FILE",
        "--jdbc jdbc:sqlite::memory: --table t, name a file"
    })
    void badOptionsAreNamed(String args, String message) {
        assertThat(TrialRun.of((Object[]) args.split(" ", -1)).error()).contains(message);
    }
}
