package dev.bloomery.dedup.internal.ledger;

import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** Deletes a deduplicator's rows that are older than its window. It locks no other row. */
record Purge(LedgerSql sql, long windowMillis) {
    private static final TaskQueue QUEUE = new TaskQueue("dedup-purge", 4, System.getLogger("dev.bloomery.dedup"));
    private static final int ROWS = 2_000;
    private static final long LONGEST_PAUSE_MILLIS = 60_000;
    private static final int MYSQL_LOGS_STATEMENTS = 1665;

    RecurringTask task() {
        Duration pause = Duration.ofMillis(Math.min(windowMillis / 4 + 250, LONGEST_PAUSE_MILLIS));
        return QUEUE.task(
                "Deduplicator \"" + sql.name() + "\": the purge",
                pause,
                () -> sql.withAutoCommit("purge", this::deleteSome) == ROWS ? Duration.ZERO : pause);
    }

    private int deleteSome(Connection connection) throws SQLException {
        long before;
        try (Statement clock = connection.createStatement();
                ResultSet time = clock.executeQuery("SELECT " + sql.dialect().now)) {
            time.next();
            before = time.getLong(1) - windowMillis;
        }
        String table = sql.table();
        return switch (sql.dialect()) {
            // A ctid is unique only within one partition.
            case POSTGRESQL ->
                delete(
                        connection,
                        before,
                        "WITH aged AS (SELECT tableoid AS part, ctid AS place" + oldRows() + ") DELETE FROM " + table
                                + " WHERE ctid = ANY (ARRAY(SELECT place FROM aged))"
                                + " AND (tableoid, ctid) IN (SELECT part, place FROM aged)");
            case SQLITE ->
                delete(connection, before, "DELETE FROM " + table + " WHERE rowid IN (SELECT rowid" + oldRows() + ")");
            case MYSQL -> deleteOnMySql(connection, before);
        };
    }

    private String oldRows() {
        return " FROM " + sql.table() + " WHERE name = ? AND recorded_at < ? ORDER BY recorded_at LIMIT " + ROWS;
    }

    private int delete(Connection connection, long before, String statement) throws SQLException {
        try (PreparedStatement delete = sql.prepare(connection, statement)) {
            delete.setLong(2, before);
            return delete.executeUpdate();
        }
    }

    /** At READ COMMITTED, a row that another process has just purged leaves no lock on its gap. */
    private int deleteOnMySql(Connection connection, long before) throws SQLException {
        int isolation = connection.getTransactionIsolation();
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        try {
            return deleteByKey(connection, before);
        } catch (SQLException e) {
            if (e.getErrorCode() != MYSQL_LOGS_STATEMENTS) {
                throw e;
            }
        } finally {
            connection.setTransactionIsolation(isolation);
        }
        return deleteByKey(connection, before);
    }

    /** A DELETE on MySQL locks every row that it reads, and it may read them all. So a plain read finds the keys. */
    private int deleteByKey(Connection connection, long before) throws SQLException {
        try (PreparedStatement select = sql.prepare(connection, "SELECT scope, dedup_key" + oldRows());
                PreparedStatement delete =
                        connection.prepareStatement("DELETE" + sql.oneRow() + " AND recorded_at < ?")) {
            select.setLong(2, before);
            int count = 0;
            try (ResultSet rows = select.executeQuery()) {
                for (; rows.next(); count++) {
                    sql.bind(delete, sql.text(rows, 1), sql.text(rows, 2));
                    delete.setLong(4, before);
                    delete.addBatch();
                }
            }
            if (count > 0) {
                connection.setAutoCommit(false);
                try {
                    delete.executeBatch();
                } finally {
                    // This commits. Whatever was deleted before a failure was old.
                    connection.setAutoCommit(true);
                }
            }
            return count;
        }
    }
}
