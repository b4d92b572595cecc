package dev.bloomery.dedup.internal.ledger;

import dev.bloomery.dedup.DedupKey;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks a ledger's table on MariaDB or MySQL, where a plausible one loses messages without any error: text columns
 * ignore case, short ones may cut a key, any unique key reports a duplicate, and some engines keep a failed work's row.
 */
final class MySqlTable {
    private static final List<String> KEY = List.of("name", "scope", "dedup_key");
    private static final List<Integer> BYTES = List.of(64, DedupKey.MAX_SCOPE_BYTES, DedupKey.MAX_KEY_BYTES);
    private static final Set<String> WRITTEN = Set.of("name", "scope", "dedup_key", "recorded_at");

    private MySqlTable() {}

    /** Returns what is wrong with the table, or null. */
    static @Nullable String flaw(Connection connection, String table) throws SQLException {
        if (!rollsBack(connection, table)) {
            return "its engine cannot roll back";
        }
        try (Statement statement = connection.createStatement()) {
            String flaw = flawInColumns(statement, table);
            return flaw != null ? flaw : flawInKeys(statement, table);
        }
    }

    private static boolean rollsBack(Connection connection, String table) throws SQLException {
        String sql = "SELECT 1 FROM information_schema.tables t JOIN information_schema.engines e USING (engine)"
                + " WHERE t.table_schema = COALESCE(?, DATABASE()) AND t.table_name = ? AND e.transactions = 'NO'";
        int dot = table.indexOf('.');
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, dot < 0 ? null : table.substring(0, dot));
            statement.setString(2, table.substring(dot + 1));
            try (ResultSet row = statement.executeQuery()) {
                return !row.next();
            }
        }
    }

    private static @Nullable String flawInColumns(Statement statement, String table) throws SQLException {
        try (ResultSet none = statement.executeQuery("SELECT name, scope, dedup_key FROM " + table + " LIMIT 0")) {
            ResultSetMetaData columns = none.getMetaData();
            for (int i = 0; i < KEY.size(); i++) {
                if (columns.getColumnType(i + 1) != Types.VARBINARY || columns.getPrecision(i + 1) < BYTES.get(i)) {
                    return "its column " + KEY.get(i) + " is not a varbinary of at least " + BYTES.get(i) + " bytes";
                }
            }
            return null;
        }
    }

    /** A unique key on the user's own columns, such as an id, does no harm. */
    private static @Nullable String flawInKeys(Statement statement, String table) throws SQLException {
        Map<String, List<String>> columns = new HashMap<>();
        List<String> cut = new ArrayList<>();
        try (ResultSet parts = statement.executeQuery("SHOW INDEX FROM " + table)) {
            while (parts.next()) {
                if (parts.getInt("Non_unique") == 0) {
                    String key = parts.getString("Key_name");
                    columns.computeIfAbsent(key, any -> new ArrayList<>())
                            .add(String.valueOf(parts.getString("Column_name")).toLowerCase(Locale.ROOT));
                    if (parts.getInt("Sub_part") > 0) {
                        cut.add(key);
                    }
                }
            }
        }
        boolean found = false;
        for (Map.Entry<String, List<String>> key : columns.entrySet()) {
            if (Set.copyOf(key.getValue()).equals(Set.copyOf(KEY)) && !cut.contains(key.getKey())) {
                found = true;
            } else if (WRITTEN.containsAll(key.getValue())) {
                return "its unique key " + key.getKey() + " is not on exactly name, scope and dedup_key";
            }
        }
        return found ? null : "it has no unique key on name, scope and dedup_key";
    }
}
