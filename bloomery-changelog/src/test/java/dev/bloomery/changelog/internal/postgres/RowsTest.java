package dev.bloomery.changelog.internal.postgres;

import static dev.bloomery.changelog.internal.postgres.Postgres.await;
import static dev.bloomery.changelog.internal.postgres.Postgres.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What the stream reports, and when. */
@ResourceLock("postgresql")
class RowsTest {
    private static final String TOASTED = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 200) n)";

    private TestDatabase db;
    private Follower follower;

    @BeforeEach
    void follow() throws SQLException {
        db = SqlServer.POSTGRESQL.newDatabase().execute(Postgres.USERS);
        follower = new Follower(db);
    }

    @AfterEach
    void stop() throws Exception {
        follower.close();
        await("the slot is gone", () -> Postgres.slots(db) == 0);
    }

    @Test
    void oldValuesAreKnownOnlyForTheReplicaIdentity() throws Exception {
        Follower.Rows rows = follower.subscribe("users", "email", "id");
        db.execute(
                "INSERT INTO users VALUES (1, 'x', 'a'), (-2, NULL, NULL)",
                "UPDATE users SET email = 'b' WHERE id = 1",
                "UPDATE users SET id = 3 WHERE id = 1",
                "DELETE FROM users WHERE id = 3",
                "ALTER TABLE users REPLICA IDENTITY FULL",
                "UPDATE users SET email = 'c'",
                "DELETE FROM users");
        follower.catchUp();

        assertThat(rows.seen)
                .containsExactly(
                        "null -> [a, 1]",
                        "null -> [null, -2]",
                        "[UNKNOWN, 1] -> [b, 1]",
                        "[UNKNOWN, 1] -> [b, 3]",
                        "[UNKNOWN, 3] -> null",
                        "[null, -2] -> [c, -2]",
                        "[c, -2] -> null");
    }

    @Test
    void anUntouchedToastValueIsUnchangedOrTakenFromTheOldRow() throws Exception {
        db.execute("INSERT INTO users VALUES (1, 'x', " + TOASTED + ")");
        String email = db.text("SELECT email FROM users");
        Follower.Rows rows = follower.subscribe("users", "id", "email");
        db.execute("UPDATE users SET id = 2", "ALTER TABLE users REPLICA IDENTITY FULL", "UPDATE users SET id = 3");
        follower.catchUp();

        assertThat(rows.seen)
                .containsExactly("[1, UNKNOWN] -> [2, UNCHANGED]", "[2, " + email + "] -> [3, " + email + "]");
    }

    @Test
    void subtransactionsComeUnderTheirTransactionUnlessRolledBack() throws Exception {
        Follower.Rows rows = follower.subscribe("users", "id");
        db.execute("""
                DO $$ BEGIN FOR n IN 1..200 LOOP
                    BEGIN INSERT INTO users VALUES (n); PERFORM 1 / (n % 2); EXCEPTION WHEN division_by_zero THEN END;
                END LOOP; END $$""");
        follower.catchUp();

        assertThat(rows.seen).hasSize(100).startsWith("null -> [1]", "null -> [3]");
        assertThat(rows.transactions).allSatisfy(handle -> assertThat(handle).isSameAs(rows.transactions.get(0)));
        assertThat(follower.stream.ended()).accepts(rows.transactions.get(0));
    }

    @Test
    void aBarrierCoversCommitsThatAreNotFlushed() throws Exception {
        Follower.Rows rows = follower.subscribe("users", "id");
        try (Connection writer = db.connect()) {
            Postgres.run(writer, "SET synchronous_commit = off");
            for (int id = 1; id <= 100; id++) {
                Postgres.run(writer, "INSERT INTO users VALUES (" + id + ")");
                follower.catchUp();
                assertThat(rows.seen).hasSize(id);
            }
        }
    }

    @Test
    void aBarrierIsReachedWhenTheLogEndsAtTheEndOfAPage() throws Exception {
        String offset = "(pg_current_wal_insert_lsn() - '0/0') % 8192";
        await("the log ends at the end of a page", () -> {
            db.execute(
                    "DO $$ BEGIN FOR n IN 1..100000 LOOP PERFORM pg_logical_emit_message(false, 'test', repeat('x', n % 50));"
                            + " EXIT WHEN " + offset + " = 24; END LOOP; END $$");
            return follower.barrier.end(List.of()).position() % 8192 == 0;
        });
        follower.catchUp();
    }

    @Test
    void aTableIsNotReadyWhileAnEarlierTransactionIsOpen() throws Exception {
        try (Connection early = open(db, "INSERT INTO users VALUES (1)")) {
            Follower.Rows rows = follower.subscribe("users", "id");
            assertThat(rows.subscription.isReady()).isFalse();
            db.execute("INSERT INTO users VALUES (2)");
            assertThat(rows.subscription.isReady()).isFalse();

            Postgres.run(early, "INSERT INTO users VALUES (3)");
            early.commit();
            await("the table is ready", rows.subscription::isReady);
            db.execute("INSERT INTO users VALUES (4)");
            follower.catchUp();
            assertThat(rows.seen).contains("null -> [2]", "null -> [4]");
        }
    }

    /** Its id lies beyond every snapshot's xmax, so the snapshot does not list it. */
    @Test
    void theNewestTransactionIsWaitedForToo() throws Exception {
        follower.subscribe("users", "id");
        try (Connection early = open(db, "INSERT INTO users VALUES (1)")) {
            Follower.Rows rows = follower.subscribe("users", "id");
            assertThat(rows.subscription.isReady()).isFalse();
            early.rollback();
            await("the table is ready", rows.subscription::isReady);
        }
    }

    @Test
    void partitionsAreFollowedAtAnyDepthAndInAnyOrderOfColumns() throws Exception {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, email text) PARTITION BY RANGE (id)",
                "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (100) PARTITION BY RANGE (id)",
                "CREATE TABLE lowest PARTITION OF low FOR VALUES FROM (0) TO (10)",
                "CREATE TABLE high (email text, id int NOT NULL)",
                "ALTER TABLE t ATTACH PARTITION high DEFAULT");
        follower.close(); // Version 14 needs a stream that is newer than the partitions.
        follower = new Follower(db);
        Follower.Rows high = follower.subscribe("high", "id");
        Follower.Rows all = follower.subscribe("t", "id", "email");
        db.execute("INSERT INTO lowest VALUES (1, 'a')", "UPDATE t SET id = 500");
        follower.catchUp();

        assertThat(all.seen).containsExactly("null -> [1, a]", "[1, UNKNOWN] -> null", "null -> [500, a]");
        assertThat(high.seen).containsExactly("null -> [500]");

        db.execute("TRUNCATE lowest");
        follower.catchUp();
        assertThat(all.lost).isEqualTo("the table was truncated");
        assertThat(follower.vouchesFor(high)).isTrue();
    }

    @Test
    void columnsAreFoundByName() throws Exception {
        Follower.Rows rows = follower.subscribe("users", "email");
        db.execute(
                "INSERT INTO users VALUES (1, 'x', 'a')",
                "ALTER TABLE users DROP note",
                "INSERT INTO users VALUES (2, 'b')",
                "ALTER TABLE users RENAME email TO mail",
                "INSERT INTO users VALUES (3, 'c')");
        follower.catchUp();

        assertThat(rows.seen).containsExactly("null -> [a]", "null -> [b]");
        assertThat(rows.lost).contains("\"email\" is no longer in the log");
    }

    @Test
    void namesStayText() throws Exception {
        db.execute("CREATE TABLE \"a\"\"; ?'{x} 表\" (\"b\"\"\\,}\" int PRIMARY KEY)");
        Follower.Rows rows = follower.subscribe("a\"; ?'{x} 表", "b\"\\,}");
        db.execute("INSERT INTO \"a\"\"; ?'{x} 表\" VALUES (7)");
        follower.catchUp();

        assertThat(rows.seen).containsExactly("null -> [7]");
        assertThat(follower.vouchesFor(rows)).isTrue();
    }

    @Test
    void aClosedSubscriptionGetsNothingAndLeavesTheOthers() throws Exception {
        Follower.Rows closed = follower.subscribe("users", "id");
        Follower.Rows open = follower.subscribe("users", "id");
        closed.subscription.close();
        db.execute("INSERT INTO users VALUES (1)");
        follower.catchUp();

        assertThat(closed.seen).isEmpty();
        assertThat(open.seen).hasSize(1);
    }

    @Test
    void aListenersFailureEndsTheStreamBeforeTheCommitsPosition() throws Exception {
        follower.stream.subscribe(Postgres.table("users", "id"), new RowListener() {
            @Override
            public void row(Object transaction, Object[] before, Object[] after) {
                throw new IllegalStateException("the filter is full");
            }

            @Override
            public void lost(String reason) {}
        });
        long inside;
        try (Connection writer = open(db, "INSERT INTO users VALUES (1)")) {
            inside = follower.barrier.end(List.of()).position();
            writer.commit();
        }

        assertThatThrownBy(() -> follower.running.get(90, TimeUnit.SECONDS)).hasMessageContaining("the filter is full");
        assertThat(follower.applied.get()).isLessThanOrEqualTo(inside);
        await("the slot is given up", () -> Postgres.slots(db) == 0);
    }

    @Test
    void closingEndsTheRunWithoutAFailure() throws Exception {
        follower.catchUp();
        follower.stream.close();
        assertThat(follower.running.get(90, TimeUnit.SECONDS)).isNull();
    }
}
