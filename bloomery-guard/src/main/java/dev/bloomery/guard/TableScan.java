package dev.bloomery.guard;

import dev.bloomery.guard.internal.sql.TextScan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a SQLite, PostgreSQL, MySQL or MariaDB table the way a guard does, to fill a filter of your own. It holds only
 * a few rows at a time, and it reads every committed row or throws, whatever the settings of the driver and the session.
 */
public final class TableScan {
    private TableScan() {}

    /**
     * Hands over each value but NULL as text, with the position of its column in {@code columns}. It runs in a
     * transaction of its own, so it first rolls back what the connection has not committed.
     *
     * @param schema the table's schema (in MySQL, its database), or null for the connection's own
     * @param table one identifier, spelled as the database stores it, without quotes
     * @throws GuardException if the table has no such column
     */
    public static void readText(
            Connection connection,
            @Nullable String schema,
            String table,
            List<String> columns,
            ObjIntConsumer<String> values)
            throws SQLException {
        TextScan.run(connection, schema, table, columns, values);
    }
}
