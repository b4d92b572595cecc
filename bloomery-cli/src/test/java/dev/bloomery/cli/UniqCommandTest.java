package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class UniqCommandTest extends InFolder {
    @Test
    void printsFirstOccurrencesInOrder() {
        String lines = new Random(1)
                .ints(800_000, 0, 500_000)
                .mapToObj(i -> i + ",x \n")
                .collect(Collectors.joining());
        assertThat(run("uniq", lines).clean().lines())
                .isEqualTo(lines.lines().distinct().toList());
    }

    @Test
    void comparesAsAskedAndPrintsLinesAsTheyCame() {
        assertThat(run("uniq --trim -i", " Ada\nada\nBOB\nbob \n").clean().out())
                .isEqualTo(" Ada\nBOB\n");
    }

    @Test
    void stopsAtItsCapWithEverythingBeforeItPrinted() {
        Run run = run("uniq --max-memory 64K", keys(0, 100_000)).fails("memory cap", "--max-memory");
        int printed = run.lines().size();
        assertThat(printed).isGreaterThan(65_536 / 10);
        assertThat(run.out()).isEqualTo(keys(0, printed));
        assertThat(run.err()).contains("before line " + (printed + 1) + ":");
    }

    @Test
    void aColumnKeepsTheFirstWholeRowOfEachKeyAndEveryRowWithoutOne() throws IOException {
        write("a.csv", "id,address\n1,\"4 Elm Road\nLeeds\"\n2,\"9 Oak Lane\nLeeds\"\n1,again\n");
        write("b.csv", "ID,Address\r\n2,again\r\n3,York\r\n");
        assertThat(run("uniq @a.csv @b.csv -c id").clean().out())
                .isEqualTo("id,address\n1,\"4 Elm Road\nLeeds\"\n2,\"9 Oak Lane\nLeeds\"\n3,York\n");
        Run keyless = run("uniq -c id", "id,x\n,a\n1,b\n,c\n1,d\n");
        keyless.warns("kept because their key is empty: 2");
        assertThat(keyless.out()).isEqualTo("id,x\n,a\n1,b\n,c\n");
        run("uniq @a.csv - -c id", "address,id\nHull,4\n").fails("standard input", "another header");
    }

    @Test
    void rowsOfOtherFormatsComeOutAsTheyCame() {
        assertThat(run("uniq -c u.id", "{\"u\": {\"id\": 1},  \"n\": 1.50}\n{\"u\":{\"id\":1}}\n")
                        .clean()
                        .out())
                .isEqualTo("{\"u\": {\"id\": 1},  \"n\": 1.50}\n");
        assertThat(run("uniq -c 2 --no-header --separator space", "a\t x\nb x\n")
                        .clean()
                        .out())
                .isEqualTo("a\t x\n");
        assertThat(run("uniq -c 1 --no-header --separator :", "\"a:1\n\"a:2\n")
                        .clean()
                        .out())
                .isEqualTo("\"a:1\n");
    }

    @Test
    void aCellThatSpansLinesIsNeverCutApartInSilence() throws IOException {
        String table = "id,address\n1,\"4 Elm Road\nLeeds\"\n2,\"9 Oak Lane\nLeeds\"\n3,\"2 Ash Way\nYork\"\n";
        write("a.csv", table);
        assertThat(run("uniq @a.csv")
                        .fails("is a table", "line 2", "--column", "--lines")
                        .out())
                .isEmpty();
        run("uniq", table).warns("line 2", "--column");
        assertThat(run("uniq @a.csv --lines").clean().lines()).hasSize(6);
        write("b.csv", "id,name\n1,\"a, b\"\n1,\"a, b\"\n2,5\" nail\n");
        assertThat(run("uniq @b.csv").clean().out()).isEqualTo("id,name\n1,\"a, b\"\n2,5\" nail\n");
    }

    @Test
    void aStateRemembersAcrossRunsWithItsFirstRules() throws IOException {
        write("seen", "");
        assertThat(run("uniq --state @seen -i", "ada\nbob\n").clean().out()).isEqualTo("ada\nbob\n");
        assertThat(run("uniq --state @seen", "BOB\neve\n").clean().out()).isEqualTo("eve\n");
        assertThat(run("uniq --state @seen -c name", "id,name\n1,Eve\n2,Cy\n")
                        .clean()
                        .out())
                .isEqualTo("id,name\n2,Cy\n");
        assertThat(count("query @seen", "ada\nbob\neve\ncy\nzoe\n")).isEqualTo(4);
        run("uniq --state @seen --trim").fails("string/ignore-case", "new state");
        run("uniq --state @seen --fpp 1e-10").fails("1e-9", "new state");
        assertThat(fileNames()).containsExactly("seen");
    }

    @Test
    void aStateHoldsExactlyWhatWasPrintedBeforeAnError() {
        String printed = run("uniq --state @seen --max-memory 64K", keys(0, 30_000))
                .fails("memory cap")
                .out();
        run("uniq --state @seen --max-memory 1K").fails("raise --max-memory");
        printed += run("uniq --state @seen", keys(0, 40_000) + "\0")
                .fails("line 40001")
                .out();
        printed += run("uniq --state @seen", keys(0, 50_000)).clean().out();
        assertThat(printed).isEqualTo(keys(0, 50_000));
    }

    @Test
    void aStateIsUnchangedIfTheOutputFails() {
        run("uniq --state @seen", "old\n").clean();
        ByteArrayOutputStream full = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                throw new UncheckedIOException(new IOException("no space left"));
            }
        };
        Run failed = run("uniq --state @seen", "new\n", full);
        assertThat(failed.err()).contains("is unchanged", "no space left");
        assertThat(failed.code()).isEqualTo(2);
        assertThat(run("uniq --state @seen", "old\nnew\n").clean().out()).isEqualTo("new\n");
    }

    @Test
    void aFileThatIsNoStateIsLeftAlone() throws IOException {
        write("notes", "keep me\n");
        run("uniq --state @notes", "a\n").fails("notes");
        assertThat(file("notes")).hasContent("keep me");
        run("build -o @f", "a\n").clean();
        run("uniq --state @f", "a\n").fails("not a state");
        run("build -o @g --kind growing", "a\n").clean();
        run("uniq --state @g", "a\n").warns("up to 1%");
    }

    @Test
    void itsHelpStatesTheChanceOfLosingALine() {
        assertThat(run("uniq --help").clean().out()).contains("1e-9");
    }
}
