package dev.bloomery.changelog.internal.postgres;

import static dev.bloomery.changelog.internal.postgres.Postgres.await;
import static dev.bloomery.changelog.internal.postgres.Postgres.logOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardedReader;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.ValueCache;
import dev.bloomery.testkit.SqlInstance;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.math.BigDecimal;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A key from the log folds as the same key from a scan, whatever the type and the role's settings. */
@ResourceLock("postgresql")
class GuardedKeysTest {
    private static final String UUID_TEXT = "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11";

    /** A type, its stored values, keys that find them, and a key that is absent. */
    static Stream<Arguments> types() {
        return Stream.of(
                type("smallint", "(-32768), (0)", 7, (short) -32768, 0L),
                type("integer", "(-2147483648)", 7, Integer.MIN_VALUE, "-2147483648"),
                type("bigint", "(-9223372036854775808), (9223372036854775807)", 7, Long.MIN_VALUE, Long.MAX_VALUE),
                type(
                        "numeric",
                        "(1.500), (1e30), (-0.00), (1e-20), ('NaN'), ('-Infinity')",
                        7,
                        new BigDecimal("1.5"),
                        new BigDecimal("1e30"),
                        0,
                        new BigDecimal("1e-20"),
                        "NaN"),
                type("numeric(10, 2)", "(12), (0.125)", 7, 12, "0.13"),
                type(
                        "text",
                        "(''), ('张三 😀'), (E'a\\\\b\\n'), (repeat(md5('x'), 2000))",
                        "no",
                        "",
                        "张三 😀",
                        "a\\b\n",
                        "9dd4e461268c8034f5c8564e155c67a6".repeat(2000)),
                type("char(8)", "('ab')", "no", "ab", "ab  "),
                type("varchar(3)", "('abc   '), ('é ')", "no", "abc", "é "),
                type("citext", "('Ann@Example.com')", "no", "ann@example.COM"),
                type("uuid", "('" + UUID_TEXT + "')", new UUID(1, 2), UUID.fromString(UUID_TEXT), UUID_TEXT),
                type("bytea", "('\\x005cff00'), ('')", new byte[] {9}, new byte[] {0, 0x5c, -1, 0}, new byte[0]),
                type("amount", "(2.50)", 7, new BigDecimal("2.5")),
                type("digest", "('\\x41ff')", new byte[] {9}, new byte[] {0x41, -1}));
    }

    private static Arguments type(String type, String values, Object absent, Object... keys) {
        return Arguments.of(type, values, absent, keys);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("types")
    void everyTypeIsFound(String type, String values, Object absent, Object[] keys) throws Exception {
        TestDatabase db = SqlServer.POSTGRESQL.newDatabase();
        db.execute(
                type.equals("citext") ? "CREATE EXTENSION citext" : "",
                "CREATE DOMAIN price AS numeric(8, 2); CREATE DOMAIN amount AS price; CREATE DOMAIN digest AS bytea",
                "ALTER DATABASE " + db.name() + " SET bytea_output = escape",
                "ALTER DATABASE " + db.name() + " SET client_encoding = LATIN1",
                "CREATE TABLE t (id serial PRIMARY KEY, k " + type + ")");
        findsInLogAndScan(db, values + ", (NULL)", absent, keys);
    }

    @ParameterizedTest
    @CsvSource({"LATIN1, José", "EUC_CN, 张三", "SQL_ASCII, José"})
    void everyEncodingIsFound(String encoding, String key) throws Exception {
        SqlInstance server = SqlServer.POSTGRESQL.shared();
        server.administration()
                .execute("CREATE DATABASE in_" + encoding + " TEMPLATE template0 ENCODING '" + encoding + "'");
        TestDatabase db = server.database("in_" + encoding.toLowerCase(Locale.ROOT));
        db.execute("CREATE TABLE t (id serial PRIMARY KEY, k text)");
        findsInLogAndScan(db, "('" + key + "')", "no", key);
    }

    private static void findsInLogAndScan(TestDatabase db, String values, Object absent, Object... keys)
            throws Exception {
        try (FollowingGuard guarded = new FollowingGuard(db, "k").awaitRejecting(absent)) {
            db.execute("INSERT INTO t (k) VALUES " + values);
            guarded.awaitRejecting(absent).assertFinds(keys);
            assertThat(guarded.guard.stats().rebuilds()).isEqualTo(1);

            guarded.table.rebuild();
            guarded.awaitRejecting(absent).assertFinds(keys);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"DEFAULT", "FULL"})
    void aGroupIsFoundWhenAnUpdateLeavesOutItsToastedPart(String identity) throws Exception {
        TestDatabase db = SqlServer.POSTGRESQL
                .newDatabase()
                .execute(
                        "CREATE TABLE t (id int PRIMARY KEY, tenant int, url text); ALTER TABLE t REPLICA IDENTITY "
                                + identity,
                        "INSERT INTO t SELECT 1, 1, string_agg(md5(n::text), '') FROM generate_series(1, 200) n");
        String url = db.text("SELECT url FROM t");
        try (GuardedTable table = GuardedTable.builder(db::connect, "t")
                .group("tenant", "url")
                .fpp(1e-6)
                .follow(logOf(db))
                .build()) {
            Guard<List<?>> group = table.group("tenant", "url");
            Callable<Boolean> rejecting = () -> {
                long before = group.stats().rejections();
                group.getUncached(List.of(3, url), key -> Optional.empty());
                return group.stats().rejections() > before;
            };
            await("the guard rejects", rejecting);
            db.execute("UPDATE t SET tenant = 2");
            assertThat(group.get(List.of(2, url), Optional::of)).isPresent();
            await("the guard rejects again", rejecting);
            assertThat(group.get(List.of(2, url), Optional::of)).isPresent();
            await(
                    "a rebuild only without old values",
                    () -> group.stats().rebuilds() == (identity.equals("FULL") ? 1 : 2));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"DEFAULT", "FULL"})
    void aCachedValueGoesWhenItsKeyIsChanged(String identity) throws Exception {
        TestDatabase db = SqlServer.POSTGRESQL
                .newDatabase()
                .execute(
                        "CREATE TABLE t (id int PRIMARY KEY, k text); ALTER TABLE t REPLICA IDENTITY " + identity,
                        "INSERT INTO t VALUES (1, 'old')");
        try (FollowingGuard guarded = new FollowingGuard(db, "k").awaitRejecting("no")) {
            GuardedReader<Object, Boolean> reader =
                    guarded.guard.reader("rows", ValueCache.inProcess(100, Duration.ofHours(1)));
            await(
                    "the value is cached",
                    () -> reader.get("old", guarded::load).isPresent()
                            && guarded.guard.stats().cacheHits() > 0);
            db.execute("UPDATE t SET k = 'new'");
            assertThat(reader.get("new", guarded::load)).isPresent();
            await("the value is gone", () -> reader.get("old", guarded::load).isEmpty());
        }
    }

    @Test
    void aCommitThatIsNotFlushedIsFound() throws Exception {
        TestDatabase db = SqlServer.POSTGRESQL.newDatabase().execute("CREATE TABLE t (k int PRIMARY KEY)");
        try (FollowingGuard guarded = new FollowingGuard(db, "k").awaitRejecting(0);
                Connection writer = db.connect()) {
            Postgres.run(writer, "SET synchronous_commit = off");
            for (int k = 1; k <= 200; k++) {
                Postgres.run(writer, "INSERT INTO t VALUES (" + k + ")");
                assertThat(guarded.guard.get(k, Optional::of)).isPresent();
            }
            guarded.awaitRejecting(0);
        }
    }
}
