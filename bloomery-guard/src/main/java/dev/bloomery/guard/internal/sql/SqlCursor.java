package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.sql.Dialect.TimeType;
import java.lang.System.Logger.Level;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's new rows by a column that increases.
 *
 * <p>A mark must not be above the values that new rows get. The column's maximum can be: one row may be dated ahead, or
 * have an id far ahead. So a mark is chosen in two steps. Values that the clock or the column's sequence has not reached
 * are passed over, however many. Of the others it takes the {@value #ROWS_BACK}th highest, which also covers a few rows
 * that are ahead of a counter or a clock that the database does not know. The price is that each pass reads those rows
 * again.
 */
final class SqlCursor implements Source.Cursor {
    static final int ROWS_BACK = 100;

    /** With this many rows above its sequence, a column is filled in some other way. */
    private static final int MANY_ROWS = 10_000;

    private static final System.Logger LOG = System.getLogger("dev.bloomery.guard");
    private static final DateTimeFormatter SQL_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxx", Locale.ROOT);
    private static final Pattern WITH_OFFSET = Pattern.compile("(.{10}) (.+)([+-]\\d\\d:\\d\\d)");

    /** The coarsest step of a time of day. Until it has passed, new rows may get the same value. */
    private static final Duration TICK = Duration.ofSeconds(1);

    /** Many rows have the value {@code mark}, and a higher value was first seen at {@code since}. */
    private record Tie(String mark, long since, boolean complete) {}

    final SqlColumn column;

    private final Primary primary;
    private final SqlTable table;
    private final KeyGroups groups;
    private final Duration interval;
    private final Duration lateness;
    private final String sql;
    private final TimeType timeType;

    private volatile @Nullable Tie tie;
    private volatile boolean warned;

    SqlCursor(
            Primary primary, SqlTable table, KeyGroups groups, SqlColumn column, Duration interval, Duration lateness) {
        this.primary = primary;
        this.table = table;
        this.groups = groups;
        this.column = column;
        this.interval = interval;
        this.lateness = lateness;
        this.sql = table.dialect.sql(column);
        this.timeType = table.dialect.timeType(column);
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
        return primary.read(transaction -> {
            String ceiling = ceiling(transaction);
            List<String> top = transaction.list(
                    "SELECT " + asText() + table.from() + " WHERE " + sql + (ceiling == null ? " IS NOT NULL" : " <= ?")
                            + " ORDER BY " + sql + " DESC LIMIT " + ROWS_BACK,
                    ceiling == null ? List.of() : List.of(ceiling),
                    row -> row.getString(1));
            if (top.size() < ROWS_BACK) {
                // All of so few rows may be ahead, unless they have small ids.
                return !top.isEmpty() && top.get(0).matches("[0-9]{1,2}") ? top.get(0) : "";
            }
            String mark = top.get(ROWS_BACK - 1);
            return timeType == TimeType.SESSION ? mark + OFFSET.format(table.dialect.sessionOffset(transaction)) : mark;
        });
    }

    /** MySQL's drivers may move a time to another zone, or drop its fraction. */
    private String asText() {
        boolean mysqlTime = table.dialect instanceof MySqlDialect && timeType != TimeType.NONE;
        return mysqlTime ? "CAST(" + sql + " AS CHAR)" : sql;
    }

    /** The value that a new row gets now, if that is known. */
    private @Nullable String ceiling(ReadTransaction transaction) throws SQLException {
        if (timeType == TimeType.NONE) {
            String last = table.dialect.lastGenerated(transaction, column);
            return last == null || manyRowsAbove(transaction, last) ? null : last;
        }
        Instant now = Instant.now();
        String time = timeType == TimeType.INSTANT ? now.toString() : localTime(transaction, now);
        if (!warned && manyRowsAbove(transaction, time)) {
            warned = true;
            LOG.log(
                    Level.WARNING,
                    ("More than %s rows of %s have a value of %s that is later than the time now, %s. The catch-up"
                                    + " reads all of them in every pass. If the writers use another time zone, give"
                                    + " this process or its connections that zone.")
                            .formatted(MANY_ROWS, table, column.name(), time));
        }
        return time;
    }

    /** A writer takes the time from its own clock or from the database's, so the later of the two is now. */
    private String localTime(ReadTransaction transaction, Instant now) throws SQLException {
        int session = table.dialect.sessionOffset(transaction).getTotalSeconds();
        int own = ZoneId.systemDefault().getRules().getOffset(now).getTotalSeconds();
        return SQL_TIME.format(now.atOffset(ZoneOffset.ofTotalSeconds(Math.max(session, own))));
    }

    private boolean manyRowsAbove(ReadTransaction transaction, String value) throws SQLException {
        String query = "SELECT 1" + table.from() + " WHERE " + sql + " > ? ORDER BY " + sql + " LIMIT 1 OFFSET ";
        return !transaction.list(query + MANY_ROWS, List.of(value), row -> true).isEmpty();
    }

    @Override
    public void readFrom(String mark, BiConsumer<String, List<@Nullable Object>> rows) throws SQLException {
        long began = System.nanoTime();
        Tie known = tie;
        boolean sameTie = known != null && known.mark.equals(mark);
        String condition =
                mark.isEmpty() ? " IS NOT NULL" : known != null && sameTie && known.complete ? " > ?" : " >= ?";
        String query = "SELECT " + table.selection() + ", " + asText() + table.from() + " WHERE " + sql + condition;
        long[] atAndAbove = new long[2];
        primary.read(transaction -> {
            transaction.stream(query, mark.isEmpty() ? List.of() : List.of(parameter(transaction, mark)), row -> {
                String rowMark = row.getString(table.size() + 1);
                atAndAbove[isAt(mark, rowMark) ? 0 : 1]++;
                rows.accept(rowMark, groups.keysOf(row));
            });
            return mark;
        });
        // A bulk load can give a million rows one value. Once no more can commit with it, they are not read again.
        if (known != null && sameTie) {
            boolean quiet = began - known.since > lateness.plus(TICK).toNanos();
            tie = new Tie(mark, known.since, known.complete || quiet);
        } else if (atAndAbove[0] > MANY_ROWS && atAndAbove[1] > 0 && timeType != TimeType.DATE) {
            tie = new Tie(mark, System.nanoTime(), false);
        }
    }

    private boolean isAt(String mark, String rowMark) {
        return timeType == TimeType.SESSION ? mark.startsWith(rowMark) : mark.equals(rowMark);
    }

    private Object parameter(ReadTransaction transaction, String mark) throws SQLException {
        Matcher time = WITH_OFFSET.matcher(mark);
        if (timeType == TimeType.SESSION && time.matches()) {
            // The session that took the mark may have had another zone. Reading from too early is harmless.
            int ahead = ZoneOffset.of(time.group(3)).getTotalSeconds()
                    - table.dialect.sessionOffset(transaction).getTotalSeconds();
            String local = mark.substring(0, time.start(3));
            return ahead <= 0 || local.startsWith("0000")
                    ? local
                    : SQL_TIME.format(
                            LocalDateTime.parse(local.replace(' ', 'T')).minusSeconds(ahead));
        }
        // MySQL may compare an integer column with text as doubles, which would round a large id.
        if (table.dialect instanceof PostgresDialect || !mark.matches("-?[1-9][0-9]*|0")) {
            return mark;
        }
        return NumberEquality.key(new BigDecimal(mark)) instanceof Long number ? number : new BigDecimal(mark);
    }
}
