package dev.bloomery.bench.changelog;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomery.changelog.ChangeLog;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;

/** A table of a million users, with an index on {@code id} and none on {@code email}, and a pool that reaches it. */
final class Users implements AutoCloseable {
    static final int ROWS = 1_000_000;
    private static final int CONNECTIONS = 16;

    final TestDatabase database;
    final HikariDataSource pool = new HikariDataSource();
    private final SqlServer kind;
    private boolean filled;

    Users(SqlServer kind, TestDatabase database) {
        this.kind = kind;
        this.database = database;
        pool.setJdbcUrl(
                kind == SqlServer.POSTGRESQL
                        ? database.url()
                        : database.with("useServerPrepStmts=true&cachePrepStmts=true")
                                .url());
        pool.setUsername(database.user());
        pool.setPassword(database.password());
        pool.setMaximumPoolSize(CONNECTIONS);
        pool.setConnectionTimeout(Duration.ofMinutes(2).toMillis());
    }

    /** The tables fit in memory, and a bulk insert in the redo log. */
    static String[] serverOptions(SqlServer kind) {
        return switch (kind) {
            case POSTGRESQL -> new String[] {"--shared_buffers=512MB", "--max_wal_size=4GB"};
            case MYSQL -> new String[] {"--innodb-buffer-pool-size=512M", "--innodb-redo-log-capacity=1G"};
            case MARIADB -> new String[] {"--innodb-buffer-pool-size=512M", "--innodb-log-file-size=512M"};
        };
    }

    /** Creates the table {@code users}, once. */
    void fill() throws SQLException {
        if (!filled) {
            createTable("users");
            String analyze = kind == SqlServer.POSTGRESQL ? "VACUUM ANALYZE users" : "ANALYZE TABLE users";
            database.execute(insert("users", ROWS), analyze);
            filled = true;
        }
    }

    static String email(long id) {
        return "user" + id + "@example.com";
    }

    void createTable(String name) throws SQLException {
        database.execute("CREATE TABLE " + name + " (id BIGINT PRIMARY KEY, email VARCHAR(64), visits INT DEFAULT 0)");
    }

    /** Inserts the ids from 1, a multiple of a thousand of them. */
    String insert(String table, int rows) {
        return "INSERT INTO " + table + " (id, email) SELECT n, CONCAT('user', n, '@example.com')"
                + " FROM (SELECT h.i * 1000 + l.i + 1 AS n FROM " + numbers(rows / 1000) + " h, " + numbers(1000)
                + " l) ids ORDER BY n";
    }

    private static String numbers(int count) {
        StringBuilder query = new StringBuilder("(SELECT 0 AS i");
        for (int i = 1; i < count; i++) {
            query.append(" UNION ALL SELECT ").append(i);
        }
        return query.append(")").toString();
    }

    GuardedTable.Builder following(String table, String... columns) {
        return GuardedTable.builder(database::connect, table)
                .columns(columns)
                .follow(ChangeLog.of(database.url(), database.user(), database.password()));
    }

    static GuardedTable live(GuardedTable.Builder builder) {
        GuardedTable table = builder.build();
        if (!table.awaitLive(Duration.ofMinutes(2))) {
            throw new IllegalStateException("the guard is not live: " + table.stats());
        }
        return table;
    }

    @Override
    public void close() {
        pool.close();
    }
}
