package dev.bloomery.guard.internal.sql;

import dev.bloomery.KeyType;
import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.GuardSwitch;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.spi.log.FollowedTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table as a source of keys. Each of the guard's columns is a group of one or more of the table's. */
public final class SqlSource implements Source {
    /** A smaller table is counted exactly, which costs little. */
    private static final long LEAST_ESTIMATED_ROWS = 1_000_000;

    private record Start(Primary primary, SqlTable table, Predicate<String> intactTexts) {}

    private final Object address;
    private final Primary primary;
    private final SqlTable table;
    private final KeyGroups groups;
    private final Predicate<String> intactTexts;
    private ScanCheck scanCheck = connection -> {};
    private @Nullable SqlCursor cursor;

    public SqlSource(ConnectionSource connections, @Nullable String schema, String name, List<List<String>> groups)
            throws SQLException {
        this(connections, schema, name, groups, false);
    }

    public SqlSource(
            ConnectionSource connections,
            @Nullable String schema,
            String name,
            List<List<String>> groups,
            boolean replicaAllowed)
            throws SQLException {
        try (Connection connection = connections.open()) {
            Dialect dialect = Dialect.of(connection);
            Start start = ReadTransaction.run(
                    connection,
                    dialect,
                    transaction -> new Start(
                            new Primary(connections, dialect, replicaAllowed, transaction),
                            new SqlTable(transaction, dialect, schema, name, KeyGroups.columnsOf(groups)),
                            dialect.intactTexts(transaction)));
            this.primary = start.primary;
            this.table = start.table;
            this.intactTexts = start.intactTexts;
            this.address = Arrays.asList(
                    connection.getMetaData().getURL(), connection.getMetaData().getUserName(), primary.server());
            requireReadable(connection, table);
        }
        this.groups = new KeyGroups(table, groups);
    }

    /** The catalog also lists columns that the user may not read. */
    private static void requireReadable(Connection connection, SqlTable table) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT " + table.selection() + table.from() + " WHERE 1 = 0");
        } finally {
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
        }
    }

    @Override
    public Object database() {
        return address;
    }

    /** Call this before the source is used. */
    public void catchUpBy(String column, Duration interval, Duration lateness, Clock clock) {
        cursor = new SqlCursor(primary, table, groups, table.find(column), interval, lateness, clock);
    }

    /** The table and its guarded columns, as the database stores their names. */
    public FollowedTable followedTable() {
        return new FollowedTable(
                table.schema,
                table.name,
                IntStream.range(0, table.size())
                        .mapToObj(i -> table.column(i).name())
                        .toList());
    }

    @Override
    public void checkScansWith(ScanCheck check) {
        scanCheck = check;
    }

    /** Whether a column of the table could hold NULL when the guard started. */
    public boolean isNullable(String column) {
        return table.find(column).nullable();
    }

    /** The switch that lies beside the table. */
    public GuardSwitch guardSwitch() {
        return new SqlSwitch(primary, table.dialect, address, table.schema);
    }

    @Override
    public List<String> columns() {
        return groups.names();
    }

    @Override
    public KeyType<Object> keyType(int column) {
        return groups.keyType(column);
    }

    @Override
    public Function<Object, @Nullable Object> fold(int column) {
        return groups.fold(column);
    }

    @Override
    public List<Object> storedForms(int column, Object key) {
        return groups.storedForms(column, key);
    }

    @Override
    public boolean arrivesIntact(Object key) {
        if (key instanceof List<?> parts) {
            return parts.stream().allMatch(part -> part == null || arrivesIntact(part));
        }
        return !(key instanceof String || key instanceof Character) || intactTexts.test(key.toString());
    }

    @Override
    public String identity() {
        String columns = IntStream.range(0, table.size())
                .mapToObj(i -> table.column(i).name() + "#" + Fingerprint.of(table.equality(i)))
                .collect(Collectors.joining(", "));
        String catchUp = cursor == null ? "" : "; catch-up by " + cursor.column.name();
        return "table " + table.givenName + " in " + table.schema + "; filters " + columns() + "; columns " + columns
                + catchUp;
    }

    @Override
    public void checkServer() throws SQLException {
        primary.scan(scanCheck, transaction -> table);
    }

    @Override
    public void verify() throws SQLException {
        primary.read(TimeLimit.SMALL_QUERY, transaction -> {
            table.verify(transaction);
            return table;
        });
    }

    @Override
    public long count() throws SQLException {
        return primary.read(TimeLimit.COUNT, transaction -> {
            String query = table.dialect.rowEstimate();
            String estimate = query == null ? null : transaction.first(query, table.toString());
            if (estimate != null && Long.parseLong(estimate) >= LEAST_ESTIMATED_ROWS) {
                return Long.parseLong(estimate);
            }
            return Long.parseLong(Objects.requireNonNull(transaction.first("SELECT count(*)" + table.from())));
        });
    }

    @Override
    public void scan(ObjIntConsumer<Object> keys) throws SQLException {
        primary.scan(scanCheck, transaction -> {
            transaction.lock(table.toString());
            table.verify(transaction);
            transaction.stream("SELECT " + table.selection() + table.from(), List.of(), row -> {
                List<@Nullable Object> folded = groups.keysOf(row);
                for (int column = 0; column < folded.size(); column++) {
                    // A stored value that does not fold is left out: only lookups that do not fold can equal it.
                    Object key = folded.get(column);
                    if (key != null) {
                        keys.accept(key, column);
                    }
                }
            });
            return table;
        });
    }

    @Override
    public boolean contains(int column, Object key) throws SQLException {
        String query = groups.columns(column).stream()
                .map(member -> table.dialect.sql(member) + " = ?")
                .collect(Collectors.joining(" AND ", "SELECT 1" + table.from() + " WHERE ", ""));
        return primary.read(TimeLimit.SMALL_QUERY, transaction -> {
            for (Object form : groups.storedForms(column, key)) {
                if (transaction.first(query, groups.parts(column, form).toArray()) != null) {
                    return true;
                }
            }
            return false;
        });
    }

    @Override
    public @Nullable Cursor cursor() {
        return cursor;
    }
}
