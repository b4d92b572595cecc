package dev.bloomery.guard.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.Databases;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A mark is never above the rows that come next, and seldom far below them. */
class SqlCursorTest {
    private static final long NEW = -1;

    @TempDir
    Path folder;

    private TestDatabase table(Databases engine, String type) throws Exception {
        return engine.create(folder)
                .execute(Sources.numbers())
                .execute("CREATE TABLE t (id int, at " + type + ")", "CREATE INDEX t_at ON t (at)");
    }

    private static String rows(int count, String value) {
        return "INSERT INTO t SELECT n, " + value + " FROM numbers WHERE n < " + count;
    }

    private static Source.Cursor cursor(ConnectionSource connections) throws SQLException {
        return Sources.cursor(Sources.of(connections, "t", "id"), "at");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "POSTGRESQL | timestamptz | SET TIME ZONE -7 | now() + (%s) * interval '1 second'",
                "POSTGRESQL | timestamp(3) | SET TIME ZONE 9 | now() + (%s) * interval '1 second'",
                "MARIADB | datetime(3) | SET time_zone = '+08:00' | now(3) + interval (%s) second",
                "MARIADB | timestamp | SET time_zone = '+00:00' | now() + interval (%s) second",
                "MYSQL | datetime | SET time_zone = '+08:00' | now() + interval (%s) second",
                "MYSQL | timestamp(6) | SET time_zone = '+05:30' | now(6) + interval (%s) second"
            })
    void rowsDatedAheadHideNoLaterRow(Databases engine, String type, String zone, String nowPlus) throws Exception {
        TestDatabase database = table(engine, type);
        Source.Cursor cursor = cursor(Sources.after(database, zone));
        database.execute(zone, rows(500, nowPlus.formatted("24 * 3600 + n")));
        assertThat(cursor.highest()).as("with no other rows").isEmpty();

        database.execute(zone, rows(3000, nowPlus.formatted("-n - 1")));
        String mark = cursor.highest();
        database.execute(zone, "INSERT INTO t VALUES (-1, " + nowPlus.formatted(0) + ")");

        assertThat(Sources.readFrom(cursor, mark)).contains(NEW).hasSize(500 + SqlCursor.ROWS_BACK + 1);
    }

    @ParameterizedTest
    @CsvSource({"0, 8", "8, 0"})
    void aWriterInAZoneThatIsAheadHidesNoOtherWritersRows(int session, int process) throws Exception {
        TestDatabase database = table(Databases.MYSQL, "datetime");
        ConnectionSource connections = Sources.after(database, "SET time_zone = '+0" + session + ":00'");
        Source.Cursor cursor =
                Sources.cursor(Sources.of(connections, "t", "id"), "at", Clock.system(ZoneOffset.ofHours(process)));
        database.execute(
                rows(500, "utc_timestamp() + interval 8 hour - interval n second"),
                rows(500, "utc_timestamp() - interval n second"));

        String mark = cursor.highest();
        database.execute("INSERT INTO t VALUES (-1, utc_timestamp())");
        assertThat(Sources.readFrom(cursor, mark)).contains(NEW).hasSizeLessThan(3 * SqlCursor.ROWS_BACK);
    }

    /** The database cannot tell which of these values are ahead. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "SQLITE | integer | 1000 + (%s)",
                "SQLITE | text | datetime('2026-01-01', concat(%s, ' seconds'))",
                "POSTGRESQL | bigint | 1767225600000 + (%s)",
                "MYSQL | bigint | 9007199254740993 + (%s)",
                "MYSQL | datetime | TIMESTAMP '2020-01-01 00:00:00' + interval (%s) second"
            })
    void aFewValuesFarAheadHideNoLaterRow(Databases engine, String type, String value) throws Exception {
        TestDatabase database = table(engine, type).execute(rows(1, value.formatted(30_000)));
        Source.Cursor cursor = cursor(database::connect);
        assertThat(cursor.highest()).as("with no other rows").isEmpty();

        database.execute(rows(3000, value.formatted("n")), rows(SqlCursor.ROWS_BACK - 2, value.formatted("40000 + n")));
        String mark = cursor.highest();
        database.execute("INSERT INTO t VALUES (-1, " + value.formatted(3000) + ")");

        assertThat(Sources.readFrom(cursor, mark)).contains(NEW).hasSize(SqlCursor.ROWS_BACK + 1);
    }

    @Test
    void idsAboveTheSequenceHideNoLaterRowUnlessTheSequenceIsNotInUse() throws Exception {
        TestDatabase database = table(Databases.POSTGRESQL, "bigserial")
                .execute("INSERT INTO t (id) SELECT n FROM numbers WHERE n < 3000", rows(500, "1000000 + n"));
        Source.Cursor cursor = cursor(database::connect);
        String mark = cursor.highest();
        database.execute("INSERT INTO t (id) VALUES (-1)");
        assertThat(Sources.readFrom(cursor, mark)).contains(NEW).hasSize(500 + 2);

        database.execute(rows(20_000, "2000000 + n"));
        mark = cursor.highest();
        database.execute("INSERT INTO t (id) VALUES (-2)");
        assertThat(Sources.readFrom(cursor, mark)).as("the sequence has moved").contains(-2L);

        Source.Cursor later = Sources.cursor(
                Sources.of(database::connect, "t", "id"), "at", Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
        assertThat(Sources.readFrom(later, later.highest()))
                .as("it seems unused")
                .hasSize(1);
        database.execute("INSERT INTO t (id) SELECT -3 - n FROM numbers WHERE n < 500");
        assertThat(Sources.readFrom(later, later.highest()))
                .as("it is used after all")
                .contains(-3L, -502L);
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, +08:00, -05:00", "MYSQL, +08:00, -05:00", "MYSQL, -05:00, +08:00"})
    void aMarkHoldsInASessionOfAnotherTimeZone(Databases engine, String taken, String used) throws Exception {
        TestDatabase database = table(engine, "timestamp").execute(rows(3000, "now() - interval n second"));
        String mark = cursor(Sources.after(database, "SET time_zone = '" + taken + "'"))
                .highest();
        database.execute("INSERT INTO t VALUES (-1, now())");

        assertThat(Sources.readFrom(cursor(Sources.after(database, "SET time_zone = '" + used + "'")), mark))
                .contains(NEW);
        // A process of the first release puts the mark into its query as it is.
        try (Connection connection = Sources.after(database, "SET time_zone = '" + taken + "'")
                        .open();
                PreparedStatement query = connection.prepareStatement("SELECT count(*) FROM t WHERE at >= ?")) {
            query.setString(1, mark);
            ResultSet count = query.executeQuery();
            count.next();
            assertThat(count.getInt(1)).isEqualTo(SqlCursor.ROWS_BACK + 1);
        }
    }

    @Test
    @Timeout(120)
    void aBulkLoadWithOneTimeIsNotReadForEver() throws Exception {
        TestDatabase database = table(Databases.POSTGRESQL, "timestamptz")
                .execute(rows(11_000, "now() - interval '1 hour'"), "INSERT INTO t VALUES (-1, now())");
        Source.Cursor cursor = cursor(database::connect);
        assertThat(Sources.readFrom(cursor, cursor.highest())).hasSize(11_001);

        List<Object> unconfirmed = new ArrayList<>();
        for (long began = System.nanoTime(); System.nanoTime() - began < 1_500_000_000; ) {
            cursor.readFrom(cursor.highest(), (mark, row) -> {});
        }
        cursor.readFrom(cursor.highest(), (mark, row) -> unconfirmed.add(row));
        assertThat(unconfirmed).as("until its rows are in the filters").hasSize(11_001);

        List<Object> read;
        do {
            read = Sources.readFrom(cursor, cursor.highest());
        } while (read.size() > 1);
        assertThat(read).containsExactly(NEW);
    }
}
