package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.internal.trust.KillSwitch;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A switch in the guarded database, which every writer can reach even when Redis is down. Its table is created by the
 * first flip; until then every guard is on.
 *
 * @param table the table's quoted name
 */
public record SqlSwitch(ConnectionSource connections, Dialect dialect, Object database, String schema, String table)
        implements KillSwitch.Batched {
    static final String TABLE = "bloomery_switch";

    private static final int GUARDS_A_QUERY = 500;

    public static SqlSwitch in(ConnectionSource connections, @Nullable String given) throws SQLException {
        try (Connection connection = connections.open()) {
            Dialect dialect = Dialect.of(connection);
            String schema = given != null
                    ? given
                    : dialect instanceof PostgresDialect
                            ? connection.getSchema()
                            : ReadTransaction.run(
                                    connection, dialect, transaction -> dialect.schemaOf(transaction, TABLE));
            if (schema == null) {
                throw new SQLException("The connection has no current schema. Give the guarded table's");
            }
            return new SqlSwitch(connections, dialect, connections, schema, dialect.quoted(schema, TABLE));
        }
    }

    @Override
    public Object location() {
        return List.of(database, table);
    }

    @Override
    public long flips(String guard) throws SQLException {
        return flips(List.of(guard)).getOrDefault(guard, 0L);
    }

    @Override
    public Map<String, Long> flips(List<String> guards) throws SQLException {
        try (Connection connection = connections.open()) {
            try {
                if (!connection.getAutoCommit()) {
                    connection.rollback(); // A pool's test query may have left an old snapshot open.
                }
                return dialect.mayExist(connection, schema, TABLE, table) ? read(connection, guards) : Map.of();
            } finally {
                if (!connection.getAutoCommit()) {
                    connection.rollback();
                }
            }
        }
    }

    private Map<String, Long> read(Connection connection, List<String> guards) throws SQLException {
        Map<String, Long> flips = new HashMap<>();
        for (int from = 0; from < guards.size(); from += GUARDS_A_QUERY) {
            List<String> some = guards.subList(from, Math.min(guards.size(), from + GUARDS_A_QUERY));
            String marks = String.join(", ", Collections.nCopies(some.size(), "?"));
            try (PreparedStatement query = connection.prepareStatement("SELECT guard, flips FROM " + table
                    + " WHERE guard IN (" + marks + ")" + ReadTransaction.ALL_ROWS)) {
                query.setMaxRows(0);
                for (int i = 0; i < some.size(); i++) {
                    query.setString(i + 1, some.get(i));
                }
                try (ResultSet rows = query.executeQuery()) {
                    while (rows.next()) {
                        // MySQL also matches a row that was typed in other case, or with trailing spaces.
                        flips.put(rows.getString(1).strip().toLowerCase(Locale.ROOT), rows.getLong(2));
                    }
                }
            }
        }
        return flips;
    }

    @Override
    public String toString() {
        return table; // The database's address may hold a password.
    }

    @Override
    public void flip(String guard, long from) throws SQLException {
        try (Connection connection = connections.open()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(true);
            try {
                write(connection, guard, from);
            } catch (SQLException e) {
                if (!dialect.mayExist(connection, schema, TABLE, table)
                        || read(connection, List.of(guard)).getOrDefault(guard, 0L) == from) {
                    throw e; // Otherwise another process was quicker.
                }
            } finally {
                connection.setAutoCommit(autoCommit);
            }
        }
    }

    private void write(Connection connection, String guard, long from) throws SQLException {
        if (!dialect.mayExist(connection, schema, TABLE, table)) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE IF NOT EXISTS " + table
                        + " (guard varchar(100) PRIMARY KEY, flips bigint NOT NULL)");
            }
        }
        try (PreparedStatement update = connection.prepareStatement(
                        "UPDATE " + table + " SET flips = flips + 1 WHERE guard = ? AND flips = ?");
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO " + table + " (guard, flips) VALUES (?, 1)")) {
            update.setString(1, guard);
            update.setLong(2, from);
            if (update.executeUpdate() == 0 && from == 0) {
                insert.setString(1, guard);
                insert.executeUpdate();
            }
        }
    }
}
