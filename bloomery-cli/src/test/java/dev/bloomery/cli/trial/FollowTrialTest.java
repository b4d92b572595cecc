package dev.bloomery.cli.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.changelog.ChangeLog;
import dev.bloomery.cli.Main;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.testkit.ChildJvm;
import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FollowTrialTest {
    private static final String SLOTS = "SELECT count(*) FROM pg_replication_slots WHERE database = current_database()";
    private static final String PUBLICATIONS = "SELECT string_agg(pubname, ' ') FROM pg_publication";

    private static TestDatabase users(SqlServer server) throws SQLException {
        return server.newDatabase()
                .execute(
                        "CREATE TABLE users (id integer PRIMARY KEY, name varchar(20), score float)",
                        "INSERT INTO users VALUES (7, 'José', 0.5), (8, NULL, NULL)");
    }

    private static TestDatabase newRole(TestDatabase database, String attributes) throws SQLException {
        String role = "role_" + UUID.randomUUID().toString().replace("-", "");
        database.execute(
                "CREATE ROLE " + role + " LOGIN PASSWORD 'hush' " + attributes, "GRANT SELECT ON users TO " + role);
        return database.as(role, "hush");
    }

    private static String[] arguments(TestDatabase database, String... more) {
        Stream<String> table =
                Stream.of("--jdbc", database.url(), "--user", database.user(), "--table", "users", "--follow");
        return Stream.concat(table, Stream.of(more)).toArray(String[]::new);
    }

    private static TrialRun trial(TestDatabase database, String... more) {
        return TrialRun.with(Map.of("BLOOMERY_DB_PASSWORD", database.password()), "7\n8\n9\n10\n", (Object[])
                arguments(database, more));
    }

    @ParameterizedTest
    @EnumSource
    void itRunsOnAFollowingGuardAndLeavesNothing(SqlServer server) throws Exception {
        TestDatabase database = users(server);
        TrialRun run = trial(database, "--lookups", "-", "--json");

        assertThat(run.each("column")).containsExactly("id", "name");
        assertThat(run.json().get("following").getAsBoolean()).isTrue();
        assertThat(run.counts("found")).containsExactly(2L, 0L);
        assertThat(run.counts("rejections")).allMatch(count -> count > 0);
        assertThat(run.notes()).anyMatch(note -> note.contains("score"));
        assertThat(database.text("SELECT count(*) FROM information_schema.tables WHERE table_schema IN ('public', '"
                        + database.name() + "')"))
                .isEqualTo("1");
        if (server == SqlServer.POSTGRESQL) {
            assertThat(database.text(PUBLICATIONS)).isNull();
            await(() -> "0".equals(database.text(SLOTS)));
        }
    }

    @Test
    void aSharedGuardLeavesNoSwitchTableAndOnlyKeysThatExpire() throws Exception {
        TestDatabase database = users(SqlServer.POSTGRESQL);
        try (RedisServer redis = RedisServer.start()) {
            TrialRun run = trial(database, "--lookups", "-", "--json", "--redis", redis.uri());

            assertThat(run.counts("found")).containsExactly(2L, 0L);
            assertThat(run.counts("rejections")).containsExactly(2L, 4L);
            assertThat(redis.call("KEYS", "*").lines())
                    .noneMatch(key -> redis.call("TTL", key).strip().equals("-1"));
        }
        assertThat(database.text("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"))
                .isEqualTo("1");
        assertThat(database.text(PUBLICATIONS)).isNull();
    }

    @Test
    void aColumnThatIsNotInTheLogIsLeftOutUnlessItWasNamed() throws SQLException {
        TestDatabase database = users(SqlServer.POSTGRESQL);
        boolean virtual = Integer.parseInt(database.text("SHOW server_version_num")) >= 180_000;
        database.execute(
                "ALTER TABLE users ADD twice int GENERATED ALWAYS AS (2 * id) " + (virtual ? "VIRTUAL" : "STORED"));

        TrialRun run = trial(database, "--lookups", "-", "--json");
        assertThat(run.each("column")).containsExactly("id", "name");
        assertThat(run.notes()).anyMatch(note -> note.contains("is generated"));
        assertThat(trial(database, "--column", "twice").err()).contains("is generated", "the point above");
    }

    @Test
    void allThatMustChangeIsListed() throws SQLException {
        TestDatabase database = users(SqlServer.POSTGRESQL).execute("ALTER TABLE users DROP CONSTRAINT users_pkey");
        TrialRun run = trial(newRole(database, ""));

        assertThat(run.code()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err())
                .hasLineCount(4)
                .contains(
                        "may not replicate",
                        "no replica identity",
                        "CREATE PUBLICATION bloomery;",
                        "the 3 points above")
                .doesNotContain("hush");
        assertThat(database.text(PUBLICATIONS)).isNull();
    }

    @Test
    void missingGrantsAreListedOnMariaDb() throws SQLException {
        TestDatabase database = users(SqlServer.MARIADB)
                .execute(
                        "CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'hush'",
                        "GRANT SELECT ON users TO reader@'127.0.0.1'");
        TrialRun run = trial(database.as("reader", "hush"));

        assertThat(run.code()).isEqualTo(2);
        assertThat(run.err()).contains("GRANT", "REPLICATION", "cannot be followed");
    }

    @Test
    void anAdministratorsPublicationIsUsedAsItIs() throws SQLException {
        TestDatabase database = users(SqlServer.POSTGRESQL).execute("CREATE PUBLICATION bloomery FOR TABLE users");
        TrialRun run = trial(newRole(database, "REPLICATION"), "--lookups", "-");

        assertThat(run.err()).isEmpty();
        assertThat(run.out()).contains("waits for a barrier", "Wrong answers: 0");
        assertThat(database.text(PUBLICATIONS)).isEqualTo("bloomery");
    }

    @Test
    void aServiceOnTheSameDatabaseIsNotDisturbed() throws Exception {
        TestDatabase database = users(SqlServer.POSTGRESQL).execute("CREATE TABLE orders (id int PRIMARY KEY)");
        try (GuardedTable service = GuardedTable.builder(database::connect, "orders")
                .columns("id")
                .follow(ChangeLog.of(database.url(), database.user(), database.password()))
                .build()) {
            assertThat(service.awaitLive(Duration.ofSeconds(90))).isTrue();

            assertThat(trial(database, "--lookups", "-", "--json").counts("found"))
                    .startsWith(2L);

            await(() -> service.column("id").getUncached(1, Optional::of).isEmpty());
            assertThat(service.column("id").stats().rebuilds()).isEqualTo(1);
            assertThat(database.text("SELECT string_agg(tablename, ' ') FROM pg_publication_tables"))
                    .isEqualTo("orders");
        }
    }

    @Test
    void anInterruptedTrialLeavesNothingAndRemovesWhatAKilledOneLeft() throws Exception {
        TestDatabase database = users(SqlServer.POSTGRESQL).execute("CREATE PUBLICATION bloomery_trial_0");
        String[] words = Stream.concat(Stream.of("trial"), Stream.of(arguments(database, "--seconds", "600")))
                .toArray(String[]::new);
        ProcessBuilder command = new ProcessBuilder(ChildJvm.command(List.of(), Main.class, words))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment().put("BLOOMERY_DB_PASSWORD", database.password());
        Process process = command.start();
        try {
            await(() -> "1".equals(database.text(SLOTS)));
            assertThat(database.text(PUBLICATIONS)).matches("bloomery_trial_[1-9]\\d*");
            process.destroy(); // The JVM treats this as it does Ctrl-C.
            assertThat(process.waitFor(90, TimeUnit.SECONDS)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(process.exitValue()).isEqualTo(143);
        assertThat(database.text(PUBLICATIONS)).isNull();
        await(() -> "0".equals(database.text(SLOTS)));
    }

    @Test
    void itNeedsAServer(@TempDir Path folder) throws SQLException {
        TestDatabase file = TestDatabase.sqlite(folder.resolve("shop.db")).execute("CREATE TABLE users (id integer)");

        assertThat(TrialRun.of("--follow").error()).contains("--follow needs --jdbc");
        assertThat(trial(file).error()).contains("SQLite has no change log");
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
        while (!condition.call()) {
            assertThat(System.nanoTime() - deadline)
                    .as("time past the deadline")
                    .isNegative();
            Thread.sleep(10);
        }
    }
}
