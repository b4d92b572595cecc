package dev.bloomery.changelog.internal.postgres;

import static dev.bloomery.changelog.internal.postgres.Postgres.await;
import static dev.bloomery.changelog.internal.postgres.Postgres.logOf;
import static dev.bloomery.changelog.internal.postgres.Postgres.obstacles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.changelog.MovingAddress;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import dev.bloomery.testkit.SqlInstance;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A guard through restarts, synchronous standbys and a failover. */
@ResourceLock("postgresql")
class GuardedServerTest {
    private static SqlInstance server;
    private TestDatabase db;

    @BeforeAll
    static void start() throws Exception {
        server = SqlServer.POSTGRESQL.startPrivate();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void create() throws SQLException {
        db = server.newDatabase().execute("CREATE TABLE t (k int PRIMARY KEY)");
    }

    @Test
    void aCrashIsSurvived() throws Exception {
        try (FollowingGuard guarded = new FollowingGuard(db, "k").awaitRejecting(1)) {
            server.kill();
            server.start();
            db.execute("INSERT INTO t VALUES (1)");
            guarded.assertFinds(1);
            guarded.awaitRejecting(2).assertFinds(1);
        }
    }

    @Test
    void lookupsPassThroughWhileTheWalSenderHangs() throws Exception {
        try (FollowingGuard guarded = new FollowingGuard(db, "k").awaitRejecting(1)) {
            String sender = db.text("SELECT active_pid FROM pg_replication_slots WHERE database = current_database()");
            Postgres.runAsOwner(server.folder(), "sh", "-c", "kill -s STOP " + sender);
            try {
                db.execute("INSERT INTO t VALUES (1)");
                guarded.assertFinds(1);
                guarded.awaitProblem("behind");
                assertThat(guarded.rejects(2)).isFalse();
            } finally {
                Postgres.runAsOwner(server.folder(), "sh", "-c", "kill -s CONT " + sender);
            }
            guarded.awaitRejecting(2).assertFinds(1);
        }
    }

    @Test
    void aRowThatIsLoggedButNotYetVisibleSurvivesARebuild() throws Exception {
        Postgres.set(db, "synchronous_standby_names", "missing");
        try (FollowingGuard guarded = new FollowingGuard(db, "k").awaitRejecting(1)) {
            Future<?> commit = Postgres.commitThatWaitsForAStandby(db, "INSERT INTO t VALUES (1)");
            assertThat(guarded.guard.get(1, guarded::load)).isEmpty();
            guarded.table.rebuild();
            assertThat(guarded.guard.get(1, guarded::load)).isEmpty();

            Postgres.set(db, "synchronous_standby_names", "");
            commit.get(90, TimeUnit.SECONDS);
            guarded.assertFinds(1);
            guarded.awaitRejecting(2).assertFinds(1);
        } finally {
            Postgres.set(db, "synchronous_standby_names", "");
        }
    }

    @Test
    void itStopsWhileItCouldCountAsAStandby() throws Exception {
        try (FollowingGuard guarded = new FollowingGuard(db, "k").awaitRejecting(1)) {
            Postgres.set(db, "synchronous_standby_names", "*");
            guarded.awaitProblem("synchronous_standby_names");
            await("the slot is gone", () -> Postgres.slots(db) == 0);
            db.execute("SET synchronous_commit = local", "INSERT INTO t VALUES (1)");
            guarded.assertFinds(1);

            Postgres.set(db, "synchronous_standby_names", "");
            guarded.awaitRejecting(2).assertFinds(1);
        } finally {
            Postgres.set(db, "synchronous_standby_names", "");
        }
    }

    /** The old primary lives on, takes writes, and keeps the guard's connections. */
    @Test
    void itFollowsItsAddressToANewPrimary() throws Exception {
        SqlInstance next = SqlServer.POSTGRESQL.shared();
        next.administration().execute("CREATE DATABASE " + db.name());
        TestDatabase moved =
                next.database(db.name()).execute("CREATE TABLE t (k int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        try (MovingAddress address = new MovingAddress(server.port());
                FollowingGuard guarded = new FollowingGuard(address.to(db), "k").awaitRejecting(1)) {
            address.moveTo(next.port());
            await("it notices", () -> guarded.guard.getUncached(1, Optional::of).isPresent());
            guarded.awaitRejecting(2).assertFinds(1);
            moved.execute("INSERT INTO t VALUES (2)");
            guarded.assertFinds(2);
        }
    }

    @Test
    void aScanOfAnotherServerEndsTheStream() throws Exception {
        LoggedDatabase log = logOf(db).database();
        try (LogStream stream = log.openStream();
                Connection other =
                        SqlServer.POSTGRESQL.shared().administration().connect()) {
            assertThatThrownBy(() -> log.requireSamePrimary(other)).hasMessageContaining("another server");
            assertThatThrownBy(() -> stream.run(position -> {})).hasMessageContaining("another server");
        }
    }

    @Test
    void aDataSourceThatMovesWithoutTheLogStopsTheGuardFromSayingNo() throws Exception {
        db.execute("CREATE TABLE moving (k int PRIMARY KEY)");
        AtomicReference<TestDatabase> target = new AtomicReference<>(db);
        try (GuardedTable table = GuardedTable.builder(() -> target.get().connect(), "moving")
                .columns("k")
                .follow(logOf(db))
                .auditBudget(0)
                .build()) {
            assertThat(table.awaitLive(Duration.ofMinutes(1))).isTrue();
            target.set(SqlServer.POSTGRESQL
                    .newDatabase()
                    .execute("CREATE TABLE moving (k int PRIMARY KEY)", "INSERT INTO moving VALUES (1)"));

            for (long began = System.nanoTime(); table.feedStats().orElseThrow().resyncs() == 0; Thread.sleep(20)) {
                assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(Duration.ofMinutes(1));
            }
            assertThat(table.column("k").getUncached(1, Optional::of)).isPresent();
        }
    }

    @Test
    void aStandbyIsRefusedUntilItIsPromoted() throws Exception {
        try (SqlInstance second = SqlServer.POSTGRESQL.startPrivate();
                FollowingGuard guarded = guardWithStandby(second)) {
            TestDatabase standby = second.database(db.name());
            assertThatThrownBy(() -> new FollowingGuard(standby, "k")).hasMessageContaining("standby");
            assertThatThrownBy(() -> GuardedTable.builder(standby::connect, "t")
                            .columns("k")
                            .follow(logOf(db))
                            .build())
                    .hasMessageMatching("(?s).*(standby|replica).*");
            assertThat(obstacles(standby, "t", "k")).containsExactly(Instance.STANDBY);
            String identity = logOf(db).database().identity();

            server.stop();
            standby.execute("SELECT pg_promote()", "INSERT INTO t VALUES (1)");
            guarded.assertFinds(1);
            guarded.awaitRejecting(2).assertFinds(1);
            assertThat(logOf(standby).database().identity()).isEqualTo(identity);
        } finally {
            server.restart();
        }
    }

    /** Makes the second server a standby of the first, and names both in the guard's URL. */
    private FollowingGuard guardWithStandby(SqlInstance second) throws Exception {
        String backup = db.text("SELECT setting FROM pg_config WHERE name = 'BINDIR'") + "/pg_basebackup";
        String source = "host=127.0.0.1 port=%s user=%s password=%s".formatted(server.port(), db.user(), db.password());
        second.stop();
        Files.move(second.folder().resolve("data"), second.folder().resolve("unused"));
        Postgres.runAsOwner(
                second.folder(), backup, "-d", source, "-D", "data", "-R", "--checkpoint=fast", "--no-sync");
        second.start();
        String url = db.url().replace("//", "//127.0.0.1:" + second.port() + ",");
        TestDatabase both =
                new TestDatabase(url, db.user(), db.password()).with("targetServerType=primary&hostRecheckSeconds=0");
        return new FollowingGuard(both, "k").awaitRejecting(1);
    }
}
