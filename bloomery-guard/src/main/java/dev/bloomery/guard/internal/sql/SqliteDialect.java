package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.UnsupportedColumnException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** Finds a SQLite column's affinity and collation. */
final class SqliteDialect implements Dialect {
    private static final Set<String> BUILT_IN = Set.of("BINARY", "NOCASE", "RTRIM");

    /** A table's only primary key column, if it is an INTEGER, is the row's id. That is generated in place of a NULL. */
    private static final String NOT_NULL = """
            SELECT name FROM pragma_table_xinfo(?)
            WHERE "notnull" OR (pk = 1 AND upper(type) = 'INTEGER' AND (SELECT max(pk) FROM pragma_table_xinfo(?)) = 1)
            """;

    @Override
    public Server begin(Connection connection, Consumer<ReadTransaction.Undo> undo) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT file FROM pragma_database_list WHERE name = 'main'")) {
            row.next();
            return new Server("the file " + row.getString(1), "", false);
        }
    }

    @Override
    public List<SqlColumn> columns(ReadTransaction transaction, String schema, String name, String table)
            throws SQLException {
        List<String> required = transaction.list(NOT_NULL, List.of(name, name), row -> row.getString(1));
        List<SqlColumn> columns = new ArrayList<>();
        try (Statement statement = transaction.connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
            ResultSetMetaData about = none.getMetaData();
            for (int i = 1; i <= about.getColumnCount(); i++) {
                String type = about.getColumnTypeName(i).toUpperCase(Locale.ROOT);
                String label = about.getColumnLabel(i);
                columns.add(new SqlColumn(table, label, type, "", !required.contains(label)));
            }
        }
        return columns;
    }

    @Override
    public Equality equality(ReadTransaction transaction, SqlColumn column) throws SQLException {
        // The rules, and their order, are those of "Determination Of Column Affinity" in SQLite's manual.
        String type = column.type();
        boolean integer = type.contains("INT");
        boolean text = !integer && type.matches("(?s).*(CHAR|CLOB|TEXT).*");
        if (!integer && !text && !type.contains("BLOB") && type.matches("(?s).*(REAL|FLOA|DOUB).*")) {
            throw column.refuseType();
        }
        Set<String> collations = collations(transaction.connection, column);
        if (collations.isEmpty() || !BUILT_IN.containsAll(collations)) {
            throw new UnsupportedColumnException(
                    column.name(),
                    "its collation " + collations + " is not one of SQLite's own",
                    "Guard a column that uses BINARY, NOCASE or RTRIM instead");
        }
        return new SqliteEquality(text, collations.contains("NOCASE"), collations.contains("RTRIM"));
    }

    @Override
    public String schemaOf(ReadTransaction transaction, String table) {
        return "main";
    }

    @Override
    public boolean mayExist(Connection connection, String schema, String name, String quoted) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT 1 FROM pragma_table_list(?)")) {
            statement.setString(1, name);
            try (ResultSet row = statement.executeQuery()) {
                return row.next();
            }
        }
    }

    /**
     * No pragma gives a column's collation, but the compiled form of a comparison names it, as in {@code NOCASE-8}.
     * Should that form change, nothing is found and the column is refused.
     */
    private Set<String> collations(Connection connection, SqlColumn column) throws SQLException {
        Set<String> names = new HashSet<>();
        try (PreparedStatement statement = connection.prepareStatement(
                        "EXPLAIN SELECT " + sql(column) + " = ? FROM " + column.table() + " t");
                ResultSet program = statement.executeQuery()) {
            while (program.next()) {
                if (program.getString("opcode").equals("Eq")) {
                    String operand = program.getString("p4");
                    names.add(
                            operand == null || operand.isEmpty()
                                    ? "BINARY"
                                    : operand.toUpperCase(Locale.ROOT).replaceFirst("-(8|16LE|16BE)$", ""));
                }
            }
        }
        return names;
    }
}
