package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.UnsupportedColumnException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What differs between databases: how a column compares, and how to stream a table.
 *
 * <p>All SQL here must pass the {@code wall} filter of the Druid pool. That refuses two statements in one, comments,
 * {@code LIMIT 0}, MySQL's {@code SET TRANSACTION}, and whatever it cannot parse.
 */
interface Dialect {
    int FETCH_ROWS = 4096;

    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "SQLite" -> new SqliteDialect();
            case "PostgreSQL" -> new PostgresDialect();
            case "MySQL", "MariaDB" -> new MySqlDialect();
            default ->
                throw new GuardException("The guard follows the equality of SQLite, PostgreSQL, MySQL and MariaDB, but"
                        + " not of " + product + ". Use Guard.builder with a KeySource and a KeyType that matches it.");
        };
    }

    default String quoted(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    default String quoted(@Nullable String schema, String name) {
        return (schema == null ? "" : quoted(schema) + ".") + quoted(name);
    }

    /** For a table whose alias is {@code t}. SQLite would read a bare name as a string once the column is gone. */
    default String sql(SqlColumn column) {
        return "t." + quoted(column.name());
    }

    /**
     * Sets up a transaction, of which nothing has run yet, to see every committed row. A change that outlasts the
     * transaction is handed to {@code undo}.
     */
    Server begin(Connection connection, Consumer<ReadTransaction.Undo> undo) throws SQLException;

    /** What shows that the server is a replica, to follow its name in a sentence; null if nothing does. */
    default @Nullable String signOfReplica(ReadTransaction transaction) throws SQLException {
        return transaction.server.readOnly() ? "is a standby" : null;
    }

    /** The schema in which a table of this quoted name is found. */
    String schemaOf(ReadTransaction transaction, String table) throws SQLException;

    /** The columns of a table, hidden ones too. It needs no right to read all of them. {@code table} is its name in SQL. */
    List<SqlColumn> columns(ReadTransaction transaction, String schema, String name, String table) throws SQLException;

    /** Returns the column's equality, or throws {@link UnsupportedColumnException}. Quick from the second time on. */
    Equality equality(ReadTransaction transaction, SqlColumn column) throws SQLException;

    /** Whether applications keep UUIDs in this column as 16 bytes. */
    default boolean holdsUuidBytes(SqlColumn column) {
        return false;
    }

    /** Tells the texts that reach the server unchanged when they are sent as a parameter. */
    default Predicate<String> intactTexts(ReadTransaction transaction) throws SQLException {
        return text -> true;
    }

    /** What to select so that {@link #read} gets the stored value. */
    default String select(SqlColumn column) {
        return sql(column);
    }

    /** Reads what {@link #select} selected. {@code plain} reads a column that was selected as it is. */
    default @Nullable Object read(ResultSet row, int index, SqlColumn column, Equality plain) throws SQLException {
        return plain.read(row, index);
    }

    /** Makes the driver fetch rows a few at a time. */
    default void stream(PreparedStatement statement) throws SQLException {
        statement.setFetchSize(FETCH_ROWS);
    }

    /**
     * A query that takes a table's quoted name and gives its number of rows, to within about a tenth, without reading
     * them; or no row if it cannot. Null if the database's statistics are too rough for that.
     */
    default @Nullable String rowEstimate() {
        return null;
    }

    /** Binds a key as an application would. */
    default void bind(PreparedStatement statement, int index, Object key) throws SQLException {
        statement.setObject(index, key instanceof UUID || key instanceof Character ? key.toString() : key);
    }

    /** How a column's values relate to the clock. */
    default TimeType timeType(SqlColumn column) {
        return TimeType.NONE;
    }

    /** The offset of the session's time zone now. */
    default ZoneOffset sessionOffset(ReadTransaction transaction) throws SQLException {
        return ZoneOffset.UTC;
    }

    /** The last value of the sequence that fills the column, if an insert can get ahead of it. */
    default @Nullable String lastGenerated(ReadTransaction transaction, SqlColumn column) throws SQLException {
        return null;
    }

    /** Returns false only if the table certainly does not exist. {@code quoted} is its full name in SQL. */
    boolean mayExist(Connection connection, String schema, String name, String quoted) throws SQLException;

    enum TimeType {
        /** Not a time, or one that the database takes for a number or a text. */
        NONE,
        DATE,
        /** A time in the zone of whoever wrote it. */
        LOCAL,
        /** An instant that is written and read in the session's zone, with no offset: MySQL's {@code timestamp}. */
        SESSION,
        /** An instant that is written and read with its offset. */
        INSTANT
    }
}
