package dev.bloomery.guard.internal.sql;

import dev.bloomery.KeyType;
import dev.bloomery.guard.UnsupportedColumnException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.text.Normalizer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds how a PostgreSQL column compares. A domain counts as the type beneath it. */
final class PostgresDialect implements Dialect {
    /** With row security off, a policy that would hide rows from the scan makes it fail instead. */
    private static final String BEGIN = """
            SELECT pg_catalog.current_database(), pg_catalog.inet_server_port(),
                   CAST(EXTRACT(epoch FROM pg_catalog.pg_postmaster_start_time()) AS text),
                   pg_catalog.version(), pg_catalog.pg_is_in_recovery(),
                   pg_catalog.set_config('row_security', 'off', true)
            """;

    /** Only a nondeterministic collation changes what is equal. */
    private static final String COLUMNS = """
            WITH RECURSIVE chain AS (
                SELECT attnum, attname, atttypid AS type, atttypmod AS modifier, attcollation, attnotnull AS required
                FROM pg_catalog.pg_attribute WHERE attrelid = CAST(? AS regclass) AND attnum > 0 AND NOT attisdropped
              UNION ALL
                SELECT attnum, attname, typbasetype, typtypmod, attcollation, required OR typnotnull
                FROM chain JOIN pg_catalog.pg_type t ON t.oid = chain.type AND typtype = 'd')
            SELECT attname,
                   CASE WHEN typname = 'citext' THEN 'citext' ELSE pg_catalog.format_type(t.oid, modifier) END,
                   CASE WHEN NOT collisdeterministic THEN CAST(collname AS text) ELSE '' END, NOT required
            FROM chain JOIN pg_catalog.pg_type t ON t.oid = chain.type AND typtype <> 'd'
            LEFT JOIN pg_catalog.pg_collation c ON c.oid = attcollation
            ORDER BY attnum
            """;

    private static final Pattern SCALE = Pattern.compile("numeric\\(\\d+,(\\d+)\\)");

    /** Null without the right to read the sequence. */
    private static final String LAST_GENERATED = """
            SELECT last_value FROM pg_catalog.pg_sequences
            WHERE pg_catalog.format('%I.%I', schemaname, sequencename)
                  = (SELECT pg_catalog.pg_get_serial_sequence(?, ?))
            """;

    private static final String SCHEMA = """
            SELECT nspname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
            WHERE c.oid = CAST(? AS regclass)
            """;

    /** As the planner has it: the density at the last ANALYZE or VACUUM, times the pages that the table has now. */
    private static final String ROW_ESTIMATE = """
            SELECT CAST(CAST(reltuples AS float8) / relpages * pg_catalog.pg_relation_size(oid)
                        / CAST(pg_catalog.current_setting('block_size') AS int) AS bigint)
            FROM pg_catalog.pg_class
            WHERE oid = CAST(? AS regclass) AND relkind IN ('r', 'm') AND NOT relhassubclass AND relpages > 0
            """;

    /** Only the first two planes of Unicode have letter case. */
    private static final String LOWER_CASE = """
            SELECT n, lower(chr(n)) FROM generate_series(1, 131071) n
            WHERE CASE WHEN n BETWEEN 55296 AND 57343 THEN false ELSE lower(chr(n)) <> chr(n) END
            """;

    private static final String DATABASE_ID =
            "SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database()";

    private record Database(Server server, @Nullable String id) {}

    private static final Memo<Database, Equality> CITEXT = new Memo<>();

    @Override
    public Server begin(Connection connection, Consumer<ReadTransaction.Undo> undo) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            // At a higher level, a query that has waited for an ALTER TABLE to rewrite the table finds it empty.
            statement.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
            try (ResultSet row = statement.executeQuery(BEGIN)) {
                row.next();
                // Servers that were made from one image have the same system identifier, but not the same start.
                Instant started = Instant.EPOCH.plus(
                        new BigDecimal(row.getString(3)).movePointRight(6).longValue(), ChronoUnit.MICROS);
                String name =
                        "database %s (port %s, started %s)".formatted(row.getString(1), row.getString(2), started);
                return new Server(name, row.getString(4), row.getBoolean(5));
            }
        }
    }

    @Override
    public List<SqlColumn> columns(ReadTransaction transaction, String schema, String name, String table)
            throws SQLException {
        return transaction.list(
                COLUMNS,
                List.of(table),
                row -> new SqlColumn(table, row.getString(1), row.getString(2), row.getString(3), row.getBoolean(4)));
    }

    @Override
    public Equality equality(ReadTransaction transaction, SqlColumn column) throws SQLException {
        if (!column.collation().isEmpty()) {
            throw new UnsupportedColumnException(
                    column.name(),
                    "its collation \"" + column.collation() + "\" is nondeterministic",
                    "Guard a citext column, or a generated one such as lower(...) COLLATE \"C\", instead");
        }
        return switch (withoutSize(column)) {
            case "smallint", "integer", "bigint" -> new SignedInteger();
            case "numeric" -> numeric(column);
            case "text", "character varying", "character", "bpchar" -> Equality.Text.PADDED;
            case "citext" ->
                CITEXT.get(
                        new Database(transaction.server, transaction.first(DATABASE_ID)),
                        () -> caseInsensitive(transaction));
            case "uuid" -> new Equality.Uuid();
            case "bytea" -> new Equality.Binary();
            default -> throw column.refuseType();
        };
    }

    private static String withoutSize(SqlColumn column) {
        return column.type().replaceFirst("\\(.*\\)", "");
    }

    @Override
    public TimeType timeType(SqlColumn column) {
        return switch (withoutSize(column)) {
            case "date" -> TimeType.DATE;
            case "timestamp without time zone" -> TimeType.LOCAL;
            case "timestamp with time zone" -> TimeType.INSTANT;
            default -> TimeType.NONE;
        };
    }

    @Override
    public ZoneOffset sessionOffset(ReadTransaction transaction) throws SQLException {
        String seconds = transaction.first("SELECT CAST(EXTRACT(timezone FROM now()) AS int)");
        return ZoneOffset.ofTotalSeconds(Integer.parseInt(Objects.requireNonNull(seconds)));
    }

    @Override
    public @Nullable String lastGenerated(ReadTransaction transaction, SqlColumn column) throws SQLException {
        return transaction.first(LAST_GENERATED, column.table(), column.name());
    }

    @Override
    public String rowEstimate() {
        return ROW_ESTIMATE;
    }

    /** Text is sent untyped, like a literal, so that it takes the column's type. */
    @Override
    public void bind(PreparedStatement statement, int index, Object key) throws SQLException {
        if (key instanceof String || key instanceof Character || key instanceof UUID) {
            statement.setObject(index, key.toString(), Types.OTHER);
        } else {
            statement.setObject(index, key);
        }
    }

    @Override
    public String schemaOf(ReadTransaction transaction, String table) throws SQLException {
        return Objects.requireNonNull(transaction.first(SCHEMA, table));
    }

    @Override
    public boolean mayExist(Connection connection, String schema, String name, String quoted) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT pg_catalog.to_regclass(?)")) {
            statement.setString(1, quoted);
            try (ResultSet row = statement.executeQuery()) {
                return row.next() && row.getString(1) != null;
            }
        }
    }

    /** Every value fits a long, which the driver reads much faster than an object. */
    private record SignedInteger() implements Equality {
        @Override
        public @Nullable Object fold(Object value) {
            return NumberEquality.INTEGER.fold(value);
        }

        @Override
        public KeyType<Object> keyType() {
            return FoldedKeys.INTEGERS;
        }

        @Override
        public @Nullable Object read(ResultSet row, int column) throws SQLException {
            long value = row.getLong(column);
            return row.wasNull() ? null : value;
        }
    }

    /** A negative scale, which rounds to tens or more, is refused. */
    private static Equality numeric(SqlColumn column) {
        Matcher scale = SCALE.matcher(column.type());
        if (scale.matches()) {
            return new NumberEquality(Integer.parseInt(scale.group(1)), true);
        }
        if (column.type().equals("numeric")) {
            return new NumberEquality(Integer.MAX_VALUE, true);
        }
        throw column.refuseType();
    }

    /**
     * citext compares {@code lower(a) = lower(b)} in the database's locale, so the server is asked for its mapping.
     * Some locales also look at neighbours (a final sigma, a dot above an i); dropping marks and folding case once
     * more covers those.
     */
    private static Equality caseInsensitive(ReadTransaction transaction) throws SQLException {
        Map<Integer, String> lower = new HashMap<>();
        transaction.stream(LOWER_CASE, List.of(), row -> lower.put(row.getInt(1), row.getString(2)));
        return new Equality.Text(text -> {
            StringBuilder lowered = new StringBuilder();
            text.codePoints().forEach(c -> lowered.append(lower.getOrDefault(c, Character.toString(c))));
            StringBuilder key = new StringBuilder();
            Normalizer.normalize(lowered, Normalizer.Form.NFD)
                    .codePoints()
                    .filter(c -> Character.getType(c) != Character.NON_SPACING_MARK)
                    .forEach(c -> key.appendCodePoint(Character.toLowerCase(Character.toUpperCase(c))));
            return key.toString();
        });
    }
}
