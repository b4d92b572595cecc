package dev.bloomery.guard.internal.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that sees every committed row, however a pool has set up its connection. It is rolled back at the end,
 * and leaves the connection as it was. Being one transaction, it stays on one server behind a proxy, and lets
 * PostgreSQL's driver stream.
 */
final class ReadTransaction {
    /** Takes the current row of a result. */
    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    interface RowMapper<T extends @Nullable Object> {
        T map(ResultSet row) throws SQLException;
    }

    interface Work<T extends @Nullable Object> {
        T run(ReadTransaction transaction) throws SQLException;
    }

    interface Undo extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /** Without a limit of its own, a query stops at MySQL's {@code sql_select_limit} and reports no error. */
    static final String ALL_ROWS = " LIMIT " + Long.MAX_VALUE;

    final Connection connection;
    final Server server;

    private final Dialect dialect;
    private final TimeLimit limit;

    private ReadTransaction(Connection connection, Dialect dialect, Server server, TimeLimit limit) {
        this.limit = limit;
        this.connection = connection;
        this.dialect = dialect;
        this.server = server;
    }

    static <T extends @Nullable Object> T run(Connection connection, Dialect dialect, Work<T> work)
            throws SQLException {
        return run(connection, dialect, TimeLimit.STREAM, work);
    }

    static <T extends @Nullable Object> T run(Connection connection, Dialect dialect, TimeLimit limit, Work<T> work)
            throws SQLException {
        Deque<Undo> undo = new ArrayDeque<>(List.of(limit.applyTo(connection)));
        boolean autoCommit = connection.getAutoCommit();
        if (!autoCommit) {
            connection.rollback(); // A pool's test query may have left an old snapshot open.
        }
        connection.setAutoCommit(false);
        undo.push(() -> connection.setAutoCommit(autoCommit));
        try (Undo ending = () -> end(connection, undo)) {
            return work.run(new ReadTransaction(connection, dialect, dialect.begin(connection, undo::push), limit));
        }
    }

    private static void end(Connection connection, Deque<Undo> undo) throws SQLException {
        connection.rollback();
        for (Undo step : undo) {
            step.close();
        }
    }

    /** Reads all rows of a query that has no {@code LIMIT}, holding only a few at a time. */
    void stream(String query, List<?> parameters, RowReader reader) throws SQLException {
        try (PreparedStatement statement = prepare(query + ALL_ROWS, parameters)) {
            dialect.stream(statement);
            read(statement, reader);
        }
    }

    /** Runs a statement as it is. */
    <T extends @Nullable Object> List<T> list(String sql, List<?> parameters, RowMapper<T> mapper) throws SQLException {
        List<T> rows = new ArrayList<>();
        try (PreparedStatement statement = prepare(sql, parameters)) {
            read(statement, row -> rows.add(mapper.map(row)));
        }
        return rows;
    }

    /** The first value of a query that has no {@code LIMIT}; null for NULL, or if there is no row. */
    @Nullable
    String first(String query, Object... parameters) throws SQLException {
        List<@Nullable String> values =
                this.<@Nullable String>list(query + " LIMIT 1", List.of(parameters), row -> row.getString(1));
        return values.isEmpty() ? null : values.get(0);
    }

    /** Waits for a change to the table's definition, and keeps out the next one. It takes no snapshot. */
    void lock(String table) throws SQLException {
        first("SELECT 1 FROM " + table + " WHERE 1 = 0");
    }

    private PreparedStatement prepare(String sql, List<?> parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        try {
            statement.setMaxRows(0); // Connector/J's maxRows option sets one for every statement.
            if (limit.querySeconds > 0) {
                statement.setQueryTimeout(limit.querySeconds);
            }
            for (int i = 0; i < parameters.size(); i++) {
                dialect.bind(statement, i + 1, parameters.get(i));
            }
            return statement;
        } catch (SQLException | RuntimeException e) {
            statement.close();
            throw e;
        }
    }

    private static void read(PreparedStatement statement, RowReader reader) throws SQLException {
        try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
                reader.read(rows);
            }
        }
    }
}
