package dev.bloomery.changelog.internal.postgres;

import static dev.bloomery.changelog.internal.postgres.Postgres.await;
import static dev.bloomery.changelog.internal.postgres.Postgres.logOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.Optional;

/** A guard that follows the log, on one column of the table {@code t}. */
final class FollowingGuard implements AutoCloseable {
    final GuardedTable table;
    final Guard<Object> guard;
    private final TestDatabase db;
    private final String column;

    FollowingGuard(TestDatabase db, String column) {
        this.db = db;
        this.column = column;
        table = GuardedTable.builder(db::connect, "t")
                .columns(column)
                .fpp(1e-6)
                .auditBudget(0)
                .checkInterval(Duration.ofMillis(200))
                .follow(logOf(db))
                .build();
        guard = table.column(column);
    }

    Optional<Boolean> load(Object key) throws SQLException {
        try (Connection connection = db.connect();
                PreparedStatement query = connection.prepareStatement("SELECT FROM t WHERE " + column + " = ?")) {
            if (key instanceof String) {
                query.setObject(1, key, Types.OTHER);
            } else {
                query.setObject(1, key);
            }
            try (ResultSet rows = query.executeQuery()) {
                return rows.next() ? Optional.of(true) : Optional.empty();
            }
        }
    }

    void assertFinds(Object... keys) throws SQLException {
        for (Object key : keys) {
            assertThat(guard.get(key, this::load)).as("the row with %s", key).isPresent();
        }
    }

    /** Whether the filter answers for a key that is absent. */
    boolean rejects(Object absent) throws SQLException {
        long before = guard.stats().rejections();
        assertThat(guard.getUncached(absent, this::load)).isEmpty();
        return guard.stats().rejections() > before;
    }

    FollowingGuard awaitRejecting(Object absent) throws Exception {
        await("the guard rejects " + absent, () -> guard.stats().state() == GuardStats.State.LIVE && rejects(absent));
        return this;
    }

    void awaitProblem(String words) throws Exception {
        await(
                "stats say " + words,
                () -> String.valueOf(guard.stats().problem()).contains(words));
    }

    @Override
    public void close() {
        table.close();
    }
}
