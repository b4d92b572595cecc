package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.BloomFilter;
import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs shell commands against the real launcher, in a copy of the project that it has to build first. */
class LauncherIT {
    @TempDir
    static Path home;

    @TempDir
    Path folder;

    private static Run firstRun;

    @BeforeAll
    static void buildByLaunchingTwiceAtOnce() throws Exception {
        Path project = Path.of("..").toRealPath();
        Path copy = Files.createDirectory(home.resolve("my project"));
        try (Stream<Path> files = Files.walk(project)) {
            for (Path file : files.map(project::relativize).toList()) {
                if (file.toString().matches("bloomery|(.*/)?pom.xml|\\.mvn/.*|[^/]+/src/main/.*")
                        && !file.toString().contains("/target/")
                        && Files.isRegularFile(project.resolve(file))) {
                    Files.createDirectories(copy.resolve(file).getParent());
                    Files.copy(project.resolve(file), copy.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
        Files.createSymbolicLink(
                Files.createDirectory(home.resolve("bin")).resolve("bloomery"), Path.of("../my project/bloomery"));
        firstRun = shell(home, "printf 'a\\nb\\na\\n' | bloomery uniq | bloomery uniq");
    }

    @Test
    void theBuildLeavesNoTraceOnEitherStream() {
        assertThat(firstRun).isEqualTo(new Run(0, "a\nb\n", ""));
    }

    @Test
    void onlyAChangedSourceStartsABuildAndAFailedOneIsOneLine() throws Exception {
        Run run = sh("""
                mkdir broken && printf '#!/bin/sh\\necho noise; exit 1\\n' > broken/mvn && chmod +x broken/mvn
                cp -pR "$PROJECT" project && PATH=$PWD/broken:$PATH
                project/bloomery --version
                touch project/bloomery-core/src/main/java/dev/bloomery/KeyType.java
                project/bloomery --version
                """);
        assertThat(run.fails("the build failed", "build.log").out()).matches("bloomery \\d\\S+\n");
    }

    @Test
    void headEndsItQuietlyButAFullDiskDoesNot() throws Exception {
        assertThat(sh("seq 500000 > keys; bloomery build keys -o f > /dev/null; bloomery query f keys | head -1")
                        .clean()
                        .out())
                .isEqualTo("1\n");
        sh("bloomery query f keys > /dev/full").fails("cannot write the output");
    }

    @Test
    void aClosedStandardInputIsAnError() throws Exception {
        sh("bloomery uniq <&-").fails("standard input");
    }

    @Test
    void bashCompletesCommandsOptionsAndValues() throws Exception {
        Run run = sh("""
                bloomery completion > completion.bash
                for line in 'bloomery bu' 'bloomery query --ab' 'bloomery build --kind cu'; do
                    COMP_LINE=$line bash -c '. ./completion.bash; compopt() { :; }
                        COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                        _complete_bloomery; echo ${COMPREPLY[@]}'
                done
                """);
        assertThat(run.clean().lines()).containsExactly("build", "--absent", "cuckoo");
    }

    @Test
    void answersEachLineAsItArrives() throws Exception {
        Run run = sh("""
                echo ada | bloomery build -o f > /dev/null; mkfifo in out
                bloomery query f in > out &
                exec 4< out 3> in
                echo ada >&3; read -r first <&4; echo "$first"
                exec 3>&-; wait $!
                """);
        assertThat(run.clean().out()).isEqualTo("ada\n");
    }

    @Test
    void writersAtOnceLoseNothing() throws Exception {
        Run run = sh("""
                seq 1 1000 | bloomery build -o part --expected 20M > /dev/null
                bloomery build -o f --expected 20M < /dev/null > /dev/null; ln -s f link
                seq 1001 100000 | bloomery add f > /dev/null &
                seq 100001 200000 | bloomery add link > /dev/null &
                seq 200001 300000 | bloomery add f > /dev/null &
                seq 300001 400000 | bloomery add f > /dev/null &
                bloomery merge f part -o f > /dev/null &
                wait
                seq 400000 | bloomery query f --count; ls -A
                """);
        assertThat(run.clean().lines()).containsExactly("400000", "f", "link", "part");
    }

    @Test
    void aStoppedBuildLeavesTheOldFilterAndNoOtherFile() throws Exception {
        Run run = sh("""
                echo old | bloomery build -o f > /dev/null; cp f before; mkfifo in; export TMPDIR=$PWD
                bloomery build in -o f &
                exec 3> in; seq 200000 >&3
                kill $!; exec 3>&-; wait $!
                cmp f before && ls -A
                """);
        assertThat(run.clean().lines()).containsExactly("before", "f", "in");
    }

    @Test
    void namesAndKeysSurviveAnAsciiLocale() throws Exception {
        Run run = sh("""
                export LC_ALL=C; printf 'größe\\nzoë\\n' > ключи
                bloomery build ключи -c größe -o 滤.bloom > /dev/null
                echo zoë | bloomery query 滤.bloom; rm ключи 滤.bloom
                """);
        assertThat(run.clean().out()).isEqualTo("zoë\n");
    }

    @Test
    void hashesAndMappedFiltersNeedNoHeap() throws Exception {
        Run run = sh("""
                echo 7 | bloomery build -o large --expected 40M > /dev/null
                export JAVA_OPTS=-Xmx24m
                seq 5000000 | bloomery build -o f > /dev/null
                seq 5000000 | bloomery query f --count
                seq 10 | bloomery query large
                """);
        assertThat(run.clean().lines()).containsExactly("5000000", "7");
        sh("echo 8 | JAVA_OPTS=-Xmx24m bloomery add large").fails("large needs 48.3 MiB", "JAVA_OPTS=-Xmx");
    }

    @Test
    void aSmallHeapIsToldWhatIsNeededAndWhereAQuoteOpens() throws Exception {
        sh("JAVA_OPTS=-Xmx64m bloomery build -o f --expected 1e9").fails("needs 1.18 GiB", "JAVA_OPTS=-Xmx2g");
        sh("{ printf 'a,b\\n1,2\\n3,\"open\\n'; seq 5000000; } | JAVA_OPTS=-Xmx64m bloomery build -o f -c a")
                .fails("line 3", "quote is not closed");
    }

    @Test
    void aStoppedUniqHasSavedWhatItPrinted() throws Exception {
        Run run = sh("""
                mkfifo in out
                bloomery uniq in --column id --state seen > out &
                exec 4< out 3> in
                echo '{"id": 1}' >&3; read -r first <&4; echo "$first"
                kill $!; wait $! 2> /dev/null; exec 3>&-
                seq 2 | bloomery uniq --state seen; ls -A
                """);
        assertThat(run.clean().lines()).containsExactly("{\"id\": 1}", "2", "in", "out", "seen");
    }

    @Test
    void aCutOffFilterIsRefusedBeforeItsSizeIsAllocated() throws Exception {
        sh("bloomery build -o large --expected 40M < /dev/null > /dev/null; head -c 4096 large > f")
                .clean();
        for (String command : List.of("query f", "add f", "info f", "merge f -o g")) {
            sh("echo 7 | JAVA_OPTS=-Xmx24m bloomery " + command).fails("cut off");
        }
    }

    @Test
    void aJvmThatCannotStartIsAnErrorAndNotANo() throws Exception {
        sh("echo a | JAVA_OPTS=-Xmx1m bloomery query f").fails("cannot start", "JAVA_OPTS", "heap");
        sh("""
                mkdir -p old/bin && printf '#!/bin/sh\\necho too old >&2; exit 1\\n' > old/bin/java; chmod +x old/bin/java
                echo a | JAVA_HOME=old bloomery query f
                """).fails("17 or newer", "too old");
        sh("JAVA_HOME=missing bloomery query f").fails("install a JDK");
    }

    @Test
    void onlyRedisCommandsLoadLettuceAndItStaysQuiet() throws Exception {
        try (RedisServer server = RedisServer.start()) {
            Run run = sh("""
                    lettuce() {
                        echo ada | JAVA_OPTS=-Xlog:class+load:file=classes bloomery "$@" > /dev/null
                        if grep -q io.lettuce classes; then echo "$1"; fi
                    }
                    lettuce build -o f; lettuce query f; lettuce add f; lettuce info f; lettuce --help
                    lettuce push f --redis URI --name n; lettuce query --redis URI n
                    """.replace("URI", server.uri()));
            assertThat(run.clean().lines()).containsExactly("push", "query");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void theJarFollowsAChangeLogQuietly(SqlServer server) throws Exception {
        TestDatabase database =
                server.newDatabase().execute("CREATE TABLE users (id int PRIMARY KEY)", "INSERT INTO users VALUES (7)");
        Run run = sh("seq 9 | bloomery trial --follow --lookups - --table users --jdbc '%s' --user %s --password %s"
                .formatted(database.url(), database.user(), database.password()));
        assertThat(run.clean().out()).contains("waits for a barrier", "Wrong answers: 0");
    }

    /** The JVM's log names each library that it loads. Java 25, where there is one, warns unless the jar permits it. */
    @Test
    void usesTheNativeKernelWhereItRunsAndPrintsNoWarning() throws Exception {
        Run run = sh("""
                export JAVA_HOME=${jdk_25:-$JAVA_HOME}
                seq 50000 | JAVA_OPTS=-Xlog:library:file=build.log bloomery build -o f --expected 10M > /dev/null
                seq 50000 | JAVA_OPTS=-Xlog:library:file=query.log bloomery query f --count
                grep -l 'Loaded library .*libbloomery' build.log query.log || true
                """);
        boolean built = !BloomFilter.kernel().matches(".*(needs Linux|built without).*");
        assertThat(run.clean().out()).isEqualTo(built ? "50000\nbuild.log\nquery.log\n" : "50000\n");
    }

    @Test
    void theJarRunsByItself() throws Exception {
        Path jar = Path.of("target/bloomery.jar").toAbsolutePath();
        assertThat(sh("printf 'a\\na\\n' | gzip | \"$JAVA_HOME/bin/java\" -jar '" + jar + "' uniq")
                        .clean()
                        .out())
                .isEqualTo("a\n");
    }

    private Run sh(String script) throws IOException, InterruptedException {
        return shell(folder, script);
    }

    private static Run shell(Path folder, String script) throws IOException, InterruptedException {
        Path file = Files.writeString(home.resolve("script"), script);
        Path out = home.resolve("out");
        Path err = home.resolve("err");
        ProcessBuilder shell = new ProcessBuilder("sh", file.toString())
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        Map<String, String> environment = shell.environment();
        environment.put("PATH", home.resolve("bin") + ":" + environment.get("PATH"));
        environment.put("PROJECT", home.resolve("my project").toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.remove("JAVA_OPTS");
        Process process = shell.start();
        process.getOutputStream().close();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("ended in time").isTrue();
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
    }
}
