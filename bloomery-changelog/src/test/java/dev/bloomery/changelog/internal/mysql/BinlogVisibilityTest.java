package dev.bloomery.changelog.internal.mysql;

import static dev.bloomery.changelog.internal.mysql.Follower.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A transaction is in the log before it is visible. */
@ResourceLock("mysql")
class BinlogVisibilityTest {
    static FutureTask<Object> inBackground(TestDatabase database, String... statements) {
        FutureTask<Object> task = new FutureTask<>(() -> database.execute(statements));
        new Thread(task, "writer").start();
        return task;
    }

    @ParameterizedTest
    @EnumSource
    void aCommitThatWaitsForAReplicaHasNotEnded(Server server) throws Exception {
        stallAndRelease(server, "INSERT INTO t VALUES (2, '')");
    }

    @Test
    void theSameWithGtids() throws Exception {
        TestDatabase administration = Server.MYSQL.instance().administration();
        administration.execute("SET GLOBAL enforce_gtid_consistency = ON");
        try {
            for (String mode : List.of("OFF_PERMISSIVE", "ON_PERMISSIVE", "ON")) {
                administration.execute("SET GLOBAL gtid_mode = " + mode);
            }
            stallAndRelease(Server.MYSQL, "INSERT INTO t VALUES (2, '')");
            if (!administration.text("SELECT VERSION()").startsWith("8.0")) {
                stallAndRelease(Server.MYSQL, "SET gtid_next = 'AUTOMATIC:tagged'", "INSERT INTO t VALUES (2, '')");
            }
        } finally {
            for (String mode : List.of("ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF")) {
                administration.execute("SET GLOBAL gtid_mode = " + mode);
            }
            administration.execute("SET GLOBAL enforce_gtid_consistency = OFF");
        }
    }

    @Test
    void unorderedCommitsAreNeverTakenForVisibleAndEndTheStream() throws Exception {
        TestDatabase database = Server.MYSQL.newDatabase().execute("CREATE TABLE t (id INT PRIMARY KEY)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            FutureTask<Object> writer;
            try (AutoCloseable unordered = Server.MYSQL.changing(
                            "SET GLOBAL binlog_order_commits = OFF", "SET GLOBAL binlog_order_commits = ON");
                    AutoCloseable stall = Server.MYSQL.stallingCommits()) {
                writer = inBackground(database, "INSERT INTO t VALUES (1)");
                await("it is logged", () -> feed.transaction != null);
                assertThat(follower.hasEnded(feed.transaction)).isFalse();
                assertThat(Follower.obstacles(database, "t", "id"))
                        .singleElement()
                        .asString()
                        .contains("binlog_order_commits = ON");
                assertThatThrownBy(follower.stream::check).hasMessageContaining("binlog_order_commits");
            }
            writer.get();
        }
    }

    /** MariaDB then reports a snapshot position in the new file, although the row is not in the snapshot. */
    @ParameterizedTest
    @EnumSource
    void theSameWhenTheCommitRotatesTheLog(Server server) throws Exception {
        try (AutoCloseable small =
                server.changing("SET GLOBAL max_binlog_size = 16384", "SET GLOBAL max_binlog_size = DEFAULT")) {
            stallAndRelease(server, "INSERT INTO t VALUES (2, REPEAT('x', 20000))");
        }
    }

    private static void stallAndRelease(Server server, String... insertTwo) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT PRIMARY KEY, a TEXT)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            database.execute("INSERT INTO t VALUES (1, '')");
            assertThat(feed.rows()).containsExactly("+1");
            Object first = feed.transaction;
            await("the first has ended", () -> follower.hasEnded(first));
            FutureTask<Object> writer;
            try (AutoCloseable stall = server.stallingCommits()) {
                writer = inBackground(database, insertTwo);
                await("the second is logged", () -> feed.transaction != first);
                try (Follower late = new Follower(database)) {
                    Follower.Feed joinedLater = follower.subscribe("t", "id");
                    Follower.Feed startedLater = late.subscribe("t", "id");
                    for (int i = 0; i < 20; i++) {
                        assertThat(follower.hasEnded(feed.transaction)).isFalse();
                        assertThat(joinedLater.subscription.isReady()).isFalse();
                        assertThat(startedLater.subscription.isReady()).isFalse();
                    }
                    assertThat(database.text("SELECT id FROM t WHERE id = 2")).isNull();
                    assertThat(writer).as("no follower acknowledges it").isNotDone();
                    stall.close();
                    await("the later subscription is ready", joinedLater.subscription::isReady);
                    await("the later stream is ready", startedLater.subscription::isReady);
                }
            }
            await("the second has ended", () -> follower.hasEnded(feed.transaction));
            assertThat(database.text("SELECT id FROM t WHERE id = 2")).isEqualTo("2");
            writer.get();
        }
    }

    @Test
    void aStatementThatMySqlLogsAsTwoTransactionsHasNotEndedEither() throws Exception {
        TestDatabase database = Server.MYSQL
                .newDatabase()
                .execute(
                        "CREATE TABLE t (id INT)",
                        "CREATE TABLE u (id INT)",
                        "CREATE TABLE t_audit (id INT) ENGINE = MyISAM",
                        "CREATE TABLE u_audit (id INT) ENGINE = MyISAM",
                        "CREATE TRIGGER gt AFTER INSERT ON t FOR EACH ROW INSERT INTO t_audit VALUES (1)",
                        "CREATE TRIGGER gu AFTER INSERT ON u FOR EACH ROW INSERT INTO u_audit VALUES (1)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed first = follower.follow("t", "id");
            Follower.Feed second = follower.follow("u", "id");
            List<FutureTask<Object>> writers = new ArrayList<>();
            try (AutoCloseable stall = Server.MYSQL.stallingCommits()) {
                writers.add(inBackground(database, "INSERT INTO t VALUES (1)"));
                await("the first is logged", () -> first.transaction != null);
                writers.add(inBackground(database, "INSERT INTO u VALUES (1)"));
                await("the second is logged", () -> second.transaction != null);
                follower.catchUp();
                assertThat(follower.hasEnded(first.transaction)).isFalse();
            }
            for (FutureTask<Object> writer : writers) {
                writer.get();
            }
            await("both have ended", () -> follower.hasEnded(second.transaction));
        }
    }

    @ParameterizedTest
    @EnumSource
    void whatHasEndedIsVisibleAmongBusyWriters(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)");
        record Logged(Object transaction, Object id) {}
        Deque<Logged> logged = new ConcurrentLinkedDeque<>();
        try (Follower follower = new Follower(database);
                Connection reader = database.connect();
                Statement statement = reader.createStatement()) {
            follower.stream.subscribe(new FollowedTable(database.name(), "t", List.of("id")), new RowListener() {
                @Override
                public void row(Object transaction, Object[] before, Object[] after) {
                    logged.add(new Logged(transaction, after[0]));
                }

                @Override
                public void lost(String reason) {}
            });
            String[] inserts =
                    Collections.nCopies(500, "INSERT INTO t VALUES ()").toArray(String[]::new);
            List<FutureTask<Object>> writers = List.of(
                    inBackground(database, inserts), inBackground(database, inserts), inBackground(database, inserts));
            int[] checked = {0};
            await("all rows have ended", () -> {
                Predicate<Object> ended = follower.stream.ended();
                Object newest = null;
                for (; !logged.isEmpty() && ended.test(logged.peek().transaction()); checked[0]++) {
                    newest = logged.remove().id();
                }
                try (ResultSet row = statement.executeQuery("SELECT id FROM t WHERE id = " + newest)) {
                    assertThat(row.next()).isEqualTo(newest != null);
                }
                return checked[0] == 3 * inserts.length;
            });
            for (FutureTask<Object> writer : writers) {
                writer.get();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anXaTransactionEndsWithItsCommitOrRollback(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            for (String end : List.of("XA COMMIT ", "XA ROLLBACK ")) {
                String xid = "'é" + end.length() + "', 'branch', 7";
                prepare(database, xid);
                database.execute("CREATE TABLE later" + end.length() + " (id INT)");
                assertThat(feed.rows()).containsExactly("+1");
                Follower.Feed joined = follower.subscribe("t", "id");
                assertThat(follower.hasEnded(feed.transaction)).isFalse();
                assertThat(joined.subscription.isReady()).isFalse();
                database.execute(end + xid);
                await("it has ended", () -> follower.hasEnded(feed.transaction));
                await("the later subscription is ready", joined.subscription::isReady);
                assertThat(joined.loss()).isNull();
            }
            database.execute("XA START 'one'", "INSERT INTO t VALUES (2)", "XA END 'one'", "XA COMMIT 'one' ONE PHASE");
            assertThat(feed.rows()).containsExactly("+2");
            await("it has ended", () -> follower.hasEnded(feed.transaction));
        }
    }

    @ParameterizedTest
    @EnumSource
    void anXaCommitWhoseRowsCameBeforeTheStreamLosesEverything(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        prepare(database, "'early'");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.subscribe("t", "id");
            database.execute("XA COMMIT 'early'");
            assertThat(feed.loss()).contains("XA transaction");
            assertThat(follower.follow("t", "id").rows()).isEmpty();
        }
    }

    /** Returns once another session can end the transaction. */
    static void prepare(TestDatabase database, String xid) throws Exception {
        String id;
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT CONNECTION_ID()")) {
            row.next();
            id = row.getString(1);
            for (String sql :
                    List.of("XA START " + xid, "INSERT INTO t (id) VALUES (1)", "XA END " + xid, "XA PREPARE " + xid)) {
                statement.execute(sql);
            }
        }
        await(
                "its session is gone",
                () -> database.text("SELECT 1 FROM information_schema.processlist WHERE id = " + id) == null);
    }
}
