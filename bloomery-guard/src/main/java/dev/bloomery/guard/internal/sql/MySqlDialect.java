package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.UnsupportedColumnException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds how a MySQL or MariaDB column compares. */
final class MySqlDialect implements Dialect {
    /** Even in strict mode, these are cut off the end of a text that is too long for its column, without an error. */
    static final String WHITE_SPACE = " \t\n\013\f\r";

    private static final int NO_SUCH_TABLE = 1146;
    private static final Pattern TYPE = Pattern.compile("([a-z0-9]+)(?:\\((\\d+),(\\d+)\\))?");
    private static final String CHARSETS = "(utf8mb4|utf8mb3|utf8|utf16|utf32|ucs2|latin1|ascii)";
    private static final Pattern EXACT = Pattern.compile("(utf8mb4|utf16|utf32)_(0900_|nopad_)?bin");

    /** Collations without rules for one language, such as Czech "ch", that join letters into one. */
    private static final Pattern UNTAILORED = Pattern.compile(CHARSETS
            + "_((nopad_)?bin|general(_mysql500|_nopad)?_c[is]|general1400_as_ci|unicode(_520)?(_nopad)?_ci"
            + "|(0900|uca1400)(_nopad)?_a[is]_c[is])|latin1_swedish(_nopad)?_ci"
            + "|(gbk|gb2312|gb18030)_(chinese(_nopad)?_ci|(nopad_)?bin)|gb18030_unicode_520_ci");

    /** At the first, a scan would skip rows whose delete is later rolled back. At the second, it would lock all rows. */
    private static final Map<String, Integer> UNFIT_ISOLATION = Map.of(
            "READ-UNCOMMITTED", Connection.TRANSACTION_READ_UNCOMMITTED,
            "SERIALIZABLE", Connection.TRANSACTION_SERIALIZABLE);

    /** {@code SHOW COLUMNS} would stop at {@code sql_select_limit}. */
    private static final String COLUMNS = "SELECT " + MySqlText.select("column_name")
            + ", column_type, collation_name, is_nullable FROM information_schema.columns"
            + " WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position LIMIT 10000";

    private static final Equality EXACT_TEXT = new Equality.Text(MySqlDialect::withoutTrailingWhiteSpace);

    private record Collation(Server server, String name) {}

    private static final Memo<Collation, Equality> COLLATIONS = new Memo<>();

    /** Missing tables that this user could read if they existed. */
    private final Set<String> readable = ConcurrentHashMap.newKeySet();

    /** Older servers have only {@code tx_isolation}, and newer ones only {@code transaction_isolation}. */
    private volatile @Nullable String isolationVariable;

    @Override
    public String quoted(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    @Override
    public Server begin(Connection connection, Consumer<ReadTransaction.Undo> undo) throws SQLException {
        Server server;
        Integer unfit;
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT @@hostname, @@port, @@server_id, @@version, @@read_only, @@innodb_read_only, @@"
                                + isolationVariable(statement) + " LIMIT 1")) {
            row.next();
            String name = "%s:%s (server_id %s)".formatted(row.getString(1), row.getString(2), row.getString(3));
            server = new Server(name, row.getString(4), isOn(row.getString(5)) || isOn(row.getString(6)));
            unfit = UNFIT_ISOLATION.get(row.getString(7));
        }
        if (unfit != null) {
            connection.rollback();
            // A driver that has missed the session's last change would skip the second call.
            connection.setTransactionIsolation(unfit);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            undo.accept(() -> connection.setTransactionIsolation(unfit));
        }
        return server;
    }

    private String isolationVariable(Statement statement) throws SQLException {
        String name = isolationVariable;
        if (name == null) {
            try (ResultSet row = statement.executeQuery("SHOW VARIABLES LIKE 'transaction_isolation'")) {
                name = row.next() ? "transaction_isolation" : "tx_isolation";
            }
            isolationVariable = name;
        }
        return name;
    }

    private static boolean isOn(String setting) {
        return !setting.matches("0|OFF");
    }

    @Override
    public @Nullable String signOfReplica(ReadTransaction transaction) throws SQLException {
        return MySqlReplicas.sign(transaction);
    }

    @Override
    public String schemaOf(ReadTransaction transaction, String table) throws SQLException {
        String database = transaction.first("SELECT DATABASE()");
        if (database == null) {
            throw new SQLException("No database selected. Name one in the URL, or give the table's schema");
        }
        return database;
    }

    @Override
    public List<SqlColumn> columns(ReadTransaction transaction, String schema, String name, String table)
            throws SQLException {
        List<SqlColumn> columns = transaction.list(
                COLUMNS,
                List.of(schema, name),
                row -> new SqlColumn(
                        table,
                        Objects.requireNonNull(MySqlText.read(row, 1)),
                        row.getString(2).toLowerCase(Locale.ROOT),
                        Objects.requireNonNullElse(row.getString(3), ""),
                        row.getString(4).equals("YES")));
        if (columns.isEmpty()) {
            transaction.lock(table); // Fails with the server's reason: no such table, or no grant.
        }
        return columns;
    }

    @Override
    public Equality equality(ReadTransaction transaction, SqlColumn column) throws SQLException {
        Matcher parts = TYPE.matcher(column.type());
        return switch (parts.lookingAt() ? parts.group(1) : "") {
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> NumberEquality.INTEGER;
            case "decimal" ->
                NumberEquality.decimal(Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> text(transaction, column);
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> new Equality.Binary();
            case "uuid" -> new Equality.Uuid();
            default -> throw column.refuseType();
        };
    }

    @Override
    public boolean holdsUuidBytes(SqlColumn column) {
        return column.type().equals("binary(16)") || column.type().equals("varbinary(16)");
    }

    @Override
    public Predicate<String> intactTexts(ReadTransaction transaction) throws SQLException {
        return MySqlText.intact(transaction);
    }

    @Override
    public String select(SqlColumn column) {
        return column.collation().isEmpty() ? sql(column) : MySqlText.select(sql(column));
    }

    @Override
    public @Nullable Object read(ResultSet row, int index, SqlColumn column, Equality plain) throws SQLException {
        return column.collation().isEmpty() ? plain.read(row, index) : MySqlText.read(row, index);
    }

    /**
     * Connector/J streams only for a fetch size that MariaDB's driver refuses. A wrapper hides the driver's name, so
     * the driver is told by that refusal.
     */
    @Override
    public void stream(PreparedStatement statement) throws SQLException {
        try {
            statement.setFetchSize(Integer.MIN_VALUE);
        } catch (SQLException notConnectorJ) {
            statement.setFetchSize(FETCH_ROWS);
        }
    }

    @Override
    public TimeType timeType(SqlColumn column) {
        return switch (column.type().replaceFirst("\\W.*", "")) {
            case "date" -> TimeType.DATE;
            case "datetime" -> TimeType.LOCAL;
            case "timestamp" -> TimeType.SESSION;
            default -> TimeType.NONE;
        };
    }

    @Override
    public ZoneOffset sessionOffset(ReadTransaction transaction) throws SQLException {
        String seconds = transaction.first("SELECT TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW())");
        return ZoneOffset.ofTotalSeconds(Integer.parseInt(Objects.requireNonNull(seconds)));
    }

    /**
     * The catalog hides a table that the user may not read, whereas a query tells that from a missing one. Drivers log
     * each failed query, so it is tried only until it has shown that the catalog would list the table.
     */
    @Override
    public boolean mayExist(Connection connection, String schema, String name, String quoted) throws SQLException {
        try (PreparedStatement catalog = connection.prepareStatement(
                "SELECT 1 FROM information_schema.tables WHERE table_schema = ? AND table_name = ? LIMIT 1")) {
            catalog.setString(1, schema);
            catalog.setString(2, name);
            try (ResultSet row = catalog.executeQuery()) {
                if (row.next()) {
                    readable.remove(quoted);
                    return true;
                }
            }
        }
        if (readable.contains(quoted)) {
            return false;
        }
        try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT 1 FROM " + quoted + " WHERE 1 = 0");
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_SUCH_TABLE) {
                readable.add(quoted);
            }
            return e.getErrorCode() != NO_SUCH_TABLE;
        }
    }

    private static String withoutTrailingWhiteSpace(String text) {
        int end = text.length();
        while (end > 0 && WHITE_SPACE.indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return text.substring(0, end);
    }

    private static Equality text(ReadTransaction transaction, SqlColumn column) throws SQLException {
        String collation = column.collation();
        if (EXACT.matcher(collation).matches()) {
            return EXACT_TEXT;
        }
        if (!UNTAILORED.matcher(collation).matches()) {
            throw new UnsupportedColumnException(
                    column.name(),
                    "the guard does not follow the collation " + collation,
                    "Guard a column with a general, unicode, 0900, uca1400, chinese or bin collation instead, such as"
                            + " utf8mb4_unicode_ci");
        }
        // What is equal with accents and case is equal without them, and only then are weights one plain sequence.
        String primary = collation.replaceFirst("(_0900|_uca1400)(_nopad)?_a[is]_c[is]$", "$1_ai_ci");
        return COLLATIONS.get(
                new Collation(transaction.server, primary),
                () -> new Equality.Text(new CollationWeights(transaction, primary)::fold));
    }
}
