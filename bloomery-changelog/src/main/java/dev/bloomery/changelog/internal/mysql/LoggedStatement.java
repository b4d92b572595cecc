package dev.bloomery.changelog.internal.mysql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which tables a statement in the binlog may have changed without row events. DDL changes the tables that it names. A
 * write that was logged as a statement can reach any table through a trigger, a view or a function. So can a statement
 * that is not known here.
 *
 * @param tables and {@code schemas} are what it may have changed, unless it {@code reachesAll}
 */
record LoggedStatement(String reason, boolean reachesAll, List<TableName> tables, List<String> schemas) {
    static final LoggedStatement HARMLESS = new LoggedStatement("", false, List.of(), List.of());

    /** First words of statements that change no table's rows or columns. */
    private static final Set<String> HARMLESS_VERBS =
            Set.of("GRANT", "REVOKE", "FLUSH", "SAVEPOINT", "RELEASE", "ROLLBACK", "OPTIMIZE", "INSTALL", "UNINSTALL");

    /** What else can be created, altered, renamed or dropped. Triggers and routines do their writes as row events. */
    private static final Set<String> OTHER_OBJECTS = Set.of(
            "VIEW",
            "TRIGGER",
            "PROCEDURE",
            "FUNCTION",
            "EVENT",
            "USER",
            "ROLE",
            "INDEX",
            "SEQUENCE",
            "SERVER",
            "TABLESPACE",
            "INSTANCE",
            "PACKAGE",
            "LIBRARY",
            "RESOURCE",
            "REFERENCE",
            "LOGFILE");

    /**
     * Classifies a statement.
     *
     * @param schema the session's default database
     * @param accessedSchemas all that MySQL says the statement opened, with its triggers and views, or null if unknown
     */
    static LoggedStatement of(String sql, String schema, @Nullable List<String> accessedSchemas) {
        SqlTokens tokens = new SqlTokens(sql);
        int start = 0;
        while (tokens.has(start, "SET", "STATEMENT") && tokens.find(start, "FOR") > 0) {
            start = tokens.find(start, "FOR") + 1;
        }
        String verb = tokens.text(start).toUpperCase(Locale.ROOT);
        LoggedStatement known = switch (verb) {
            case "CREATE", "ALTER", "DROP", "RENAME" -> definition(tokens, start, verb, schema);
            case "TRUNCATE", "REPAIR" -> naming(verb + " TABLE", allNames(tokens, start + 1, schema));
            // MariaDB's ANALYZE also runs an UPDATE, and its SET may call a function.
            case "ANALYZE" -> tokens.has(start + 1, "TABLE") || tokens.has(start + 1, "TABLES") ? HARMLESS : null;
            case "SET" -> tokens.has(start + 1, "PASSWORD") || tokens.has(start + 1, "DEFAULT") ? HARMLESS : null;
            default -> HARMLESS_VERBS.contains(verb) || tokens.size() == 0 ? HARMLESS : null;
        };
        // Bytes in another character set may have hidden a quote, and with it a name.
        boolean garbled = sql.indexOf('\uFFFD') >= 0 && !verb.equals("CREATE") && !verb.equals("ALTER");
        if (known != null && !(garbled && !known.tables().isEmpty())) {
            return known;
        }
        return unlogged(accessedSchemas);
    }

    /** A write whose rows are not in the log. The reason does not quote it, since it may hold values. */
    static LoggedStatement unlogged(@Nullable List<String> schemas) {
        return new LoggedStatement(
                "a session logged a write as a statement, not as rows; every session needs binlog_format = ROW",
                schemas == null,
                List.of(),
                schemas == null ? List.of() : schemas);
    }

    private static @Nullable LoggedStatement definition(SqlTokens tokens, int start, String verb, String schema) {
        for (int i = start + 1; i < tokens.size(); i++) {
            if (tokens.has(i - 1, "=") || tokens.has(i - 1, "@")) {
                continue; // A definer's name.
            }
            boolean replaces = tokens.has(start + 1, "OR", "REPLACE");
            int name = tokens.after(tokens.after(i + 1, "IF", "EXISTS"), "IF", "NOT", "EXISTS");
            if (tokens.has(i, "DATABASE") || tokens.has(i, "SCHEMA")) {
                return verb.equals("DROP") || replaces
                        ? new LoggedStatement("the database was dropped", false, List.of(), List.of(tokens.text(name)))
                        : HARMLESS;
            }
            if (tokens.has(i, "TABLE") || tokens.has(i, "TABLES")) {
                return table(tokens, verb, replaces, name, schema, tokens.has(i - 1, "TEMPORARY"));
            }
            if (OTHER_OBJECTS.contains(tokens.text(i).toUpperCase(Locale.ROOT))) {
                // A sequence is a table, so it can replace one.
                return replaces ? naming("CREATE OR REPLACE", List.of(tokens.tableName(name, schema))) : HARMLESS;
            }
        }
        return null;
    }

    private static @Nullable LoggedStatement table(
            SqlTokens tokens, String verb, boolean replaces, int name, String schema, boolean temporary) {
        if (verb.equals("CREATE")) {
            if (tokens.find(name, "SELECT") >= 0) {
                return null; // Only statement format logs the SELECT, which may call a function that writes.
            }
            return replaces ? naming("CREATE OR REPLACE TABLE", List.of(tokens.tableName(name, schema))) : HARMLESS;
        }
        if (verb.equals("ALTER")) {
            // EXCHANGE PARTITION ... WITH TABLE and CONVERT TABLE name a second one.
            List<TableName> tables = new ArrayList<>(List.of(tokens.tableName(name, schema)));
            for (int i = tokens.find(name, "TABLE"); i >= 0; i = tokens.find(i + 1, "TABLE")) {
                tables.add(tokens.tableName(i + 1, schema));
            }
            return naming("ALTER TABLE", tables);
        }
        return temporary ? HARMLESS : naming(verb + " TABLE", allNames(tokens, name, schema));
    }

    /** Keywords are taken for names too, which does no harm. */
    private static List<TableName> allNames(SqlTokens tokens, int from, String schema) {
        List<TableName> names = new ArrayList<>();
        for (int i = from; i < tokens.size(); i++) {
            if (tokens.isName(i)) {
                names.add(tokens.tableName(i, schema));
                if (tokens.has(i + 1, ".")) {
                    // In "TABLE .name" the first part is no database, but a keyword.
                    i += tokens.has(i, "TABLE") || tokens.has(i, "TO") ? 1 : 2;
                }
            }
        }
        return names;
    }

    private static LoggedStatement naming(String statement, List<TableName> tables) {
        return new LoggedStatement(statement + " changed the table", false, tables, List.of());
    }

    boolean reaches(TableName table) {
        return reachesAll
                || schemas.stream().anyMatch(schema -> mayBe(schema, table.schema()))
                || tables.stream()
                        .anyMatch(named -> mayBe(named.schema(), table.schema()) && mayBe(named.name(), table.name()));
    }

    /** The statement is in its client's character set, so only names in ASCII can be told apart for certain. */
    private static boolean mayBe(String logged, String name) {
        return logged.equalsIgnoreCase(name) || (!isAscii(logged) && !isAscii(name));
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(c -> c < 0x80);
    }
}
