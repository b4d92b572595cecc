package dev.bloomery.bench.guard;

import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.spi.SharedStore;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;

/** The table that every part measures: ids from 1, each with an email address. */
final class Users {
    private Users() {}

    static TestDatabase create(int rows, boolean indexed) throws SQLException {
        return SqlServer.POSTGRESQL
                .newDatabase()
                .execute(
                        "CREATE UNLOGGED TABLE users AS SELECT CAST(n AS bigint) AS id, 'user' || n || '@example.com' AS email"
                                + " FROM generate_series(1, " + rows + ") n",
                        indexed ? "ALTER TABLE users ADD PRIMARY KEY (id)" : "SELECT 1",
                        "VACUUM ANALYZE users");
    }

    static String email(long id) {
        return "user" + id + "@example.com";
    }

    /** Nothing writes here, so a shared guard need not wait 30 seconds before it scans. */
    static GuardedTable.Builder shared(GuardedTable.Builder builder, SharedStore redis, String name) {
        return builder.shared(redis).name(name).maxWriteTime(Duration.ofMillis(10));
    }

    static GuardedTable live(GuardedTable.Builder builder) {
        return awaitLive(builder.build());
    }

    static GuardedTable awaitLive(GuardedTable table) {
        if (!table.awaitLive(Duration.ofMinutes(2))) {
            throw new IllegalStateException("the guard is not live: " + table.stats());
        }
        return table;
    }
}
