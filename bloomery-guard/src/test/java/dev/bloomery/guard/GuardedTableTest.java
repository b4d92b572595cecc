package dev.bloomery.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GuardedTableTest {
    @TempDir
    Path folder;

    private TestDatabase users(Databases engine) throws Exception {
        return engine.create(folder)
                .execute(
                        "CREATE TABLE users (id int, code int)",
                        "INSERT INTO users VALUES (1, 10), (2, NULL), (3, 30)");
    }

    private static boolean letsThrough(GuardedTable table, String column, Object key) {
        return table.column(column).get(key, asked -> Optional.of(true)).isPresent();
    }

    @ParameterizedTest
    @EnumSource
    void oneScanFillsAFilterForEachColumn(Databases engine) throws Exception {
        GuardedTable table =
                Databases.guard(users(engine), "users", "id", "CODE").build();
        assertThat(letsThrough(table, "id", 10)).isTrue();
        table.rebuild();

        assertThat(letsThrough(table, "id", 2)).isTrue();
        assertThat(letsThrough(table, "id", 10)).isFalse();
        assertThat(letsThrough(table, "CODE", 10)).isTrue();
        assertThat(letsThrough(table, "CODE", 0)).isFalse();
        assertThat(letsThrough(table, "CODE", null)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionThatSpansARebuildIsFoundAfterIt(Databases engine) throws Exception {
        TestDatabase database = users(engine);
        GuardedTable table = Databases.guard(database, "users", "id", "code").build();
        try (Connection connection = database.connect()) {
            connection.setAutoCommit(false);
            table.write(Map.of("id", 4, "code", 40L), () -> {
                connection.createStatement().execute("INSERT INTO users VALUES (4, 40)");
                table.rebuild();
                connection.commit();
            });
        }

        assertThat(letsThrough(table, "id", 4L)).isTrue();
        assertThat(letsThrough(table, "code", 40)).isTrue();
        assertThat(letsThrough(table, "code", 41)).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aGroupMatchesAllItsColumnsAtOnce(Databases engine) throws Exception {
        TestDatabase database = users(engine);
        try (GuardedTable table =
                Databases.guard(database, "users", "id").group("id", "code").build()) {
            table.rebuild();
            table.write(Map.of("id", 4, "code", 40), () -> database.execute("INSERT INTO users VALUES (4, 40)"));
            Guard<List<?>> pairs = table.group("id", "code");

            assertThat(List.of(List.of(1L, "10"), List.of(4, 40), Arrays.asList(2, null)))
                    .allMatch(key -> pairs.get(key, Optional::of).isPresent());
            assertThat(List.of(List.of(1, 30), List.of(10, 1), List.of(11, 0)))
                    .noneMatch(key -> pairs.get(key, Optional::of).isPresent());
            assertThatThrownBy(() -> pairs.get(List.of(1), Optional::of)).hasMessageContaining("List of 2");
            assertThatThrownBy(() -> table.column("id").write(5, () -> {})).hasMessageContaining("[id+code]");
            assertThat(table.stats()).containsOnlyKeys("id", "id+code");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionFindsItsOwnRowAndCommitsOrRollsBackWithIt(Databases engine) throws Exception {
        TestDatabase database = users(engine);
        try (GuardedTable table = Databases.guard(database, "users", "id").build()) {
            table.rebuild();
            assertThat(table.<Boolean>inTransaction((connection, write) -> {
                        connection.createStatement().execute("INSERT INTO users VALUES (4, 40)");
                        write.put(table, Map.of("id", 4));
                        return letsThrough(table, "id", 4);
                    }))
                    .isTrue();
            assertThatThrownBy(() -> table.inTransaction((connection, write) -> {
                        connection.createStatement().execute("INSERT INTO users VALUES (5, 50)");
                        return write.put(table, Map.of("id", new Object()));
                    }))
                    .isInstanceOf(IllegalArgumentException.class);

            assertThat(letsThrough(table, "id", 4)).isTrue();
            table.rebuild();
            assertThat(letsThrough(table, "id", 4)).isTrue();
            assertThat(letsThrough(table, "id", 5)).isFalse();
        }
    }

    @Test
    void anUpdateClearsWhatWasCachedUnderTheOldKeyAndTheNew() throws Exception {
        try (GuardedTable table =
                Databases.guard(users(Databases.SQLITE), "users", "id", "code").build()) {
            table.rebuild();
            GuardedReader<Object, String> byCode =
                    table.column("code").reader("user", ValueCache.inProcess(100, Duration.ofHours(1)));
            byCode.get(10, code -> Optional.of("old"));
            byCode.get(30, code -> Optional.empty());
            table.update(Map.of("id", 1, "code", 10), Map.of("id", 1, "code", 30L), () -> {});

            assertThat(byCode.get(10, code -> Optional.empty())).isEmpty();
            assertThat(byCode.get(30, code -> Optional.of("new"))).contains("new");
        }
    }

    @Test
    void aRowThatTheFiltersCannotTakeIsNotCommitted() throws Exception {
        GuardedTable table = Databases.guard(users(Databases.POSTGRESQL), "users", "id", "code")
                .build();
        Commit<RuntimeException> never = () -> {
            throw new AssertionError("committed");
        };

        assertThatThrownBy(() -> table.write(Map.of("id", 4), never)).hasMessageContaining("\"code\"");
        assertThatThrownBy(() -> table.write(Map.of("id", 4.6, "code", 1), never))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("\"id\"", "4.6");
    }

    @ParameterizedTest
    @EnumSource
    void namesAreQuoted(Databases engine) throws Exception {
        String name = "a \"b\" `c`; 'd'?";
        String quoted = engine == Databases.MARIADB || engine == Databases.MYSQL
                ? "`a \"b\" ``c``; 'd'?`"
                : "\"a \"\"b\"\" `c`; 'd'?\"";
        TestDatabase database = engine.create(folder)
                .execute("CREATE TABLE " + quoted + " (" + quoted + " int)", "INSERT INTO " + quoted + " VALUES (1)");
        GuardedTable table = Databases.guard(database, name, name).build();
        table.rebuild();

        assertThat(letsThrough(table, name, 1)).isTrue();
        assertThat(letsThrough(table, name, 2)).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aMissingColumnIsAnErrorAtStartUpAndAtAScan(Databases engine) throws Exception {
        TestDatabase database = users(engine);
        assertThatThrownBy(Databases.guard(database, "users", "mail")::build)
                .hasMessageContainingAll("\"mail\"", "id, code");

        GuardedTable table = Databases.guard(database, "users", "code").build();
        database.execute("ALTER TABLE users RENAME COLUMN code TO other");
        assertThatThrownBy(table::rebuild).isInstanceOf(GuardException.class);
        assertThat(letsThrough(table, "code", 10)).isTrue();
    }

    @Test
    void aScanThatFailsHalfWayLeavesEveryColumnPassingThrough() throws SQLException {
        TestDatabase database = SqlServer.POSTGRESQL
                .newDatabase()
                .execute(
                        "CREATE SCHEMA other",
                        "CREATE VIEW other.v AS SELECT n, 1 / (n - 9000) AS m FROM generate_series(1, 10000) n");
        GuardedTable table =
                Databases.guard(database, "v", "n", "m").schema("other").build();

        assertThatThrownBy(table::rebuild).hasMessageContaining("division by zero");
        assertThat(letsThrough(table, "n", 9999)).isTrue();
        assertThat(table.column("m").stats().state()).isEqualTo(GuardStats.State.LOADING);
    }

    @Test
    void aLargeTableThatHasGrownSinceItWasAnalysedGetsRoomForAllItsRows() throws SQLException {
        TestDatabase database = SqlServer.POSTGRESQL
                .newDatabase()
                .execute(
                        "CREATE UNLOGGED TABLE t (id int) WITH (autovacuum_enabled = off)",
                        "INSERT INTO t SELECT generate_series(1, 100000)",
                        "ANALYZE t",
                        "INSERT INTO t SELECT generate_series(100001, 1100000)");
        try (GuardedTable table = Databases.guard(database, "t", "id").fpp(0.01).build()) {
            table.rebuild();

            // A quarter more than 1.1 M keys, at 10.1 bits each.
            assertThat(table.column("id").stats().filterBytes()).isBetween(1_700_000L, 1_800_000L);
            assertThat(letsThrough(table, "id", 1_100_000)).isTrue();
        }
    }

    @Test
    void rowsHiddenByAPolicyFailTheScan() throws Exception {
        TestDatabase owner = users(Databases.POSTGRESQL)
                .execute(
                        "CREATE ROLE tenant LOGIN PASSWORD 'tenant'",
                        "GRANT SELECT ON users TO tenant",
                        "ALTER TABLE users ENABLE ROW LEVEL SECURITY",
                        "CREATE POLICY few ON users USING (id = 1)");
        TestDatabase tenant = new TestDatabase(owner.url(), "tenant", "tenant");

        assertThatThrownBy(Databases.guard(tenant, "users", "id").build()::rebuild)
                .hasMessageContaining("row-level security");
    }
}
