package dev.bloomery.guard.internal.sql;

import dev.bloomery.KeyType;
import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.GuardSwitch;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.spi.log.FollowedTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table as a source of keys. Each of the guard's columns is a group of one or more of the table's. */
public final class SqlSource implements Source {
    /** A smaller table is counted exactly, which costs little. */
    private static final long LEAST_ESTIMATED_ROWS = 1_000_000;

    private final ConnectionSource connections;
    private final SqlTable table;
    private final String schema;
    private final Object address;
    private final String name;
    private ScanCheck scanCheck = connection -> {};
    private final List<List<String>> groups;

    /** For each group, the positions of its members in the table's selection. */
    private final int[][] members;

    private final int selected;
    private @Nullable SqlCursor cursor;

    public SqlSource(ConnectionSource connections, @Nullable String schema, String name, List<List<String>> groups)
            throws SQLException {
        this.connections = connections;
        this.groups = groups;
        this.name = name;
        List<String> names = groups.stream().flatMap(List::stream).distinct().toList();
        this.selected = names.size();
        this.members = groups.stream()
                .map(group -> group.stream().mapToInt(names::indexOf).toArray())
                .toArray(int[][]::new);
        try (Connection connection = connections.open()) {
            this.table = new SqlTable(connection, schema, name, names);
            this.schema = schema != null ? schema : table.dialect.schemaOf(connection, table.toString());
            this.address = Arrays.asList(
                    connection.getMetaData().getURL(), connection.getMetaData().getUserName());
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
    public void catchUpBy(String column, Duration interval, Duration lateness) {
        cursor = new SqlCursor(table.find(column), interval, lateness);
    }

    /** The table and its guarded columns, as the database stores their names. */
    public FollowedTable followedTable() {
        return new FollowedTable(
                schema,
                name,
                IntStream.range(0, selected)
                        .mapToObj(i -> table.column(i).name())
                        .toList());
    }

    @Override
    public void checkScansWith(ScanCheck check) {
        scanCheck = check;
    }

    /** The switch that lies beside the table. */
    public GuardSwitch guardSwitch() {
        return new SqlSwitch(connections, table.dialect, address, schema, table.quoted(schema, SqlSwitch.TABLE));
    }

    @Override
    public List<String> columns() {
        return groups.stream().map(group -> String.join("+", group)).toList();
    }

    @Override
    public KeyType<Object> keyType(int column) {
        return members[column].length == 1 ? table.equality(members[column][0]).keyType() : FoldedKeys.TEXT;
    }

    @Override
    public Function<Object, @Nullable Object> fold(int column) {
        int[] group = members[column];
        if (group.length == 1) {
            return table.equality(group[0])::fold;
        }
        return key -> {
            if (!(key instanceof List<?> parts) || parts.size() != group.length) {
                throw new IllegalArgumentException("A key of the group %s is a List of %s values, but this is %s"
                        .formatted(groups.get(column), group.length, key));
            }
            @Nullable Object[] row = new Object[selected];
            for (int i = 0; i < group.length; i++) {
                Object part = parts.get(i);
                row[group[i]] = part == null ? null : table.equality(group[i]).fold(part);
            }
            return join(group, row);
        };
    }

    private static @Nullable Object join(int[] group, @Nullable Object[] row) {
        if (group.length == 1) {
            return row[group[0]];
        }
        StringBuilder key = new StringBuilder();
        for (int member : group) {
            Object part = row[member];
            if (part == null) {
                return null;
            }
            String text = part.toString();
            key.append(text.length()).append(':').append(text);
        }
        return key.toString();
    }

    @Override
    public String identity() {
        String columns = IntStream.range(0, selected)
                .mapToObj(i -> table.column(i).name() + "#" + Fingerprint.of(table.equality(i)))
                .collect(Collectors.joining(", "));
        String catchUp = cursor == null ? "" : "; catch-up by " + cursor.column.name();
        return "table " + table + " in " + schema + "; filters " + columns() + "; columns " + columns + catchUp;
    }

    @Override
    public long count() throws SQLException {
        String query = table.dialect.rowEstimate();
        String estimate = query == null ? null : single(query, List.of(table.toString()));
        if (estimate != null && Long.parseLong(estimate) >= LEAST_ESTIMATED_ROWS) {
            return Long.parseLong(estimate);
        }
        return Long.parseLong(Objects.requireNonNull(single("SELECT count(*)" + table.from(), List.of())));
    }

    @Override
    public void scan(ObjIntConsumer<Object> keys) throws SQLException {
        @Nullable Object[] folded = new Object[selected];
        try (Connection connection = connections.open()) {
            scanCheck.accept(connection);
            table.scan(connection, row -> {
                read(row, folded);
                for (int column = 0; column < members.length; column++) {
                    // A stored value that does not fold is left out: only lookups that do not fold can equal it.
                    Object key = join(members[column], folded);
                    if (key != null) {
                        keys.accept(key, column);
                    }
                }
            });
        }
    }

    private void read(ResultSet row, @Nullable Object[] folded) throws SQLException {
        for (int i = 0; i < folded.length; i++) {
            folded[i] = table.fold(row, i);
        }
    }

    @Override
    public boolean contains(int column, Object key) throws SQLException {
        String condition = Arrays.stream(members[column])
                .mapToObj(member -> table.column(member).sql() + " = ?")
                .collect(Collectors.joining(" AND "));
        String query = "SELECT 1 FROM (SELECT 1" + table.from() + " WHERE " + condition + " LIMIT 1) found";
        return single(query, members[column].length == 1 ? List.of(key) : (List<?>) key) != null;
    }

    private @Nullable String single(String query, List<?> parameters) throws SQLException {
        @Nullable String[] value = {null};
        try (Connection connection = connections.open()) {
            table.stream(connection, query, parameters, row -> value[0] = row.getString(1));
        }
        return value[0];
    }

    @Override
    public @Nullable Cursor cursor() {
        return cursor;
    }

    private final class SqlCursor implements Cursor {
        private final Dialect.Column column;
        private final Duration interval;
        private final Duration lateness;

        SqlCursor(Dialect.Column column, Duration interval, Duration lateness) {
            this.column = column;
            this.interval = interval;
            this.lateness = lateness;
        }

        @Override
        public Duration interval() {
            return interval;
        }

        @Override
        public Duration lateness() {
            return lateness;
        }

        @Override
        public String highest() throws SQLException {
            return Objects.requireNonNullElse(single("SELECT max(" + column.sql() + ")" + table.from(), List.of()), "");
        }

        @Override
        public void readFrom(String mark, BiConsumer<String, List<@Nullable Object>> rows) throws SQLException {
            String query = "SELECT " + table.selection() + ", " + column.sql() + table.from() + " WHERE " + column.sql()
                    + (mark.isEmpty() ? " IS NOT NULL" : " >= ?");
            @Nullable Object[] folded = new Object[selected];
            try (Connection connection = connections.open()) {
                table.stream(connection, query, mark.isEmpty() ? List.of() : List.of(parameter(mark)), row -> {
                    read(row, folded);
                    List<@Nullable Object> keys = new ArrayList<>(members.length);
                    for (int[] group : members) {
                        keys.add(join(group, folded));
                    }
                    rows.accept(row.getString(selected + 1), keys);
                });
            }
        }

        /** MySQL may compare an integer column with text as doubles, which would round a large id. */
        private Object parameter(String mark) {
            if (table.dialect instanceof PostgresDialect || !mark.matches("-?[1-9][0-9]*|0")) {
                return mark;
            }
            return NumberEquality.key(new BigDecimal(mark)) instanceof Long number ? number : new BigDecimal(mark);
        }
    }
}
