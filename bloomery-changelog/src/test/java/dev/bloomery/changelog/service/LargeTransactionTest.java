package dev.bloomery.changelog.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.GuardedTable;
import dev.bloomery.testkit.ChildJvm;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One transaction that is larger than the guard's whole heap. */
@Timeout(900)
@ResourceLock("postgresql")
class LargeTransactionTest {
    private static final int HEAP_MEGABYTES = 48;
    private static final int THOUSANDS = 100;

    @ParameterizedTest
    @EnumSource
    void memoryStaysBoundedAndLookupsPassThroughMeanwhile(SqlServer server) throws Exception {
        String exact = server == SqlServer.POSTGRESQL ? "" : " COLLATE utf8mb4_bin";
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE items (id bigint PRIMARY KEY, code varchar(600)" + exact + ")",
                        "CREATE TABLE n (i int)")
                .execute(IntStream.range(0, 1000)
                        .mapToObj(i -> "(" + i + ")")
                        .collect(Collectors.joining(", ", "INSERT INTO n VALUES ", "")));
        List<String> options = List.of("-Xmx" + HEAP_MEGABYTES + "m", "-XX:+ExitOnOutOfMemoryError");
        Process guard = new ProcessBuilder(ChildJvm.command(
                        options, LargeTransactionTest.class, database.url(), database.user(), database.password()))
                .redirectErrorStream(true)
                .start();
        try {
            String output = new String(guard.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(guard.waitFor()).as(output).isZero();
        } finally {
            guard.destroyForcibly();
        }
    }

    public static void main(String[] args) throws Exception {
        TestDatabase database = new TestDatabase(args[0], args[1], args[2]);
        long rows = 1000L * THOUSANDS;
        try (Service service = Service.following(database, null, options -> impatient(options, rows))) {
            service.awaitRejecting();
            boolean passedThrough = false;
            service.execute("INSERT INTO items SELECT h.i * 1000 + l.i, concat(repeat('x', 580), h.i, '.', l.i)"
                    + " FROM n h, n l WHERE h.i < " + THOUSANDS + " AND l.i < 1000 ORDER BY 1");
            while (service.feed().rows() < rows && service.feed().resyncs() == 0) {
                passedThrough |= String.valueOf(service.feed().problem()).contains("behind");
                assertThat(service.ids.getUncached(rows - 1, Optional::of)).isPresent();
                Thread.sleep(5);
            }
            assertThat(passedThrough).as("stats said that the log was behind").isTrue();
            assertThat(service.awaitRejecting().feed().resyncs()).isZero();
            assertThat(service.finds(0) && service.finds(rows - 1)).isTrue();
        }
    }

    private static GuardedTable.Builder impatient(GuardedTable.Builder options, long rows) {
        return options.expectedKeys(rows + rows / 4).maxBarrierWait(Duration.ofMillis(20));
    }
}
