package dev.bloomery.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.GuardedReader;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.ValueCache;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuardMetricsTest {
    private final Scrape scrape = new Scrape();

    @Test
    void eachColumnCountsItsLookupsAndTheTableItsRebuilds(@TempDir Path folder) throws SQLException {
        TestDatabase database = TestDatabase.sqlite(folder.resolve("db"))
                .execute("CREATE TABLE users (id int, email text)", "INSERT INTO users VALUES (1, 'a'), (2, 'b')");
        try (GuardedTable users = GuardedTable.builder(database::connect, "users")
                .columns("id", "email")
                .singleProcess()
                .rebuildOnlyOnRequest()
                .auditBudget(0)
                .fpp(1e-6)
                .seed(1)
                .build()) {
            new GuardMetrics(users).bindTo(scrape.registry);
            System.gc();
            assertThat(scrape.value("guard_state", "users", "loading")).isOne();
            users.column("id").getUncached(1, Optional::of);
            users.rebuild();

            GuardedReader<Object, String> reader =
                    users.column("id").reader("user", ValueCache.inProcess(10, Duration.ofMinutes(1)));
            int[] times = {4, 6, 7};
            for (int id = 1; id <= times.length; id++) {
                for (int i = 0; i < times[id - 1]; i++) {
                    reader.get(id, key -> key == 1 ? Optional.of("ada") : Optional.empty());
                }
            }

            assertThat(scrape.value("guard_lookups_total", "id", "cached_value"))
                    .isEqualTo(3);
            assertThat(scrape.value("guard_lookups_total", "id", "cached_absence"))
                    .isEqualTo(5);
            assertThat(scrape.value("guard_lookups_total", "id", "rejected")).isEqualTo(7);
            assertThat(scrape.value("guard_lookups_total", "id", "loaded")).isEqualTo(3);
            assertThat(scrape.value("guard_lookups_total", "email", "rejected")).isZero();
            assertThat(scrape.value("guard_false_positives_total", "id")).isOne();
            assertThat(scrape.value("guard_passed_through_total", "id")).isOne();
            assertThat(scrape.value("guard_fpp_promised", "id")).isEqualTo(1e-6);
            GuardStats stats = users.column("id").stats();
            assertThat(scrape.value("guard_size_bytes", "id")).isEqualTo((double) stats.filterBytes());
            assertThat(scrape.value("guard_rebuilds_total", "finished")).isOne();
            assertThat(scrape.value("guard_rebuilds_total", "failed")).isZero();
            assertThat(scrape.value("guard_state", "live")).isOne();
            assertThat(scrape.value("guard_state", "loading")).isZero();
        }
    }

    @Test
    void aCatchUpShowsItsLagAndItsRows(@TempDir Path folder) throws Exception {
        TestDatabase database = TestDatabase.sqlite(folder.resolve("db"))
                .execute("CREATE TABLE users (id int)", "INSERT INTO users VALUES (1)");
        try (GuardedTable users = GuardedTable.builder(database::connect, "users")
                .columns("id")
                .singleProcess()
                .catchUp("id", Duration.ofMillis(20), Duration.ofMillis(1))
                .build()) {
            new GuardMetrics(users).bindTo(scrape.registry);
            assertThat(users.awaitLive(Duration.ofMinutes(1))).isTrue();

            assertThat(scrape.value("guard_feed_lag_seconds", "users", "catch_up"))
                    .isBetween(1e-9, 60.0);
            assertThat(scrape.value("guard_feed_leader")).isOne();
            assertThat(scrape.value("guard_feed_rows_total")).isOne();
            assertThat(scrape.value("guard_resyncs_total")).isZero();
        }
    }
}
