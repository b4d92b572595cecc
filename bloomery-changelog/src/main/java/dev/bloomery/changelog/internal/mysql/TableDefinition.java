package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.changelog.internal.mysql.TableMap.Family;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the catalog says of a table. Row events number their columns, and this gives the names. It is read with {@code
 * SHOW}, because MariaDB's {@code information_schema} hides foreign keys from a user who may only select.
 *
 * @param engine empty for a view
 * @param generatedFrom the names that the expressions of generated columns use
 * @param hasHiddenColumns whether an index adds columns, after all others, that only the log shows
 */
record TableDefinition(
        TableName name,
        String engine,
        boolean isVersioned,
        boolean hasPrimaryKey,
        boolean hasHiddenColumns,
        List<Column> columns,
        Set<String> generatedFrom,
        List<ForeignKey> foreignKeys) {

    /** The character set is empty unless the column holds text. */
    record Column(String name, String type, Family family, String characterSet, boolean isGenerated) {
        static Family familyOf(String type) {
            Family string = type.contains("compressed") ? Family.COMPRESSED_STRING : Family.STRING;
            return switch (type.split("[^a-z0-9]", 2)[0]) {
                case "tinyint", "smallint", "mediumint", "int", "bigint" -> Family.INTEGER;
                case "decimal" -> Family.DECIMAL;
                case "char", "varchar", "tinytext", "text", "mediumtext", "longtext", "uuid" -> string;
                case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> string;
                default -> Family.OTHER;
            };
        }

        boolean isBlob() {
            return type.matches("(tiny|medium|long)?(text|blob).*");
        }

        boolean canBeDecoded() {
            return family() != Family.OTHER && (characterSet.isEmpty() || CharacterSets.isKnown(characterSet));
        }
    }

    /** What a change of the parent does to the child's row. */
    enum Action {
        NONE,
        CASCADE,
        SET_NULL
    }

    record ForeignKey(
            List<String> columns, TableName parent, List<String> parentColumns, Action onUpdate, Action onDelete) {}

    static TableDefinition read(Session session, TableName name) throws SQLException {
        String create =
                session.rows("SHOW CREATE TABLE " + name.quoted()).get(0).get(1);
        List<Column> columns = new ArrayList<>();
        for (List<String> row : session.rows("SHOW FULL COLUMNS FROM " + name.quoted())) {
            String characterSet = row.get(2).equals("binary") ? "" : row.get(2).split("_", 2)[0];
            boolean generated = row.get(6).matches("(?i).*(VIRTUAL|STORED|PERSISTENT) GENERATED.*");
            String type = row.get(1).toLowerCase(Locale.ROOT);
            columns.add(new Column(row.get(0), type, Column.familyOf(type), characterSet, generated));
        }
        SqlTokens tokens = new SqlTokens(create);
        int engine = tokens.has(0, "CREATE", "TABLE") ? tokens.find(0, "ENGINE", "=") : -1;
        return new TableDefinition(
                name,
                engine < 0 ? "" : tokens.text(engine + 2),
                tokens.find(0, "WITH", "SYSTEM", "VERSIONING") >= 0,
                tokens.find(0, "PRIMARY", "KEY") >= 0,
                // MariaDB's long unique keys, and MySQL's keys on expressions.
                tokens.find(0, "USING", "HASH") >= 0 || create.matches("(?s).*\\n\\s*(UNIQUE )?KEY [^\\n]*[(,]\\(.*"),
                columns,
                generatedFrom(tokens),
                foreignKeys(tokens, name.schema()));
    }

    private static Set<String> generatedFrom(SqlTokens tokens) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (int at = tokens.find(0, "ALWAYS", "AS", "("); at >= 0; at = tokens.find(at, "ALWAYS", "AS", "(")) {
            at += 3;
            for (int depth = 1; depth > 0 && at < tokens.size(); at++) {
                depth += tokens.has(at, "(") ? 1 : tokens.has(at, ")") ? -1 : 0;
                names.add(tokens.text(at));
            }
        }
        return names;
    }

    private static List<ForeignKey> foreignKeys(SqlTokens tokens, String schema) {
        List<ForeignKey> keys = new ArrayList<>();
        for (int at = tokens.find(0, "FOREIGN", "KEY"); at >= 0; at = tokens.find(at, "FOREIGN", "KEY")) {
            List<String> columns = names(tokens, at);
            at = tokens.find(at, "REFERENCES") + 1;
            TableName parent = tokens.tableName(at, schema);
            List<String> parentColumns = names(tokens, at);
            Action onUpdate = Action.NONE;
            Action onDelete = Action.NONE;
            for (at = tokens.find(at, ")") + 1; tokens.isName(at); at++) {
                Action action = tokens.has(at + 1, "CASCADE")
                        ? Action.CASCADE
                        : tokens.has(at + 1, "SET") ? Action.SET_NULL : Action.NONE;
                onUpdate = tokens.has(at, "UPDATE") ? action : onUpdate;
                onDelete = tokens.has(at, "DELETE") ? action : onDelete;
            }
            if (onUpdate != Action.NONE || onDelete != Action.NONE) {
                keys.add(new ForeignKey(columns, parent, parentColumns, onUpdate, onDelete));
            }
        }
        return keys;
    }

    /** The names in the next pair of brackets. */
    private static List<String> names(SqlTokens tokens, int from) {
        List<String> names = new ArrayList<>();
        for (int i = tokens.find(from, "(") + 1; tokens.isName(i); i += 2) {
            names.add(tokens.text(i));
            if (!tokens.has(i + 1, ",")) {
                break;
            }
        }
        return names;
    }

    /** A column's number in row events, or -1. The case of a column's name never matters. */
    int indexOf(String column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equalsIgnoreCase(column)) {
                return i;
            }
        }
        return -1;
    }

    /** Whether rows in this form can be this table's. */
    boolean matches(TableMap map) {
        if (map.width() < columns.size() || (map.width() > columns.size() && !hasHiddenColumns && !isVersioned)) {
            return false;
        }
        for (int i = 0; i < columns.size(); i++) {
            Family family = columns.get(i).family();
            if (family != Family.OTHER && family != map.column(i).family()) {
                return false;
            }
        }
        return true;
    }
}
