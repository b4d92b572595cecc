package dev.bloomery.changelog.internal.mysql;

import static dev.bloomery.changelog.internal.mysql.BinlogVisibilityTest.inBackground;
import static dev.bloomery.changelog.internal.mysql.Follower.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.changelog.MovingAddress;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.GuardedReader;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.ValueCache;
import dev.bloomery.testkit.SqlInstance;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever a writer does, a following guard finds its rows at once, and then rejects absent keys again. */
@ResourceLock("mysql")
class GuardOnBinlogTest {
    private static TestDatabase withTable(Server server) throws Exception {
        return server.newDatabase().execute("CREATE TABLE t (id BIGINT PRIMARY KEY, code INT DEFAULT 77)");
    }

    @ParameterizedTest
    @EnumSource
    void findsEachRowRightAfterItsCommitWithoutARebuild(Server server) throws Exception {
        TestDatabase database = withTable(server);
        try (FollowingGuard guard = FollowingGuard.live(BinlogConnectionTest.leastPrivilege(database, ""), "id");
                Connection writer = database.connect();
                Statement statement = writer.createStatement()) {
            for (int id = 1; id <= 300; id++) {
                assertThat(guard.passes(id)).isFalse();
                statement.execute("INSERT INTO t (id) VALUES (" + id + ")");
                assertThat(guard.passes(id)).isTrue();
                if (id % 100 == 0) {
                    statement.execute("FLUSH BINARY LOGS");
                    statement.execute("CREATE TABLE other" + id + " LIKE t");
                }
            }
            database.execute(
                    "REPLACE INTO t (id) VALUES (1), (401)",
                    "INSERT INTO t (id) VALUES (2) ON DUPLICATE KEY UPDATE id = 402",
                    server == Server.MYSQL
                            ? "SET binlog_transaction_compression = ON"
                            : "SET binlog_annotate_row_events = ON",
                    "UPDATE t SET id = 403 WHERE id = 3");
            guard.findsAndRecovers(401, 402, 403);
            assertThat(guard.resyncs()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void findsRowsThatNoRowEventShows(Server server) throws Exception {
        TestDatabase database = withTable(server);
        try (FollowingGuard guard = FollowingGuard.live(database, "code")) {
            database.execute(
                    "ALTER TABLE t ADD earlier INT DEFAULT 0 FIRST", "INSERT INTO t (id, code) VALUES (1, 11)");
            guard.findsAndRecovers(11);
            database.execute("ALTER TABLE t DROP earlier", "INSERT INTO t VALUES (2, 12)");
            guard.findsAndRecovers(11, 12);
            database.execute(
                    "CREATE TABLE ghost LIKE t",
                    "INSERT INTO ghost VALUES (3, 13)",
                    "RENAME TABLE t TO old, ghost TO t");
            guard.findsAndRecovers(13);
            database.execute("TRUNCATE t", "INSERT INTO t VALUES (4, 14)");
            guard.findsAndRecovers(14);
            database.execute("SET binlog_format = STATEMENT", "INSERT INTO t VALUES (5, 15)");
            guard.findsAndRecovers(15);
            database.execute("SET binlog_row_image = MINIMAL", "INSERT INTO t (id) VALUES (6)");
            guard.findsAndRecovers(77);
            assertThat(guard.resyncs()).isGreaterThanOrEqualTo(6);
        }
    }

    @ParameterizedTest
    @EnumSource
    void findsAGroupOfWhichAnUpdateLogsOnePart(Server server) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)", "INSERT INTO t VALUES (1, 2, 3)");
        try (GuardedTable table =
                FollowingGuard.builder(database).group("a", "b").build()) {
            assertThat(table.awaitLive(Duration.ofMinutes(1))).isTrue();
            database.execute("SET binlog_row_image = MINIMAL", "UPDATE t SET b = 4");
            await("it rejects again", () -> {
                boolean recovered = table.group("a", "b")
                        .getUncached(List.of(9, 9), Optional::of)
                        .isEmpty();
                assertThat(table.group("a", "b").getUncached(List.of(2, 4), Optional::of))
                        .isPresent();
                return recovered;
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void followsCascadesThatAreAddedLater(Server server) throws Exception {
        TestDatabase database = withTable(server)
                .execute(
                        "CREATE TABLE parent (code INT PRIMARY KEY)",
                        "INSERT INTO parent VALUES (1)",
                        "INSERT INTO t VALUES (1, 1)");
        try (FollowingGuard guard = FollowingGuard.live(database, "code")) {
            database.execute(
                    "ALTER TABLE t ADD FOREIGN KEY (code) REFERENCES parent (code) ON UPDATE CASCADE ON DELETE CASCADE");
            guard.findsAndRecovers(1);
            database.execute("UPDATE parent SET code = 2");
            guard.findsAndRecovers(2);

            GuardedReader<Object, String> reader =
                    guard.table.column("code").reader("code", ValueCache.inProcess(100, Duration.ofHours(1)));
            await(
                    "it is cached",
                    () -> reader.get(2, guard::load).isPresent()
                            && guard.stats().cacheHits() > 0);
            long resyncs = guard.resyncs();
            database.execute("DELETE FROM parent");
            await("the cached value is gone", () -> reader.get(2, guard::load).isEmpty());
            assertThat(guard.resyncs()).isEqualTo(resyncs);
        }
    }

    @ParameterizedTest
    @EnumSource
    void carriesARowThatIsLoggedButNotVisibleThroughARebuild(Server server) throws Exception {
        TestDatabase database = withTable(server);
        try (FollowingGuard guard = FollowingGuard.live(database, "id")) {
            FutureTask<Object> writer;
            try (AutoCloseable stall = server.stallingCommits()) {
                writer = inBackground(database, "INSERT INTO t (id) VALUES (1)");
                await(
                        "it is logged",
                        () -> guard.table.feedStats().orElseThrow().rows() == 1);
                guard.table.rebuild();
                assertThat(guard.get(1)).isEmpty();
                assertThat(guard.get(1)).isEmpty();
                try (FollowingGuard late = new FollowingGuard(database.with("tcpNoDelay=true"), "id")) {
                    assertThat(late.table.awaitLive(Duration.ofMillis(500))).isFalse();
                    stall.close();
                    writer.get();
                    assertThat(guard.get(1)).as("no absence was cached").isPresent();
                    late.findsAndRecovers(1);
                }
            }
            guard.findsAndRecovers(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void findsTheRowsOfXaTransactions(Server server) throws Exception {
        TestDatabase database = withTable(server);
        BinlogVisibilityTest.prepare(database, "'before'");
        try (FollowingGuard guard = new FollowingGuard(database, "id")) {
            // MySQL does not list prepared transactions to every user, so there the guard goes live without the row.
            assertThat(guard.table.awaitLive(Duration.ofMillis(server == Server.MYSQL ? 60_000 : 500)))
                    .isEqualTo(server == Server.MYSQL);
            database.execute("XA COMMIT 'before'");
            guard.findsAndRecovers(1);

            database.execute("DELETE FROM t");
            BinlogVisibilityTest.prepare(database, "'during'");
            guard.table.rebuild();
            assertThat(guard.get(1)).isEmpty();
            database.execute("XA COMMIT 'during'");
            assertThat(guard.get(1)).isPresent();
            guard.findsAndRecovers(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void recoversFromACutStreamAResetAndARestart(Server server) throws Exception {
        TestDatabase database = withTable(server);
        TestDatabase user = BinlogConnectionTest.leastPrivilege(database, "");
        try (FollowingGuard guard = FollowingGuard.live(user, "id")) {
            String dump =
                    database.text("SELECT MAX(id) FROM information_schema.processlist WHERE command = 'Binlog Dump'");
            database.execute("KILL " + dump, "INSERT INTO t (id) VALUES (1)");
            guard.findsAndRecovers(1);

            server.resetBinlog();
            database.execute("INSERT INTO t (id) VALUES (2)");
            guard.findsAndRecovers(1, 2);

            server.instance().restart();
            database.execute("INSERT INTO t (id) VALUES (3)");
            guard.findsAndRecovers(1, 2, 3);
            assertThat(guard.resyncs()).isGreaterThanOrEqualTo(3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void passesThroughAndSaysWhyWhileItCannotFollow(Server server) throws Exception {
        TestDatabase database = withTable(server);
        try (FollowingGuard guard = FollowingGuard.live(database, "id")) {
            try (AutoCloseable mixed =
                    server.changing("SET GLOBAL binlog_format = MIXED", "SET GLOBAL binlog_format = ROW")) {
                database.execute("INSERT INTO t (id) VALUES (1)");
                guard.findsAndReports(1, "binlog_format = MIXED");
                assertThatThrownBy(FollowingGuard.builder(database, "id")::build)
                        .isInstanceOf(GuardException.class)
                        .hasMessageContaining("binlog_format = ROW");
            }
            guard.findsAndRecovers(1);
            try (AutoCloseable demoted = server.changing("SET GLOBAL read_only = ON", "SET GLOBAL read_only = OFF")) {
                guard.findsAndReports(1, "not a primary");
            }
            guard.findsAndRecovers(1);
        }
    }

    /** The old primary lives on, takes writes, and keeps the guard's connections. */
    @ParameterizedTest
    @EnumSource
    void followsItsAddressToANewPrimary(Server server) throws Exception {
        TestDatabase old = withTable(server);
        SqlInstance next = server.other().shared();
        next.administration().execute("CREATE DATABASE " + old.name());
        TestDatabase moved =
                next.database(old.name()).execute("CREATE TABLE t (id BIGINT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        try (MovingAddress address = new MovingAddress(server.instance().port());
                FollowingGuard guard = FollowingGuard.live(address.to(old), "id")) {
            address.moveTo(next.port());
            await("it notices", () -> guard.passes(1));
            guard.findsAndRecovers(1);
            moved.execute("INSERT INTO t VALUES (2)");
            guard.findsAndRecovers(1, 2);
        }
    }

    @Test
    void passesThroughWhileTheServerIsSilent() throws Exception {
        TestDatabase database = withTable(Server.MARIADB);
        try (FollowingGuard guard = FollowingGuard.live(database, "id")) {
            Server.MARIADB.instance().signal("STOP");
            try {
                await("it passes through", () -> !guard.rejects());
            } finally {
                Server.MARIADB.instance().signal("CONT");
            }
            database.execute("INSERT INTO t (id) VALUES (1)");
            guard.findsAndRecovers(1);
        }
    }

    /** The manual says so: only the audit finds such a row. */
    @Test
    void theAuditFindsARowThatWasKeptOutOfTheLog() throws Exception {
        TestDatabase database = withTable(Server.MARIADB);
        try (GuardedTable table =
                FollowingGuard.builder(database, "id").auditBudget(1).build()) {
            assertThat(table.awaitLive(Duration.ofMinutes(1))).isTrue();
            database.execute("SET sql_log_bin = 0", "INSERT INTO t (id) VALUES (1)");
            await("an alarm is raised", () -> {
                table.column("id").getUncached(1, Optional::of);
                return table.column("id").stats().alarms() > 0;
            });
            assertThat(table.column("id").getUncached(1, Optional::of)).isPresent();
        }
    }
}
