package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.internal.trust.KillSwitch;
import java.sql.Connection;
import java.sql.PreparedStatement;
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
 */
public final class SqlSwitch implements KillSwitch.Batched {
    static final String TABLE = "bloomery_switch";
    private static final int GUARDS_A_QUERY = 500;

    private final Primary primary;
    private final Dialect dialect;
    private final Object database;
    private final String schema;
    private final String table;

    SqlSwitch(Primary primary, Dialect dialect, Object database, String schema) {
        this.primary = primary;
        this.dialect = dialect;
        this.database = database;
        this.schema = schema;
        this.table = dialect.quoted(schema, TABLE);
    }

    public static SqlSwitch in(ConnectionSource connections, @Nullable String given) throws SQLException {
        try (Connection connection = connections.open()) {
            Dialect dialect = Dialect.of(connection);
            return ReadTransaction.run(connection, dialect, transaction -> {
                String schema = given != null
                        ? given
                        : dialect instanceof PostgresDialect
                                ? connection.getSchema()
                                : dialect.schemaOf(transaction, TABLE);
                if (schema == null) {
                    throw new SQLException("The connection has no current schema. Give the guarded table's");
                }
                return new SqlSwitch(
                        new Primary(connections, dialect, true, transaction), dialect, connections, schema);
            });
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

    /** In the transaction that has checked the server, since a proxy may send a lone query to a replica. */
    @Override
    public Map<String, Long> flips(List<String> guards) throws SQLException {
        return primary.read(TimeLimit.SWITCH, transaction -> {
            Map<String, Long> flips = new HashMap<>();
            boolean exists = dialect.mayExist(transaction.connection, schema, TABLE, table);
            for (int from = 0; exists && from < guards.size(); from += GUARDS_A_QUERY) {
                List<String> some = guards.subList(from, Math.min(guards.size(), from + GUARDS_A_QUERY));
                String marks = String.join(", ", Collections.nCopies(some.size(), "?"));
                // MySQL also matches a row that was typed in other case, or with trailing spaces.
                transaction
                        .list(
                                "SELECT guard, flips FROM " + table + " WHERE guard IN (" + marks + ")"
                                        + ReadTransaction.ALL_ROWS,
                                some,
                                row -> Map.entry(row.getString(1).strip().toLowerCase(Locale.ROOT), row.getLong(2)))
                        .forEach(row -> flips.put(row.getKey(), row.getValue()));
            }
            return flips;
        });
    }

    @Override
    public String toString() {
        return table; // The database's address may hold a password.
    }

    @Override
    public void flip(String guard, long from) throws SQLException {
        try (Connection connection = primary.open()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(true);
            try {
                write(connection, guard, from);
            } finally {
                connection.setAutoCommit(autoCommit);
            }
        } catch (SQLException e) {
            if (flips(guard) == from) {
                throw e; // Otherwise another process was quicker.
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
