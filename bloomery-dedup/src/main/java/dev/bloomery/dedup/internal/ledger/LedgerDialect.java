package dev.bloomery.dedup.internal.ledger;

import dev.bloomery.dedup.DedupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Set;

/** The ledger's SQL where databases differ. Keys are compared byte for byte, and times are the server's. */
enum LedgerDialect {
    POSTGRESQL("CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS bigint)"),
    /** From UTC, because the local time is ambiguous for an hour each year. */
    MYSQL("(TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(3)) DIV 1000)"),
    SQLITE("CAST((julianday('now') - 2440587.5) * 86400000 AS integer)");

    private static final int MYSQL_DUPLICATE_KEY = 1062;
    private static final int MYSQL_LOCK_WAIT_TIMEOUT = 1205;
    private static final Set<String> LOCK_FAILURES = Set.of("40001", "40P01", "55P03", "57014", "70100");

    /** Milliseconds since 1970. */
    final String now;

    LedgerDialect(String now) {
        this.now = now;
    }

    static LedgerDialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "SQLite" -> SQLITE;
            default ->
                throw new DedupException(
                        "The ledger works on PostgreSQL, MariaDB, MySQL and SQLite, but not on " + product
                                + ". Use confirmWith(...) and a unique key of your own.",
                        null);
        };
    }

    List<String> create(String table) {
        String bare = table.substring(table.indexOf('.') + 1);
        String start = "CREATE TABLE IF NOT EXISTS " + table + " ";
        String exact = "text COLLATE \"C\"";
        String index = "CREATE INDEX IF NOT EXISTS %s_age ON %s (name, recorded_at)";
        return switch (this) {
            case POSTGRESQL -> List.of(start + columns(exact, exact, exact) + ")", index.formatted(bare, table));
            case MYSQL ->
                List.of(start
                        + columns("varbinary(64)", "varbinary(512)", "varbinary(2000)")
                        + ",\n  KEY age (name, recorded_at)) ENGINE=InnoDB ROW_FORMAT=DYNAMIC");
            case SQLITE -> List.of(start + columns("text", "text", "text") + ")", index.formatted(table, bare));
        };
    }

    private static String columns(String name, String scope, String key) {
        return """
            (
              name %s NOT NULL,
              scope %s NOT NULL,
              dedup_key %s NOT NULL,
              recorded_at bigint NOT NULL,
              PRIMARY KEY (name, scope, dedup_key)""".formatted(name, scope, key);
    }

    /** Names the unique key, so that a table without it is an error. MySQL's IGNORE would hide other errors too. */
    String insert(String table) {
        return "INSERT INTO " + table + " (name, scope, dedup_key, recorded_at) VALUES " + row()
                + (this == MYSQL ? "" : " ON CONFLICT (name, scope, dedup_key) DO NOTHING");
    }

    String row() {
        return "(?, ?, ?, " + now + ")";
    }

    boolean isDuplicate(SQLException failure) {
        return this == MYSQL && failure.getErrorCode() == MYSQL_DUPLICATE_KEY;
    }

    /** Whether a statement timed out or met a deadlock, as it does while another transaction has its row. */
    boolean isLockFailure(SQLException failure) {
        return failure instanceof SQLTimeoutException
                || LOCK_FAILURES.contains(String.valueOf(failure.getSQLState()))
                || (this == MYSQL && failure.getErrorCode() == MYSQL_LOCK_WAIT_TIMEOUT);
    }
}
