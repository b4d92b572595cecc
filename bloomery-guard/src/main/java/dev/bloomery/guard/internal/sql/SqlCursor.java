package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.sql.Dialect.TimeType;
import java.lang.System.Logger.Level;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's new rows by a column that increases.
 *
 * <p>A mark must not be above the values that new rows get. The column's maximum can be: one row may be dated ahead, or
 * have an id far ahead. So a mark is chosen in two steps. Values that the clock or the column's sequence has not reached
 * are passed over, however many. Of the others it takes the {@value #ROWS_BACK}th highest, which also covers a few rows
 * that are ahead of a counter or a clock that the database does not know. Each pass reads those rows again, unless they
 * are consecutive integers, which leave no room for a new row between them.
 */
final class SqlCursor implements Source.Cursor {
    static final int ROWS_BACK = 100;

    /** With this many rows above a sequence that stands still, a column is filled in some other way. */
    private static final int MANY_ROWS = 10_000;

    private static final System.Logger LOG = System.getLogger("dev.bloomery.guard");
    private static final DateTimeFormatter SQL_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxx", Locale.ROOT);
    private static final Pattern LOCAL_TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d");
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

    private final Clock clock;
    private volatile @Nullable Tie tie;
    private volatile @Nullable Tie unconfirmed;
    /** The sequence's first value, for as long as it has had no other. */
    private volatile @Nullable String idleSequence;
    /** The value at which the sequence was taken for unused. If it moves after all, marks stay there for a while. */
    private volatile @Nullable String passedOver;

    private volatile @Nullable Instant sequenceMovedAt;
    private volatile boolean warned;

    SqlCursor(
            Primary primary,
            SqlTable table,
            KeyGroups groups,
            SqlColumn column,
            Duration interval,
            Duration lateness,
            Clock clock) {
        this.clock = clock;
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
        return primary.read(TimeLimit.SMALL_QUERY, transaction -> {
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
            int place = ROWS_BACK - 1;
            while (place > 0 && follows(top.get(place - 1), top.get(place))) {
                place--;
            }
            String mark = top.get(place);
            return timeType == TimeType.SESSION ? mark + OFFSET.format(table.dialect.sessionOffset(transaction)) : mark;
        });
    }

    private static boolean follows(String next, String value) {
        return value.matches("[0-9]{1,18}") && next.equals(Long.toString(Long.parseLong(value) + 1));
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
            return last == null ? null : sequenceCeiling(transaction, last);
        }
        Instant now = clock.instant();
        String time = timeType == TimeType.INSTANT
                ? now.toString()
                : SQL_TIME.format(localTimes(transaction, now).get(1));
        warnOfRowsAbove(
                transaction,
                time,
                "If the writers use another time zone, give this process or its connections that zone.");
        return time;
    }

    private @Nullable String sequenceCeiling(ReadTransaction transaction, String last) throws SQLException {
        Instant movedAt = sequenceMovedAt;
        if (movedAt == null && (idleSequence == null || last.equals(idleSequence))) {
            idleSequence = last;
            if (!manyRowsAbove(transaction, last)) {
                return last;
            }
            passedOver = last;
            return null;
        } else if (movedAt == null) {
            movedAt = clock.instant();
            sequenceMovedAt = movedAt;
        }
        warnOfRowsAbove(transaction, last, "Move the column's sequence past them.");
        // A mark takes effect one lateness after it was chosen.
        Instant reread = movedAt.plus(lateness.plus(interval).plus(TICK).multipliedBy(2));
        return passedOver != null && clock.instant().isBefore(reread) ? passedOver : last;
    }

    private void warnOfRowsAbove(ReadTransaction transaction, String ceiling, String remedy) throws SQLException {
        if (!warned && manyRowsAbove(transaction, ceiling)) {
            warned = true;
            LOG.log(
                    Level.WARNING,
                    ("More than %s rows of %s have a value of %s above %s, which a new row would get. The catch-up"
                                    + " reads all of them in every pass. %s")
                            .formatted(MANY_ROWS, table, column.name(), ceiling, remedy));
        }
    }

    /** A writer takes the time from its own clock or from the database's. Returns both, the earlier first. */
    private List<LocalDateTime> localTimes(ReadTransaction transaction, Instant now) throws SQLException {
        return Stream.of(table.dialect.sessionOffset(transaction), clock.getZone())
                .map(zone -> LocalDateTime.ofInstant(now, zone))
                .sorted()
                .toList();
    }

    /**
     * A mark above the earlier clock was set by writers on the later one. Returns the range in which writers on the earlier
     * clock have put their rows since, or nothing.
     */
    private List<String> rangeOfEarlierClock(ReadTransaction transaction, String mark) throws SQLException {
        Matcher time = LOCAL_TIME.matcher(mark);
        if (timeType == TimeType.INSTANT || timeType == TimeType.NONE || !time.lookingAt()) {
            return List.of();
        }
        List<LocalDateTime> now = localTimes(transaction, clock.instant());
        Duration apart = Duration.between(now.get(0), now.get(1));
        if (apart.isZero() || mark.compareTo(SQL_TIME.format(now.get(0).minus(lateness))) <= 0) {
            return List.of();
        }
        LocalDateTime from = LocalDateTime.parse(time.group().replace(' ', 'T')).minus(apart);
        return List.of(SQL_TIME.format(from), SQL_TIME.format(now.get(0).plus(TICK)));
    }

    private boolean manyRowsAbove(ReadTransaction transaction, String value) throws SQLException {
        String query = "SELECT 1" + table.from() + " WHERE " + sql + " > ? ORDER BY " + sql + " LIMIT 1 OFFSET ";
        return !transaction.list(query + MANY_ROWS, List.of(value), row -> true).isEmpty();
    }

    @Override
    public void readFrom(String mark, BiConsumer<String, List<@Nullable Object>> rows) throws SQLException {
        long began = System.nanoTime();
        Tie known = tie;
        unconfirmed = known;
        boolean sameTie = known != null && known.mark.equals(mark);
        String condition =
                mark.isEmpty() ? " IS NOT NULL" : known != null && sameTie && known.complete ? " > ?" : " >= ?";
        String query = "SELECT " + table.selection() + ", " + asText() + table.from() + " WHERE " + sql;
        long[] atAndAbove = new long[2];
        primary.read(TimeLimit.STREAM, transaction -> {
            Object from = parameter(transaction, mark);
            transaction.stream(query + condition, mark.isEmpty() ? List.of() : List.of(from), row -> {
                String rowMark = row.getString(table.size() + 1);
                atAndAbove[isAt(mark, rowMark) ? 0 : 1]++;
                rows.accept(rowMark, groups.keysOf(row));
            });
            List<String> range = rangeOfEarlierClock(transaction, from.toString());
            if (!range.isEmpty()) {
                transaction.stream(
                        query + " BETWEEN ? AND ?",
                        range,
                        row -> rows.accept(row.getString(table.size() + 1), groups.keysOf(row)));
            }
            return mark;
        });
        // A bulk load can give a million rows one value. Once no more can commit with it, they are not read again.
        if (known != null && sameTie) {
            boolean quiet = began - known.since > lateness.plus(TICK).toNanos();
            unconfirmed = new Tie(mark, known.since, known.complete || quiet);
        } else if (atAndAbove[0] > MANY_ROWS
                && atAndAbove[1] > 0
                && timeType != TimeType.DATE
                && timeType != TimeType.NONE) {
            unconfirmed = new Tie(mark, System.nanoTime(), false);
        }
    }

    @Override
    public void confirm() {
        tie = unconfirmed;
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
