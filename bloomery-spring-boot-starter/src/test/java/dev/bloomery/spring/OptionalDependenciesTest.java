package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.spring.lean.LeanApplication;
import dev.bloomery.testkit.TestDatabase;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts applications in JVMs that really lack the optional jars; hiding classes from conditions would prove less. */
class OptionalDependenciesTest {
    private static final String REQUIRED = "classes|test-classes|bloomery-.*|hash4j.*|caffeine.*|snakeyaml.*|logback.*"
            + "|jspecify.*|slf4j-api.*|jul-to-slf4j.*|commons-logging.*|jakarta.annotation.*|micrometer-(observation|commons).*"
            + "|spring-(core|jcl|beans|context|aop|expression|tx|boot|boot-autoconfigure)-\\d.*";
    private static final String JDBC =
            "|HikariCP.*|sqlite.*|spring-(jdbc|boot-(jdbc|sql|transaction|persistence))-\\d.*";

    private static final String ACTUATOR =
            "|micrometer-core.*|HdrHistogram.*|LatencyUtils.*|jackson-(core|databind|annotations|datatype-jsr310).*"
                    + "|spring-boot-(actuator|health|micrometer|jackson).*";

    @TempDir
    Path folder;

    private String run(String jars, String... settings) throws Exception {
        String path = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> new File(entry).getName().matches(jars) && !entry.contains("bloomery-changelog"))
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dtest.log=ERROR",
                "-cp",
                path,
                LeanApplication.class.getName()));
        Stream.of(settings).forEach(setting -> command.add("--" + setting));
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        return Files.readString(output);
    }

    @Test
    void aFilterNeedsNothingButTheStarter() throws Exception {
        assertThat(run(REQUIRED, "bloomery.single-process=true", "bloomery.filters.f.expected-keys=10"))
                .contains("started with [bloomery.filters.f]");
    }

    @Test
    void aGuardAndALedgerNeedOnlyJdbc() throws Exception {
        TestDatabase database = TestDatabase.sqlite(folder.resolve("db")).execute("CREATE TABLE item (id int)");
        assertThat(run(
                        REQUIRED + JDBC,
                        "spring.datasource.url=" + database.url(),
                        "bloomery.single-process=true",
                        "bloomery.guards.item.columns=id",
                        "bloomery.deduplicators.d.mode=ledger",
                        "bloomery.deduplicators.d.window=1h",
                        "bloomery.deduplicators.d.expected-keys=10"))
                .contains("started with [bloomery.guards.item, bloomery.deduplicators.d]");
    }

    @Test
    void followingWithoutItsModuleSaysWhatToAdd() throws Exception {
        assertThat(run(
                        REQUIRED + JDBC,
                        "spring.datasource.url="
                                + TestDatabase.sqlite(folder.resolve("db")).url(),
                        "bloomery.follow=true",
                        "bloomery.guards.item.columns=id"))
                .contains("bloomery.guards.item.follow", "dev.bloomery:bloomery-changelog");
    }

    @Test
    void theActuatorNeedsNeitherRedisNorRocketMq() throws Exception {
        assertThat(run(
                        REQUIRED + ACTUATOR,
                        "bloomery.single-process=true",
                        "bloomery.filters.f.expected-keys=10",
                        "spring.jmx.enabled=true",
                        "management.endpoints.jmx.exposure.include=*"))
                .contains("started with [bloomery.filters.f]", "expectedKeys=10", "status=UP");
    }

    @Test
    void withoutRedisTheReportSaysWhatToAdd() throws Exception {
        assertThat(run(REQUIRED, "bloomery.filters.f.if-missing=fail"))
                .contains("bloomery.filters.f.single-process", "Add spring-boot-starter-data-redis");
    }
}
