package dev.bloomery.dedup.internal.ledger;

import dev.bloomery.dedup.DedupKey;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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
        try (Statement statement = connection.createStatement()) {
            if (!rollsBack(statement, table)) {
                return "its engine cannot roll back";
            }
            String flaw = flawInColumns(statement, table);
            return flaw != null ? flaw : flawInKeys(statement, table);
        }
    }

    /** SQL firewalls, such as Druid's, refuse {@code information_schema}. The table's name has only word characters. */
    private static boolean rollsBack(Statement statement, String table) throws SQLException {
        Set<String> unfit = new HashSet<>();
        try (ResultSet engines = statement.executeQuery("SHOW ENGINES")) {
            while (engines.next()) {
                if ("NO".equals(engines.getString("Transactions"))) {
                    unfit.add(engines.getString("Engine"));
                }
            }
        }
        int dot = table.indexOf('.');
        String name = table.substring(dot + 1);
        String from = dot < 0 ? "" : " FROM " + table.substring(0, dot);
        try (ResultSet tables = statement.executeQuery("SHOW TABLE STATUS" + from + " LIKE '" + name + "'")) {
            while (tables.next()) {
                if (name.equalsIgnoreCase(tables.getString("Name")) && unfit.contains(tables.getString("Engine"))) {
                    return false;
                }
            }
            return true;
        }
    }

    private static @Nullable String flawInColumns(Statement statement, String table) throws SQLException {
        try (ResultSet none =
                statement.executeQuery("SELECT name, scope, dedup_key FROM " + table + " WHERE name = ''")) {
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
