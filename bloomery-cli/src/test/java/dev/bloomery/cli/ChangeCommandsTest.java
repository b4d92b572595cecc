package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code add}, {@code remove} and {@code merge}. */
class ChangeCommandsTest extends InFolder {
    @ParameterizedTest
    @ValueSource(strings = {"bloom", "growing", "counting", "cuckoo"})
    void addKeepsTheOldKeys(String kind) throws IOException {
        run("build -o @f --expected 100k --kind " + kind, keys(0, 1000)).clean();
        run("add @f", keys(1000, 80_000)).clean();
        assertThat(count("query @f", keys(0, 80_000))).isEqualTo(80_000);
        assertThat(fileNames()).containsExactly("f");
    }

    @Test
    void addWarnsPastCapacity() {
        run("build -o @f", keys(0, 1000)).clean();
        run("add @f", keys(1000, 3000)).warns("saturated", "--expected");
        assertThat(count("query @f", keys(0, 3000))).isEqualTo(3000);
    }

    @Test
    void aFailedAddChangesNothing() throws IOException {
        run("build -o @f --kind cuckoo --key-type long", "1\n2\n").clean();
        byte[] before = Files.readAllBytes(file("f"));
        run("add @f", "3\nfour\n").fails("line 2");
        run("add @f", keys(0, 5000).replace("key-", "")).fails("unchanged", "no room");
        assertThat(file("f")).hasBinaryContent(before);
        assertThat(fileNames()).containsExactly("f");
    }

    @Test
    void addThroughALinkChangesTheFileBehindIt() throws IOException {
        run("build -o @f --expected 10", "ada\n").clean();
        Files.createSymbolicLink(file("link"), file("f"));
        run("add @link", "bob\n").clean();
        assertThat(file("link")).isSymbolicLink();
        assertThat(count("query @f", "ada\nbob\n")).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"counting", "cuckoo"})
    void removeTakesOutOneCopyAndLeavesTheOtherKeys(String kind) {
        run("build -o @f --fpp 1e-6 --kind " + kind, keys(0, 2000) + "key-0\n").clean();
        run("remove @f", keys(0, 1000)).clean();
        assertThat(run("query @f", keys(0, 2000)).out()).isEqualTo("key-0\n" + keys(1000, 2000));
        run("remove @f", "stranger\n").warns("skipped 1 key", "only keys that were added");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bloom", "growing"})
    void removeNamesTheKindsThatCan(String kind) {
        run("build -o @f --kind " + kind, "ada\n").clean();
        run("remove @f", "ada\n").fails(kind, "counting", "cuckoo");
    }

    @Test
    void mergedPartsEqualOneBuild() {
        run("build -o @a --expected 3000", keys(0, 1000)).clean();
        run("build -o @b --expected 3000", keys(900, 2500)).clean();
        run("build -o @whole --expected 3000", keys(0, 2500)).clean();
        run("merge @a @b -o @a").clean();
        assertThat(file("a")).hasSameBinaryContentAs(file("whole"));
    }

    @Test
    void anIntersectionKeepsWhatAllPartsShare() {
        for (int from : new int[] {0, 300, 600}) {
            run("build --expected 1000 --fpp 1e-9 -o @" + from, keys(from, from + 1000))
                    .clean();
        }
        run("merge @0 @300 @600 -o @0 --intersect").clean();
        assertThat(run("query @0", keys(0, 2000)).out()).isEqualTo(keys(600, 1000));
        run("build -o @other", keys(0, 5000)).clean();
        run("merge @300 @other -o @m --intersect").fails("same --expected");
    }

    @Test
    void partsThatDoNotMergeSayHowToFixIt() {
        run("build -o @a", keys(0, 1000)).clean();
        run("build -o @b", keys(0, 2000)).clean();
        run("build -o @c --trim", keys(0, 1000)).clean();
        run("build -o @d --kind cuckoo", keys(0, 1000)).clean();
        run("merge @a @b -o @m").fails("1,000 keys", "2,000 keys", "same --expected");
        run("merge @a @c -o @m").fails("string/trim", "--trim");
        run("merge @a @d -o @m").fails("cuckoo", "bloomery add");
        assertThat(file("m")).doesNotExist();
    }
}
