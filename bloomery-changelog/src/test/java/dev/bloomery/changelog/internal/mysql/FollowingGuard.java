package dev.bloomery.changelog.internal.mysql;

import static dev.bloomery.changelog.internal.mysql.Follower.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** A guard on the table {@code t} as a user builds it, but without the audit, which could hide a missed row. */
final class FollowingGuard implements AutoCloseable {
    final GuardedTable table;
    private final TestDatabase database;
    private final String column;
    private long nextAbsent = 1_000_000_000;

    /** The first column is the one that is asked. It must hold integers, unless only {@link #table} is used. */
    FollowingGuard(TestDatabase database, String... columns) {
        this.database = database;
        this.column = columns[0];
        this.table = builder(database, columns).build();
    }

    static GuardedTable.Builder builder(TestDatabase database, String... columns) {
        return GuardedTable.builder(database::connect, "t")
                .columns(columns)
                .follow(Follower.log(database))
                .checkInterval(Duration.ofMillis(200))
                .maxBarrierWait(Duration.ofSeconds(3))
                .fpp(1e-6)
                .auditBudget(0);
    }

    static FollowingGuard live(TestDatabase database, String... columns) {
        FollowingGuard guard = new FollowingGuard(database, columns);
        assertThat(guard.table.awaitLive(Duration.ofMinutes(1)))
                .as("%s", guard.table.stats())
                .isTrue();
        return guard;
    }

    /** Whether the guard lets a lookup through to its loader. */
    boolean passes(Object key) {
        return table.column(column).getUncached(key, Optional::of).isPresent();
    }

    /** A lookup as an application makes it, with shared loads and cached absences. */
    Optional<String> get(Object key) throws SQLException {
        return table.column(column).get(key, this::load);
    }

    Optional<String> load(Object key) throws SQLException {
        try (Connection connection = database.connect();
                PreparedStatement query =
                        connection.prepareStatement("SELECT " + column + " FROM t WHERE " + column + " = ?")) {
            query.setObject(1, key);
            try (ResultSet row = query.executeQuery()) {
                return row.next() ? Optional.of(row.getString(1)) : Optional.empty();
            }
        }
    }

    /** Asks for rows that exist, from now until the guard rejects absent keys, and once more. */
    void findsAndRecovers(Object... keys) throws Exception {
        await("the guard rejects absent keys", () -> {
            boolean recovered = rejects();
            for (Object key : keys) {
                assertThat(passes(key)).as("%s passes, with %s", key, stats()).isTrue();
            }
            return recovered && rejects();
        });
    }

    boolean rejects() {
        long before = stats().rejections();
        passes(nextAbsent++);
        return stats().rejections() > before;
    }

    /** Asks for a row that exists, until the stats name the problem. */
    void findsAndReports(Object key, String words) throws Exception {
        await("the stats say " + words, () -> {
            assertThat(passes(key)).as("%s passes, with %s", key, stats()).isTrue();
            return String.valueOf(stats().problem()).contains(words);
        });
        assertThat(rejects()).isFalse();
    }

    GuardStats stats() {
        return table.column(column).stats();
    }

    long resyncs() {
        return table.feedStats().orElseThrow().resyncs();
    }

    @Override
    public void close() {
        table.close();
    }
}
