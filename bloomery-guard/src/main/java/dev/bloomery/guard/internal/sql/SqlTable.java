package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.UnsupportedColumnException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of a table, and how each compares. The table's schema is found once, and every query names it, so that a
 * connection's search path or current database cannot lead to another table.
 */
final class SqlTable {
    final Dialect dialect;
    final String schema;
    final String name;

    /** The quoted name, with the schema only if the user gave it. */
    final String givenName;

    private final String fullName;
    private final List<SqlColumn> existing;
    private final List<SqlColumn> selected = new ArrayList<>();
    private final List<Equality> equalities = new ArrayList<>();

    SqlTable(ReadTransaction transaction, Dialect dialect, @Nullable String schema, String name, List<String> columns)
            throws SQLException {
        this.dialect = dialect;
        this.name = name;
        this.givenName = dialect.quoted(schema, name);
        this.schema = schema != null ? schema : dialect.schemaOf(transaction, givenName);
        // SQLite has no search path, and finds a table of an attached file by its name alone.
        this.fullName = dialect instanceof SqliteDialect ? givenName : dialect.quoted(this.schema, name);
        this.existing = dialect.columns(transaction, this.schema, name, fullName);
        for (String wanted : columns) {
            SqlColumn column = find(wanted);
            selected.add(column);
            equalities.add(dialect.equality(transaction, column));
        }
    }

    int size() {
        return selected.size();
    }

    SqlColumn column(int column) {
        return selected.get(column);
    }

    Equality equality(int column) {
        return equalities.get(column);
    }

    /** The folded value of a column in a row of {@link #selection}; null for NULL and for one that does not fold. */
    @Nullable
    Object fold(ResultSet row, int column) throws SQLException {
        Equality equality = equalities.get(column);
        Object value = dialect.read(row, column + 1, selected.get(column), equality);
        return value == null ? null : equality.fold(value);
    }

    /** The columns, in order, for a query on {@link #from}. */
    String selection() {
        return selected.stream().map(dialect::select).collect(Collectors.joining(", "));
    }

    String from() {
        return " FROM " + fullName + " t";
    }

    /** Throws {@link UnsupportedColumnException} if a column no longer folds as it did at the start. */
    void verify(ReadTransaction transaction) throws SQLException {
        List<SqlColumn> current = dialect.columns(transaction, this.schema, name, fullName);
        for (int i = 0; i < selected.size(); i++) {
            SqlColumn before = selected.get(i);
            SqlColumn now = named(before.name(), current);
            if (now == null) {
                throw new UnsupportedColumnException(
                        before.name(),
                        "it is no longer in " + fullName + ", or may no longer be read",
                        "Guard the columns that the table has now, and restart");
            }
            if (!Fingerprint.foldAlike(equalities.get(i), dialect.equality(transaction, now))
                    || dialect.holdsUuidBytes(before) != dialect.holdsUuidBytes(now)) {
                throw new UnsupportedColumnException(
                        before.name(),
                        "it was %s when the guard started, and is now %s, which compares in another way"
                                .formatted(before.declaration(), now.declaration()),
                        "Restart the processes that guard it");
            }
        }
    }

    SqlColumn find(String wanted) {
        SqlColumn column = named(wanted, existing);
        if (column == null) {
            throw new GuardException("Table %s has no column \"%s\". Its columns are: %s"
                    .formatted(
                            givenName,
                            wanted,
                            existing.stream().map(SqlColumn::name).collect(Collectors.joining(", "))));
        }
        return column;
    }

    private static @Nullable SqlColumn named(String wanted, List<SqlColumn> columns) {
        List<SqlColumn> matches =
                columns.stream().filter(c -> c.name().equals(wanted)).toList();
        if (matches.isEmpty()) {
            matches = columns.stream()
                    .filter(c -> c.name().equalsIgnoreCase(wanted))
                    .toList();
        }
        return matches.size() == 1 ? matches.get(0) : null;
    }

    /** The quoted name that every query uses. */
    @Override
    public String toString() {
        return fullName;
    }
}
