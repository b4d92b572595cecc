package dev.bloomery.changelog.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.testkit.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The values in the log are those that a scan reads, whatever stands beside them and however they were logged. */
@ResourceLock("mysql")
class BinlogValuesTest {
    @ParameterizedTest
    @EnumSource
    void numbersKeepTheirSignAndSize(Server server) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE t (a TINYINT, b TINYINT UNSIGNED, c SMALLINT, d MEDIUMINT, e MEDIUMINT UNSIGNED,"
                                + " f INT ZEROFILL, g BIGINT, h BIGINT UNSIGNED, i DECIMAL(65,30), j DECIMAL(4,0), k DECIMAL(3,3))");
        String wide = "12345678901234567890123456789012345.000000001234567890123456789012";
        List<String> rows = List.of(
                "-128,255,-32768,-8388608,16777215,4294967295,-9223372036854775808,18446744073709551615,-" + wide
                        + ",-9999,-0.001",
                "127,128,32767,8388607,8388608,0,9223372036854775807,9223372036854775807," + wide + ",0,0.999",
                "null,1,null,-1,null,1,-1,null,null,10,null");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "a,b,c,d,e,f,g,h,i,j,k".split(","));
            Follower.Feed second = follower.follow("t", "K", "a");
            database.execute("INSERT INTO t VALUES (" + String.join("),(", rows) + ")");
            assertThat(feed.rows())
                    .isEqualTo(rows.stream().map(row -> "+" + row).toList());
            assertThat(second.rows()).containsExactly("+-0.001,-128", "+0.999,127", "+null,null");
        }
    }

    @ParameterizedTest
    @EnumSource
    void binaryKeepsItsZerosAndLongCharItsLength(Server server) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE t (a BINARY(4), b VARBINARY(300), c TINYBLOB, d CHAR(255), e LONGTEXT, f CHAR(64))");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "a", "b", "c", "d", "e", "f");
            database.execute("INSERT INTO t VALUES (x'0100', x'0200', '', REPEAT('😀', 255), 'e ', 'f')");
            assertThat(feed.rows()).containsExactly("+01000000,0200,," + "😀".repeat(255) + ",e ,f");
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyCharacterIsDecodedAsTheServerConvertsIt(Server server) throws Exception {
        String unicode = "CONVERT(UNHEX(LPAD(HEX(IF(n < 55296 OR n > 57343, n, n * 17)), 8, '0')) USING utf32)";
        String pairs = "IF(n < 128 OR n > 33023, CHAR(n), 'a')";
        List<String[]> cases = new ArrayList<>();
        for (String name : List.of("utf8mb4", "utf8mb3", "utf16", "utf32", "ucs2")) {
            cases.add(new String[] {name, unicode});
        }
        cases.add(new String[] {"latin1", "CHAR(n % 256)"});
        cases.add(new String[] {"ascii", "CHAR(n % 128)"});
        cases.add(new String[] {"gbk", pairs});
        cases.add(new String[] {"gb2312", pairs});
        if (server == Server.MYSQL) {
            cases.add(new String[] {"gb18030", pairs});
            cases.add(new String[] {"gb18030", unicode});
        }
        TestDatabase database = server.newDatabase().execute("CREATE TABLE bytes (b INT)");
        StringJoiner values = new StringJoiner("),(", "INSERT INTO bytes VALUES (", ")");
        for (int b = 0; b < 256; b++) {
            values.add("" + b);
        }
        database.execute(values.toString());
        try (Follower follower = new Follower(database)) {
            for (String[] each : cases) {
                database.execute(
                        "DROP TABLE IF EXISTS t",
                        "CREATE TABLE t (id INT PRIMARY KEY, v TEXT CHARSET " + each[0] + ")");
                Follower.Feed feed = follower.follow("t", "v");
                // Going down, a text starts with U+FEFF, which some decoders drop.
                database.execute(
                        "SET sql_mode = '', group_concat_max_len = 10000",
                        "INSERT INTO t SELECT n DIV 256, GROUP_CONCAT(CONVERT(%s USING %s) ORDER BY n DESC SEPARATOR '')"
                                        .formatted(each[1], each[0])
                                + " FROM (SELECT h.b * 256 + l.b AS n FROM bytes h, bytes l) numbers GROUP BY 1 ORDER BY 1");
                List<String> scanned = scan(database);
                assertThat(String.join("", scanned).length()).as(each[0]).isGreaterThan(7000);
                assertThat(feed.rows()).as(each[0]).isEqualTo(scanned);
            }
        }
    }

    private static List<String> scan(TestDatabase database) throws Exception {
        List<String> rows = new ArrayList<>();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet row =
                        statement.executeQuery("SELECT CAST(CONVERT(v USING utf8mb4) AS BINARY) FROM t ORDER BY id")) {
            while (row.next()) {
                rows.add("+" + (row.getBytes(1) == null ? null : new String(row.getBytes(1), StandardCharsets.UTF_8)));
            }
        }
        return rows;
    }

    @Test
    void readsMariaDbsUuidsAndCompressedColumns() throws Exception {
        TestDatabase database = Server.MARIADB
                .newDatabase()
                .execute(
                        "CREATE TABLE t (u UUID, v VARCHAR(500) COMPRESSED, w TEXT COMPRESSED, x VARCHAR(255) CHARSET latin1 COMPRESSED)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "u", "v", "w", "x");
            for (String uuid : List.of(
                    "123e4567-e89b-12d3-a456-426655440000",
                    "00000000-e89b-42d3-8456-426655440001",
                    "0190a3c2-7b1e-7c3d-9f00-112233445566",
                    "123e4567-e89b-02d3-0456-426655440000",
                    "00000000-0000-0000-0000-000000000000")) {
                database.execute("INSERT INTO t VALUES ('" + uuid + "', REPEAT('é', 400), 'short', '')");
                assertThat(feed.rows()).containsExactly("+" + uuid + "," + "é".repeat(400) + ",short,");
            }
            database.execute(
                    "SET column_compression_zlib_wrap = ON", "INSERT INTO t VALUES (NULL, '', REPEAT('w', 999), 'x')");
            assertThat(feed.rows()).containsExactly("+null,," + "w".repeat(999) + ",x");
        }
    }

    @ParameterizedTest
    @EnumSource
    void stepsOverColumnsOfEveryType(Server server) throws Exception {
        TestDatabase database = server.newDatabase();
        StringJoiner members = new StringJoiner("','", "('", "')");
        for (int i = 0; i < 40; i++) {
            members.add("m" + i);
        }
        List<String> columns = new ArrayList<>(List.of(
                "FLOAT = 1.5",
                "DOUBLE = 2.5",
                "BIT(1) = 1",
                "BIT(8) = 3",
                "BIT(17) = 7",
                "BIT(64) = 9",
                "YEAR = 2020",
                "DATE = NOW()",
                "TIME = NOW()",
                "TIME(3) = NOW()",
                "TIME(6) = NOW()",
                "DATETIME = NOW()",
                "DATETIME(1) = NOW()",
                "TIMESTAMP NULL = NOW()",
                "TIMESTAMP(5) NULL = NOW()",
                "ENUM('compressed','b') = 'b'",
                "SET" + members + " = 'm39'",
                "JSON = '{\"a\": [1, 2]}'",
                "POINT = POINT(1, 2)",
                "MEDIUMBLOB = 'blob'",
                "CHAR(0) = ''",
                "VARCHAR(10) CHARSET big5 = 'x'",
                "DECIMAL(20,10) = 1.5",
                "INT = NULL"));
        if (server == Server.MARIADB) {
            columns.addAll(List.of("INET6 = '::1'", "INET4 = '127.0.0.1'", "UUID = UUID()", "BLOB COMPRESSED = 'c'"));
        } else if (!database.text("SELECT VERSION()").startsWith("8.")) {
            columns.add("VECTOR(2) = STRING_TO_VECTOR('[1,2]')");
        }
        StringJoiner create = new StringJoiner(", ", "CREATE TABLE t (", ", id INT)");
        StringJoiner insert = new StringJoiner(", ", "(", ", %d)");
        for (int i = 0; i < columns.size(); i++) {
            create.add("c" + i + " " + columns.get(i).split(" = ", 2)[0]);
            insert.add(columns.get(i).split(" = ", 2)[1]);
        }
        database.execute(create.toString());
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            database.execute(
                    "SET sql_mode = ''",
                    "INSERT INTO t VALUES " + insert.toString().formatted(1) + ", "
                            + insert.toString().formatted(2),
                    "UPDATE t SET id = id + 10",
                    "DELETE FROM t");
            assertThat(feed.rows()).containsExactly("+1", "+2", "1>11", "2>12", "-11", "-12");
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsRowsThatSpanPackets(Server server) throws Exception {
        TestDatabase database =
                server.newDatabase().execute("CREATE TABLE t (a LONGBLOB, id INT)", "CREATE TABLE other LIKE t");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            database.execute(
                    "INSERT INTO other VALUES (REPEAT('x', 17000000), 1)",
                    "INSERT INTO t VALUES (REPEAT('x', 17000000), 2), ('y', 3)");
            assertThat(feed.rows()).containsExactly("+2", "+3");
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsGeneratedInvisibleAndHiddenColumns(Server server) throws Exception {
        String hidden = server == Server.MYSQL
                ? "KEY ((a + 1)), KEY ((CAST(j->'$.tags' AS CHAR(10) ARRAY))), KEY ((CAST(j->'$.n' AS UNSIGNED ARRAY)))"
                : "UNIQUE (j)";
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE t (id INT PRIMARY KEY, i INT DEFAULT 7 INVISIBLE, a INT, v INT AS (a * 2) VIRTUAL,"
                                + " s INT AS (a * 3) STORED, j JSON, " + hidden + ")",
                        "ALTER TABLE t ADD late INT DEFAULT 9");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "i", "v", "s", "late");
            database.execute(
                    "INSERT INTO t (id, a, j) VALUES (1, 1, '{\"tags\": [\"x\"], \"n\": [1]}'), (2, 2, '{}')",
                    "UPDATE t SET a = 5 WHERE id = 1",
                    "UPDATE t SET late = 8 WHERE id = 1",
                    "DELETE FROM t WHERE id = 2");
            assertThat(feed.rows())
                    .containsExactly("+7,2,3,9", "+7,4,6,9", "7,2,3,9>7,10,15,9", "7,10,15,9>7,10,15,8", "-7,4,6,9");
        }
    }

    @ParameterizedTest
    @EnumSource
    void followsAPartitionedTable(Server server) throws Exception {
        TestDatabase database =
                server.newDatabase().execute("CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            database.execute("INSERT INTO t VALUES (1), (2)", "UPDATE t SET id = 4 WHERE id = 1");
            assertThat(feed.rows()).containsExactly("+1", "+2", "1>4");
        }
    }

    @ParameterizedTest
    @EnumSource
    void marksWhatASessionsRowImageLeavesOut(Server server) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE t (id INT PRIMARY KEY, a INT DEFAULT 5, b TEXT, c INT)",
                        "CREATE TABLE defaults (a INT DEFAULT 5)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id", "a", "b");
            Follower.Feed defaults = follower.follow("defaults", "a");
            database.execute(
                    "SET binlog_row_image = MINIMAL",
                    "INSERT INTO t (id, b) VALUES (1, 'x')",
                    "UPDATE t SET a = 6",
                    "SET binlog_row_image = NOBLOB",
                    "UPDATE t SET c = 1",
                    "SET binlog_row_image = MINIMAL",
                    "DELETE FROM t",
                    "INSERT INTO defaults VALUES ()");
            assertThat(feed.rows())
                    .containsExactly(
                            "+1,UNKNOWN,x",
                            "1,UNKNOWN,UNKNOWN>UNCHANGED,6,UNCHANGED",
                            "1,6,UNKNOWN>1,6,UNCHANGED",
                            "-1,UNKNOWN,UNKNOWN");
            assertThat(defaults.rows()).singleElement().isIn("+5", "+UNKNOWN");
        }
    }

    @Test
    void readsMySqlsCompressedTransactionsAndPartialJson() throws Exception {
        TestDatabase database =
                Server.MYSQL.newDatabase().execute("CREATE TABLE t (j JSON, k JSON, id INT PRIMARY KEY)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            database.execute(
                    "SET binlog_transaction_compression = ON, binlog_row_value_options = PARTIAL_JSON,"
                            + " binlog_rows_query_log_events = ON",
                    "INSERT INTO t VALUES (JSON_OBJECT('a', 1, 'b', REPEAT('x', 99999)), '[]', 1)",
                    "XA START 'packed'",
                    "UPDATE t SET j = JSON_SET(j, '$.a', 2), id = 2",
                    "XA END 'packed'",
                    "XA PREPARE 'packed'",
                    "XA COMMIT 'packed'");
            assertThat(feed.rows()).containsExactly("+1", "1>2");
            Follower.await("it has ended", () -> follower.hasEnded(feed.transaction));
        }
    }

    @Test
    void readsMariaDbsCompressedEvents() throws Exception {
        TestDatabase database = Server.MARIADB.newDatabase().execute("CREATE TABLE t (a TEXT, id INT)");
        try (Follower follower = new Follower(database);
                AutoCloseable compressing = Server.MARIADB.changing(
                        "SET GLOBAL log_bin_compress = ON", "SET GLOBAL log_bin_compress = OFF")) {
            Follower.Feed feed = follower.follow("t", "id");
            String comment = " COMMENT '" + "x".repeat(999) + "'";
            database.execute(
                    "INSERT INTO t VALUES (REPEAT('a', 999), 1), (REPEAT('b', 999), 2)",
                    "UPDATE t SET id = id + 10",
                    "DELETE FROM t WHERE id = 11",
                    "CREATE TABLE other (id INT)" + comment);
            assertThat(feed.rows()).containsExactly("+1", "+2", "1>11", "2>12", "-11");
            database.execute("ALTER TABLE t" + comment);
            assertThat(feed.loss()).contains("ALTER TABLE");
        }
    }
}
