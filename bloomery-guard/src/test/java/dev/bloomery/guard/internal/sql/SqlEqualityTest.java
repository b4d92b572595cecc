package dev.bloomery.guard.internal.sql;

import static dev.bloomery.guard.Databases.MARIADB;
import static dev.bloomery.guard.Databases.MYSQL;
import static dev.bloomery.guard.Databases.POSTGRESQL;
import static dev.bloomery.guard.Databases.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.bloomery.BloomFilter;
import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.Databases;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.UnsupportedColumnException;
import dev.bloomery.testkit.TestDatabase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.sqlite.Collation;

/** What SQL finds, the guard lets through. The database itself is the judge. */
class SqlEqualityTest {
    private static final UUID ID = UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
    private static final UUID OTHER_ID = UUID.fromString("b1eebc99-9c0b-4ef8-bb6d-6bb9bd380a12");
    private static final byte[] OTHER_BYTES = {9, 9};

    private static final Stream<Object> TYPED = Stream.of(
                    Stream.of(0, 1, 7, 7L, (short) 7, (byte) 7, -7L, 70L, true, BigInteger.valueOf(7)),
                    Stream.of(9007199254740993L, 9007199254740992L, 9007199254740992.0, Long.MAX_VALUE),
                    Stream.of(7.0, 7.0f, 7.5, 0.1, 0.1f, 0.1 + 0.2, -0.0, 1e18),
                    Stream.of("7.0", "7.00", "7.50", "7E+1", "7.499", "0.10000000000000000001", "1E+18")
                            .map(BigDecimal::new),
                    Stream.of('i', ID, new byte[] {'7'}, new byte[] {'7', 0}, new byte[] {-1}, new byte[0]))
            .flatMap(some -> some);

    private static final Stream<String> TEXTS = Stream.of(
                    "7|007|+7|7.0|7.|7.5|7.50| 7|7 |\t7\n|7e0|70e-1|7abc|0x7|.1|0.1|-0|1e18|NaN|1e999",
                    "9007199254740993|9007199254740993.0|9223372036854775808",
                    "| |Alice|alice|ALICE|Alice | Alice|Alice\t|José|jose|JOSÉ|Jose\u0301|Straße|strasse|strase",
                    "Alice\r\n|Alice \013\f |Alice\u00a0|Alice\u0085|Alice\037|Alice\0|Alice\u3000",
                    "ΟΔΟΣ|οδος|οδοσ|İ|I|i|ı|i\u0307|a\0b|a\0c|😀|😁|?|\ud83d",
                    ID + "|A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11|{a0eebc999c0b4ef8bb6d6bb9bd380a11}")
            .flatMap(some -> Stream.of(some.split("\\|", -1)));

    private static final List<Object> VALUES = Stream.concat(TYPED, TEXTS).toList();

    @TempDir
    Path folder;

    static Stream<Arguments> columns() {
        return Stream.of(
                arguments(SQLITE, "INTEGER PRIMARY KEY", 9),
                arguments(SQLITE, "BIGINT", 9),
                arguments(SQLITE, "DECIMAL(10, 2)", new BigDecimal("8.25")),
                arguments(SQLITE, "", "bob"),
                arguments(SQLITE, "BLOB", OTHER_BYTES),
                arguments(SQLITE, "TEXT", "0007"),
                arguments(SQLITE, "VARCHAR(10) COLLATE nocase", "bob"),
                arguments(SQLITE, "TEXT COLLATE RTRIM", "aLiCe"),
                arguments(SQLITE, "STRING COLLATE NOCASE", "bob"),
                arguments(POSTGRESQL, "smallint", 9L),
                arguments(POSTGRESQL, "bigint", "9"),
                arguments(POSTGRESQL, "numeric", new BigDecimal("7.51")),
                arguments(POSTGRESQL, "numeric(10, 2)", 9),
                arguments(POSTGRESQL, "char(10)", "bob"),
                arguments(POSTGRESQL, "varchar(5)", "bob"),
                arguments(POSTGRESQL, "text COLLATE \"und-x-icu\"", "aLiCe"),
                arguments(POSTGRESQL, "citext", "bob"),
                arguments(POSTGRESQL, "email", "bob"),
                arguments(POSTGRESQL, "uuid", OTHER_ID),
                arguments(POSTGRESQL, "bytea", OTHER_BYTES),
                arguments(MARIADB, "tinyint(1)", 9),
                arguments(MARIADB, "int(6) zerofill", 9),
                arguments(MARIADB, "bigint unsigned", 9),
                arguments(MARIADB, "decimal(10, 2)", "8.25"),
                arguments(MARIADB, "decimal(40, 20)", 9),
                arguments(MARIADB, "char(10)", "bob"),
                arguments(MARIADB, "char(5)", "bob"),
                arguments(MARIADB, "varchar(5) COLLATE utf8mb4_unicode_ci", "bob"),
                arguments(MARIADB, "varchar(5) COLLATE utf8mb4_bin", "bob"),
                arguments(MARIADB, "varchar(5) CHARACTER SET latin1", "bob"),
                arguments(MARIADB, "text COLLATE utf8mb4_bin", "aLiCe"),
                arguments(MARIADB, "varchar(40) CHARACTER SET latin1", "bob"),
                arguments(MARIADB, "uuid", OTHER_ID),
                arguments(MARIADB, "binary(2)", OTHER_BYTES),
                arguments(MARIADB, "varchar(40) CHARACTER SET gbk", "bob"),
                arguments(MYSQL, "tinyint(1)", 9),
                arguments(MYSQL, "int(6) zerofill", 9),
                arguments(MYSQL, "bigint unsigned", 9),
                arguments(MYSQL, "decimal(10, 2)", "8.25"),
                arguments(MYSQL, "decimal(40, 20)", 9),
                arguments(MYSQL, "char(5)", "bob"),
                arguments(MYSQL, "varchar(40)", "bob"),
                arguments(MYSQL, "varchar(5) COLLATE utf8mb4_0900_as_cs", "bob"),
                arguments(MYSQL, "varchar(5) COLLATE utf8mb4_0900_bin", "bob"),
                arguments(MYSQL, "varchar(5) COLLATE utf8mb4_general_ci", "bob"),
                arguments(MYSQL, "varchar(5) CHARACTER SET latin1", "bob"),
                arguments(MYSQL, "varchar(5) CHARACTER SET gbk", "bob"),
                arguments(MYSQL, "varchar(40) CHARACTER SET gb18030", "bob"),
                arguments(MYSQL, "binary(2)", OTHER_BYTES));
    }

    /** Stores each value alone, so that no other row can hide a wrong "no", and asks for every value. */
    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("columns")
    void whatSqlFindsTheGuardLetsThrough(Databases engine, String type, Object absent) throws Exception {
        TestDatabase database = engine.create(folder);
        if (engine == POSTGRESQL) {
            database.execute("CREATE EXTENSION citext", "CREATE DOMAIN email AS citext");
        }
        assertAgreement(engine, database, type, absent);
    }

    @ParameterizedTest
    @CsvSource({"LOCALE 'C.UTF-8'", "LOCALE_PROVIDER icu ICU_LOCALE 'tr'", "LOCALE_PROVIDER icu ICU_LOCALE 'el'"})
    void citextFollowsTheDatabasesLocale(String locale) throws Exception {
        TestDatabase first = POSTGRESQL.create(folder);
        String name = first.url().replaceFirst(".*/", "") + "_local";
        first.execute("CREATE DATABASE " + name + " TEMPLATE template0 " + locale);
        TestDatabase database = new TestDatabase(first.url() + "_local", first.user(), first.password());

        assertAgreement(POSTGRESQL, database.execute("CREATE EXTENSION citext"), "citext", "bob");
    }

    private static void assertAgreement(Databases engine, TestDatabase database, String type, Object absent)
            throws SQLException {
        database.execute("CREATE TABLE t (c " + type + ")");
        List<String> missed = new ArrayList<>();
        int matches = 0;
        try (Connection connection = database.connect();
                PreparedStatement clear = connection.prepareStatement("DELETE FROM t");
                PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
                PreparedStatement query = connection.prepareStatement("SELECT 1 FROM t WHERE c = ?")) {
            if (engine == SQLITE) {
                connection.createStatement().execute("PRAGMA synchronous = off");
            }
            Dialect dialect = Dialect.of(connection);
            SqlTable table = ReadTransaction.run(
                    connection, dialect, transaction -> new SqlTable(transaction, dialect, null, "t", List.of("c")));
            Function<Object, Object> fold = table.equality(0)::fold;
            assertThat(fold.apply(absent)).isNotNull();
            List<Object> keys =
                    VALUES.stream().map(fold).filter(Objects::nonNull).toList();
            BloomFilter<Object> filter = BloomFilter.create(table.equality(0).keyType(), keys.size(), 1e-6);
            filter.putEach(keys);
            assertThat(filter.mightContain(fold.apply(absent))).isFalse();
            for (Object stored : VALUES) {
                clear.execute();
                if (!succeeds(engine, insert, stored)) {
                    continue;
                }
                List<Object> scanned = new ArrayList<>();
                try (Statement scan = connection.createStatement();
                        ResultSet row = scan.executeQuery("SELECT " + table.selection() + table.from())) {
                    row.next();
                    scanned.add(table.fold(row, 0));
                }
                Object written = fold.apply(stored);
                assertThat(scanned).doesNotContain(fold.apply(absent));
                for (Object asked : VALUES) {
                    Object key = fold.apply(asked);
                    if (key != null && succeeds(engine, query, asked)) {
                        matches++;
                        if (!scanned.contains(key) || (written != null && !written.equals(key))) {
                            missed.add(describe(stored) + " asked as " + describe(asked));
                        }
                    }
                }
            }
        }
        assertThat(missed).isEmpty();
        assertThat(matches).isGreaterThan(2);
    }

    /** Whether the statement stored or found a row. A value that the column's type refuses does neither. */
    private static boolean succeeds(Databases engine, PreparedStatement statement, Object value) {
        try {
            if (engine == POSTGRESQL && value instanceof String) {
                statement.setObject(1, value, Types.OTHER);
            } else {
                statement.setObject(1, value);
            }
            if (!statement.execute()) {
                return true;
            }
            try (ResultSet row = statement.getResultSet()) {
                return row.next();
            }
        } catch (SQLException refused) {
            return false;
        }
    }

    private static String describe(Object value) {
        return value.getClass().getSimpleName() + " [" + value + "]";
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SQLITE | DOUBLE | DOUBLE",
                "POSTGRESQL | timestamptz | timestamp with time zone",
                "POSTGRESQL | numeric(5, -2) | numeric(5,-2)",
                "POSTGRESQL | text COLLATE loose | nondeterministic",
                "POSTGRESQL | varchar(9)[] | character varying(9)[]",
                "MYSQL | json | json",
                "MYSQL | varchar(9) COLLATE utf8mb4_cs_0900_ai_ci | utf8mb4_cs_0900_ai_ci",
                "MARIADB | float | float",
                "MARIADB | enum('a', 'b') | enum",
                "MARIADB | varchar(9) COLLATE utf8mb4_czech_ci | utf8mb4_czech_ci"
            })
    void whatItCannotFollowIsRefusedAtStartUp(Databases engine, String type, String reason) throws Exception {
        TestDatabase database = engine.create(folder);
        if (engine == POSTGRESQL) {
            database.execute(
                    "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
        }
        database.execute("CREATE TABLE t (id int, odd " + type + ")");

        assertThatThrownBy(Databases.guard(database, "t", "id", "odd")::build)
                .isInstanceOf(UnsupportedColumnException.class)
                .hasMessageContainingAll("\"odd\"", reason, "instead");
    }

    @Test
    void anApplicationsOwnSqliteCollationIsRefused() throws Exception {
        TestDatabase database = SQLITE.create(folder);
        ConnectionSource connections = () -> {
            Connection connection = database.connect();
            Collation.create(connection, "bylength", new Collation() {
                @Override
                protected int xCompare(String left, String right) {
                    return left.length() - right.length();
                }
            });
            return connection;
        };
        try (Connection connection = connections.open()) {
            connection.createStatement().execute("CREATE TABLE t (c TEXT COLLATE bylength)");
        }

        assertThatThrownBy(GuardedTable.builder(connections, "t").columns("c").singleProcess()::build)
                .isInstanceOf(UnsupportedColumnException.class)
                .hasMessageContaining("BYLENGTH");
    }

    @ParameterizedTest
    @CsvSource({"plain", "collated", "grouped", "joined"})
    void aSqliteViewKeepsItsCollation(String view) throws Exception {
        TestDatabase database = SQLITE.create(folder)
                .execute(
                        "CREATE TABLE t (a TEXT COLLATE NOCASE, b TEXT)",
                        "INSERT INTO t VALUES ('Alice', 'Alice')",
                        "CREATE VIEW plain AS SELECT a AS c FROM t",
                        "CREATE VIEW collated AS SELECT b COLLATE NOCASE AS c FROM t",
                        "CREATE VIEW grouped AS SELECT a AS c FROM t GROUP BY b",
                        "CREATE VIEW joined AS SELECT a AS c FROM t UNION ALL SELECT b FROM t");
        GuardedTable table = Databases.guard(database, view, "c").build();
        table.rebuild();

        assertThat(table.column("c").get("ALICE", Optional::of)).isPresent();
        assertThat(table.column("c").get("Bob", Optional::of)).isEmpty();
    }
}
