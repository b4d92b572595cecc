package dev.bloomery.changelog.internal.postgres;

import static dev.bloomery.changelog.internal.postgres.Postgres.await;
import static dev.bloomery.changelog.internal.postgres.Postgres.logOf;
import static dev.bloomery.changelog.internal.postgres.Postgres.obstacles;
import static dev.bloomery.changelog.internal.postgres.Postgres.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.changelog.internal.Login;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.testkit.SqlInstance;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The follower must never harm the server, whatever state that is in. */
class HarmTest {
    private static SqlInstance server;
    private TestDatabase db;

    @BeforeAll
    static void start() throws Exception {
        server = SqlServer.POSTGRESQL.startPrivate("--max_prepared_transactions=2", "--autovacuum=off");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void create() throws SQLException {
        db = server.newDatabase().execute(Postgres.USERS);
    }

    @AfterEach
    void reset() throws Exception {
        Postgres.set(db, "synchronous_standby_names", "");
        Postgres.set(db, "max_wal_size", "1GB");
    }

    /** Keeps the log moving until the follower has answered the server twice. */
    private void awaitReplies(Follower follower) throws Exception {
        for (int i = 0; i < 2; i++) {
            String last = db.text("SELECT reply_time FROM pg_stat_replication WHERE pid IN"
                    + " (SELECT active_pid FROM pg_replication_slots WHERE database = current_database())");
            await("the follower replies", () -> {
                db.execute("SET synchronous_commit = local", "SELECT pg_logical_emit_message(true, 'test', '')");
                follower.catchUp();
                return db.text("SELECT 1 FROM pg_stat_replication WHERE reply_time > '"
                                + (last == null ? "epoch" : last) + "'")
                        != null;
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "ANY 1 (real, \"Bloomery-Changelog\")"})
    void itRefusesToCountAsASynchronousStandby(String names) throws Exception {
        Postgres.set(db, "synchronous_standby_names", names);
        assertThat(obstacles(db, "users", "id"))
                .singleElement()
                .asString()
                .contains("synchronous_standby_names", names);
        assertThatThrownBy(() -> new Follower(db)).hasMessageContaining("synchronous standby");
        assertThat(Postgres.slots(db)).isZero();
    }

    @Test
    void itReleasesNoCommitWhenTheSettingChangesUnderIt() throws Exception {
        Postgres.set(db, "synchronous_standby_names", "missing");
        try (Follower follower = new Follower(db)) {
            Follower.Rows rows = follower.subscribe("users", "id");
            Future<?> commit = Postgres.commitThatWaitsForAStandby(db, "INSERT INTO users VALUES (1)");
            follower.catchUp();
            follower.stream.check();

            // The row is logged, and not yet visible.
            assertThat(rows.seen).hasSize(1);
            assertThat(follower.stream.ended()).rejects(rows.transactions.get(0));
            assertThat(follower.subscribe("users", "id").subscription.isReady()).isFalse();

            Postgres.set(db, "synchronous_standby_names", "*");
            awaitReplies(follower);
            assertThat(Postgres.aCommitWaits(db)).isTrue();
            assertThat(db.text("SELECT sync_state FROM pg_stat_replication")).isEqualTo("async");

            assertThatThrownBy(follower.stream::check).hasMessageContaining("synchronous standby");
            assertThatThrownBy(() -> follower.running.get(90, TimeUnit.SECONDS))
                    .hasMessageContaining("synchronous standby");
            await("the slot is gone", () -> Postgres.slots(db) == 0);

            Postgres.set(db, "synchronous_standby_names", "");
            commit.get(90, TimeUnit.SECONDS);
            assertThat(follower.stream.ended()).accepts(rows.transactions.get(0));
        }
    }

    @Test
    void theSlotMovesOnEvenIfSomeTransactionIsAlwaysOpen() throws Exception {
        try (Follower follower = new Follower(db);
                Connection first = open(db);
                Connection second = open(db)) {
            db.execute("INSERT INTO users VALUES (1)");
            String written = db.text("SELECT pg_current_wal_lsn()");
            await("the slot has moved", () -> {
                for (Connection writer : List.of(first, second)) {
                    writer.commit();
                    Postgres.run(writer, "SELECT pg_current_xact_id()");
                }
                db.execute("CHECKPOINT");
                follower.catchUp();
                return "t"
                        .equals(db.text("SELECT restart_lsn >= '" + written
                                + "' FROM pg_replication_slots WHERE database = current_database()"));
            });
        }
    }

    @Test
    void aSlotThatHoldsTooMuchIsGivenUp() throws Exception {
        Postgres.set(db, "max_wal_size", "32MB");
        try (Follower follower = new Follower(db);
                Connection forgotten = open(db, "INSERT INTO users VALUES (1)")) {
            follower.stream.check();
            for (int segment = 0; segment < 9; segment++) {
                db.execute("SELECT pg_logical_emit_message(true, 'test', '')", "SELECT pg_switch_wal()");
            }
            assertThatThrownBy(follower.stream::check).hasMessageContainingAll("MB of WAL", "max_wal_size");
            await("the slot is gone", () -> Postgres.slots(db) == 0);
        }
    }

    @Test
    void aWaitingAlterPublicationHoldsUpNoWriter() throws Exception {
        try (Follower follower = new Follower(db);
                Connection vacuum = open(db, "LOCK users IN SHARE UPDATE EXCLUSIVE MODE")) {
            Future<?> joining = Postgres.inBackground(() -> follower.subscribe("users", "id"));
            await("it waits", () -> joining.isDone() || db.text("SELECT 1 FROM pg_locks WHERE NOT granted") != null);
            db.execute("SET lock_timeout = 1", "INSERT INTO users VALUES (1)", "DELETE FROM users");
            assertThatThrownBy(() -> joining.get(90, TimeUnit.SECONDS))
                    .hasMessageContainingAll("ALTER PUBLICATION", "lock timeout");

            vacuum.rollback();
            assertThat(follower.vouchesFor(follower.subscribe("users", "id"))).isTrue();
        }
    }

    @Test
    void aPreparedTransactionIsWaitedForAndComesAtItsCommit() throws Exception {
        try (Follower follower = new Follower(db)) {
            db.execute("BEGIN", "INSERT INTO users VALUES (1)", "PREPARE TRANSACTION 'early'");
            Follower.Rows rows = follower.subscribe("users", "id");
            db.execute("BEGIN", "INSERT INTO users VALUES (2)", "PREPARE TRANSACTION 'late'");
            follower.catchUp();
            assertThat(rows.subscription.isReady()).isFalse();
            assertThat(rows.seen).isEmpty();

            db.execute("COMMIT PREPARED 'early'");
            assertThat(rows.subscription.isReady()).isTrue();
            db.execute("COMMIT PREPARED 'late'");
            follower.catchUp();
            assertThat(rows.seen).endsWith("null -> [2]");
        }
    }

    @Test
    void theWaitForASlotEndsAndNamesItsCause() throws Exception {
        Connector connector = new Connector(new Login(db.url(), db.user(), db.password()));
        try (Session session = connector.session();
                Connection forgotten = open(db, "INSERT INTO users VALUES (1)")) {
            assertThatThrownBy(() -> new Slot(connector, Instance.of(session), 1))
                    .hasMessageContainingAll("open write transactions", "pg_stat_activity");
            await("the slot is gone", () -> Postgres.slots(db) == 0);
        }
    }

    /** Both wait for the server's time-out, so they do it side by side. */
    @Test
    void theServerDropsTheSlotOfAHungProcessButNotOfAnIdleOne() throws Exception {
        Connector connector = new Connector(new Login(db.url(), db.user(), db.password()));
        try (Follower idle = new Follower(db);
                Connection neverStreams = connector.replication(10);
                LogStream neverReads = logOf(db).database().openStream()) {
            Postgres.run(neverStreams, "SELECT pg_create_logical_replication_slot('hung', 'pgoutput', true)");
            assertThat(Postgres.slots(db)).isEqualTo(3);

            await("two slots are gone", () -> {
                Thread.sleep(200);
                return Postgres.slots(db) == 1;
            });
            assertThatThrownBy(neverReads::check).hasMessageContaining("has dropped the replication slot");
            idle.stream.check();
            idle.catchUp();
        }
    }
}
