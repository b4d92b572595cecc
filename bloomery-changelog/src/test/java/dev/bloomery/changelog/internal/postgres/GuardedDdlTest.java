package dev.bloomery.changelog.internal.postgres;

import static dev.bloomery.changelog.internal.postgres.Postgres.await;
import static dev.bloomery.changelog.internal.postgres.Postgres.logOf;
import static dev.bloomery.changelog.internal.postgres.Postgres.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Rows that appear without a row event are found at once, and the guard then recovers or says why it cannot. */
@ResourceLock("postgresql")
class GuardedDdlTest {
    private static final String PLAIN =
            "CREATE TABLE t (id int PRIMARY KEY, note text, k bigint); INSERT INTO t VALUES (1, '', 1)";
    private static final String PARTITIONED = """
            CREATE TABLE t (id int PRIMARY KEY, note text, k bigint) PARTITION BY RANGE (id);
            CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (100) PARTITION BY RANGE (id);
            CREATE TABLE lowest PARTITION OF low FOR VALUES FROM (0) TO (10)""";
    private static final String INSERT = "INSERT INTO t (id, k) VALUES (2, 42)";
    private static final String OTHER =
            "CREATE TABLE other (id int PRIMARY KEY, note text, k bigint); INSERT INTO other VALUES (20, '', 42);";

    /** Each change makes a row with k = 42. */
    static Stream<Arguments> changes() {
        return Stream.of(
                Arguments.of(
                        PARTITIONED, OTHER + "ALTER TABLE low ATTACH PARTITION other FOR VALUES FROM (20) TO (30)"),
                Arguments.of(PARTITIONED, OTHER + """
                        CREATE TABLE high (LIKE t INCLUDING ALL) PARTITION BY RANGE (id);
                        UPDATE other SET id = 120;
                        ALTER TABLE high ATTACH PARTITION other FOR VALUES FROM (120) TO (130);
                        UPDATE other SET note = 'not yet published';
                        ALTER TABLE t ATTACH PARTITION high FOR VALUES FROM (100) TO (200)"""),
                Arguments.of(PLAIN, OTHER + "ALTER TABLE other INHERIT t"),
                Arguments.of(PLAIN, OTHER + "ALTER TABLE t RENAME TO old; ALTER TABLE other RENAME TO t"),
                Arguments.of(PLAIN, "DROP TABLE t; " + PLAIN + "; " + INSERT),
                Arguments.of(PLAIN, "TRUNCATE t; " + INSERT),
                Arguments.of(PLAIN, "ALTER TABLE t ALTER k TYPE int USING k + 41"),
                Arguments.of(PLAIN, "ALTER TABLE t DROP k, ADD k bigint DEFAULT 42"),
                Arguments.of(PLAIN, "ALTER TABLE t DROP note; " + INSERT),
                Arguments.of(
                        PLAIN,
                        "ALTER PUBLICATION bloomery DROP TABLE t; " + INSERT
                                + "; ALTER PUBLICATION bloomery ADD TABLE t"),
                Arguments.of(PLAIN, "DROP PUBLICATION bloomery; " + INSERT),
                Arguments.of(
                        PLAIN,
                        "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE database = current_database(); "
                                + INSERT));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void theGuardRebuilds(String definition, String change) throws Exception {
        TestDatabase db = SqlServer.POSTGRESQL.newDatabase().execute(definition);
        try (FollowingGuard guarded = new FollowingGuard(db, "k").awaitRejecting(42)) {
            db.execute(change);
            guarded.assertFinds(42);

            guarded.awaitRejecting(43).assertFinds(42);
            db.execute("UPDATE t SET k = 43 WHERE k = 42");
            guarded.assertFinds(43);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ALTER PUBLICATION bloomery DROP TABLE t; ALTER TABLE t SET UNLOGGED | is unlogged | ALTER TABLE t SET LOGGED
            ALTER PUBLICATION bloomery SET (publish = 'delete') | leaves out some changes \
            | ALTER PUBLICATION bloomery SET (publish = 'insert, update, delete, truncate')
            CREATE TABLE child () INHERITS (t) | has no replica identity | ALTER TABLE child REPLICA IDENTITY FULL
            """)
    void theGuardSaysWhatToMend(String change, String words, String remedy) throws Exception {
        TestDatabase db = SqlServer.POSTGRESQL.newDatabase().execute(PLAIN);
        try (FollowingGuard guarded = new FollowingGuard(db, "k").awaitRejecting(42)) {
            db.execute(change, "UPDATE t SET k = 42");
            guarded.assertFinds(42);
            guarded.awaitProblem(words);
            assertThat(guarded.rejects(43)).isFalse();
            assertThatThrownBy(() -> new FollowingGuard(db, "k"))
                    .isInstanceOf(GuardException.class)
                    .hasMessageContaining(words);

            db.execute(remedy);
            guarded.awaitRejecting(43).assertFinds(42);
        }
    }

    /** The manual's table of DDL that fails on a published table, with its remedies. */
    @Test
    void thePublicationBreaksOnlyWhatTheManualSays() throws Exception {
        TestDatabase db = SqlServer.POSTGRESQL.newDatabase().execute(PLAIN);
        new FollowingGuard(db, "k").awaitRejecting(42).close();
        String writes = "UPDATE t SET k = k + 1; DELETE FROM t WHERE id = 2";

        // A column list would make these fail.
        db.execute("ALTER TABLE t REPLICA IDENTITY FULL", writes, "ALTER TABLE t ALTER k TYPE int, DROP note", writes);

        db.execute("ALTER TABLE t DROP CONSTRAINT t_pkey", writes, "ALTER TABLE t REPLICA IDENTITY DEFAULT");
        assertThatThrownBy(() -> db.execute(writes)).hasMessageContaining("replica identity");
        assertThatThrownBy(() -> db.execute("ALTER TABLE t SET UNLOGGED")).hasMessageContaining("publication");

        db.execute("DROP PUBLICATION bloomery", writes, "ALTER TABLE t SET UNLOGGED");
    }

    @Test
    void aRowFilterHidesNoRow() throws Exception {
        TestDatabase db = SqlServer.POSTGRESQL.newDatabase().execute(PLAIN);
        // Version 14 has no row filters. Its nearest thing is to publish no inserts.
        String filter = Postgres.version(db) >= 15 ? "SET TABLE t WHERE (id = 1)" : "SET (publish = 'update')";
        try (FollowingGuard guarded = new FollowingGuard(db, "k").awaitRejecting(42)) {
            db.execute("ALTER PUBLICATION bloomery " + filter, INSERT);
            guarded.assertFinds(42);
            guarded.awaitProblem("The publication bloomery");
        }
    }

    @Test
    void aTableThatJoinsLosesNoOpenTransactionAndDisturbsNoOtherTable() throws Exception {
        TestDatabase db = SqlServer.POSTGRESQL.newDatabase().execute(PLAIN, OTHER);
        try (GuardedTable first = GuardedTable.builder(db::connect, "other")
                .columns("k")
                .follow(logOf(db))
                .build()) {
            assertThat(first.awaitLive(Duration.ofSeconds(90))).isTrue();
            try (Connection early = open(db, INSERT);
                    FollowingGuard joining = new FollowingGuard(db, "k")) {
                await(
                        "t is published",
                        () -> db.text("SELECT 1 FROM pg_publication_tables WHERE tablename = 't'") != null);
                assertThat(joining.rejects(7)).isFalse();
                Postgres.run(early, "INSERT INTO t (id, k) VALUES (3, 43)");
                early.commit();

                joining.awaitRejecting(7).assertFinds(42, 43);
                db.execute("INSERT INTO t (id, k) VALUES (4, 44)");
                joining.assertFinds(44);
                assertThat(Postgres.slots(db)).isEqualTo(1);
                assertThat(first.column("k").stats().rebuilds()).isEqualTo(1);
            }
        }
        await("the slot is gone", () -> Postgres.slots(db) == 0);
    }
}
