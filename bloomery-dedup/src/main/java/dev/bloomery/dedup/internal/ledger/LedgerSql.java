package dev.bloomery.dedup.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.dedup.DedupException;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.JdbcLedger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Runs statements on one deduplicator's rows. Each statement's first parameter is that deduplicator's name. */
record LedgerSql(JdbcLedger.ConnectionSource connections, LedgerDialect dialect, String table, String name) {
    interface Query<T> {
        T on(Connection connection) throws SQLException;
    }

    /** The end of a statement on one key. */
    String oneRow() {
        return " FROM " + table + " WHERE name = ? AND scope = ? AND dedup_key = ?";
    }

    boolean has(Connection connection, DedupKey key) throws SQLException {
        try (PreparedStatement statement = prepare(connection, "SELECT 1" + oneRow(), key.scope(), key.key());
                ResultSet row = statement.executeQuery()) {
            return row.next();
        }
    }

    PreparedStatement prepare(Connection connection, String sql, String... arguments) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        bind(statement, arguments);
        return statement;
    }

    /** MySQL gets bytes, so that the connection's character set plays no part. */
    void bind(PreparedStatement statement, String... arguments) throws SQLException {
        for (int i = 0; i <= arguments.length; i++) {
            String text = i == 0 ? name : arguments[i - 1];
            if (dialect == LedgerDialect.MYSQL) {
                statement.setBytes(i + 1, text.getBytes(UTF_8));
            } else {
                statement.setString(i + 1, text);
            }
        }
    }

    String text(ResultSet row, int column) throws SQLException {
        return dialect == LedgerDialect.MYSQL ? new String(row.getBytes(column), UTF_8) : row.getString(column);
    }

    <T> T withAutoCommit(String verb, Query<T> query) {
        return withAutoCommit(connections, table, verb, query);
    }

    /** Runs statements that each commit by themselves. */
    static <T> T withAutoCommit(JdbcLedger.ConnectionSource connections, String table, String verb, Query<T> query) {
        try (Connection connection = connections.open()) {
            if (connection.getAutoCommit()) {
                return query.on(connection);
            }
            connection.setAutoCommit(true);
            try {
                return query.on(connection);
            } finally {
                connection.setAutoCommit(false);
            }
        } catch (SQLException e) {
            throw failure(table, verb, e);
        }
    }

    static DedupException failure(String table, String verb, SQLException cause) {
        return new DedupException("Could not " + verb + " the ledger " + table + ": " + cause.getMessage(), cause);
    }
}
