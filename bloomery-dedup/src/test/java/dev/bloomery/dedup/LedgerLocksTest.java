package dev.bloomery.dedup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.pool.DruidDataSource;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the ledger locks, and how long it waits for others. */
class LedgerLocksTest {
    private static Deduplicator open(JdbcLedger.ConnectionSource connections) {
        return LedgerTest.builder(JdbcLedger.of(connections))
                .claimTime(Duration.ofSeconds(1))
                .build();
    }

    @ParameterizedTest
    @EnumSource(SqlServer.class)
    void aCopyWhoseRowAnotherProcessHasLockedIsBusy(SqlServer server) throws SQLException {
        TestDatabase database = server.newDatabase();
        try (Deduplicator owner = open(database::connect);
                Deduplicator other = open(database::connect)) {
            owner.runInTransaction(
                    "a",
                    connection -> assertThat(other.runInTransaction("a", unused -> {}))
                            .isEqualTo(Outcome.BUSY));
            assertThat(other.runInTransaction("a", unused -> {})).isEqualTo(Outcome.DUPLICATE);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aCopyThatOvertakesWorkAfterAnImplicitCommitLeavesOneEffect(SqlServer server) throws SQLException {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE shipments (id varchar(50))");
        try (Deduplicator first = open(database::connect);
                Deduplicator second = open(database::connect)) {
            Outcome outcome = first.runInTransaction("a", connection -> {
                try (Statement statement = connection.createStatement()) {
                    statement.execute("CREATE TABLE audit (id int)");
                    statement.execute("INSERT INTO shipments VALUES ('first')");
                }
                LedgerTest.ship(second, "a");
            });
            assertThat(outcome).isEqualTo(Outcome.BUSY);
            assertThat(database.text("SELECT group_concat(id) FROM shipments")).isEqualTo("a");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void workThatCarriesOnAfterADeadlockIsRetried(SqlServer server) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE shipments (id varchar(50))",
                        "CREATE TABLE stock (id int PRIMARY KEY, n int)",
                        "INSERT INTO stock VALUES (1, 0), (2, 0)");
        try (Deduplicator dedup = open(database::connect)) {
            assertThatThrownBy(() -> dedup.runInTransaction("a", connection -> {
                        try (Statement statement = connection.createStatement()) {
                            loseADeadlock(statement, database);
                            statement.execute("INSERT INTO shipments VALUES ('half')");
                        }
                    }))
                    .isInstanceOf(DedupException.class)
                    .hasMessageContaining("rolled back during the work");
            assertThat(LedgerTest.ship(dedup, "a")).isEqualTo(Outcome.PROCESSED);
            assertThat(database.text("SELECT max(id) FROM shipments")).isEqualTo("a");
            assertThat(database.text("SELECT count(*) FROM bloomery_ledger")).isEqualTo("1");
        }
    }

    /** InnoDB rolls back the transaction that has written less. */
    private static void loseADeadlock(Statement work, TestDatabase database) throws Exception {
        try (Connection other = database.connect();
                Statement heavier = other.createStatement()) {
            other.setAutoCommit(false);
            heavier.execute("INSERT INTO shipments VALUES ('other')" + ", ('other')".repeat(100));
            heavier.execute("UPDATE stock SET n = 1 WHERE id = 2");
            work.execute("UPDATE stock SET n = 2 WHERE id = 1");
            Future<Boolean> blocked = Waits.inThread(() -> heavier.execute("UPDATE stock SET n = 1 WHERE id = 1"));
            assertThatThrownBy(() -> work.execute("UPDATE stock SET n = 2 WHERE id = 2"))
                    .hasMessageContaining("Deadlock");
            blocked.get();
            other.rollback();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aPurgeOfATenthOfTheRowsLocksNoOther(SqlServer server) throws Exception {
        TestDatabase database = server.newDatabase();
        open(database::connect).close();
        long now = System.currentTimeMillis();
        String rows = IntStream.range(0, 10_000)
                .mapToObj(i -> "('shipping', '', 'k" + i + "', " + (i % 10 == 9 ? 0 : now) + ")")
                .collect(Collectors.joining(","));
        database.execute("INSERT INTO bloomery_ledger VALUES " + rows, "ANALYZE TABLE bloomery_ledger");
        try (Connection live = database.connect();
                Statement statement = live.createStatement()) {
            // A purge that locked this row, which is the first in the primary key, would wait for it.
            live.setAutoCommit(false);
            statement.execute("INSERT INTO bloomery_ledger VALUES ('shipping', '', 'a', " + now + ")");
            try (Deduplicator dedup = open(database::connect)) {
                Waits.until(() ->
                        database.text("SELECT count(*) FROM bloomery_ledger").equals("9000"));
                assertThat(dedup.runInTransaction("k0", unused -> {})).isEqualTo(Outcome.DUPLICATE);
            }
        }
    }

    @Test
    void aPurgeWorksWhereTheBinlogHoldsStatements() throws Exception {
        TestDatabase database = SqlServer.MARIADB.newDatabase().with("sessionVariables=binlog_format=STATEMENT");
        open(database::connect).close();
        database.execute("INSERT INTO bloomery_ledger VALUES ('shipping', '', 'old', 0)");
        try (Deduplicator dedup = open(database::connect)) {
            Waits.until(
                    () -> database.text("SELECT count(*) FROM bloomery_ledger").equals("0"));
            assertThat(dedup.runInTransaction("old", unused -> {})).isEqualTo(Outcome.PROCESSED);
        }
    }

    @Test
    void postgresWorksBehindAWallToo() throws Exception {
        TestDatabase database = SqlServer.POSTGRESQL.newDatabase();
        try (DruidDataSource wall = Databases.wall(database)) {
            open(wall::getConnection).close();
            database.execute("INSERT INTO bloomery_ledger VALUES ('shipping', '', 'old', 0)");
            try (Deduplicator dedup = open(wall::getConnection)) {
                assertThatThrownBy(() -> dedup.runInTransaction("a", connection -> {
                            throw new IllegalStateException();
                        }))
                        .isInstanceOf(IllegalStateException.class)
                        .hasNoSuppressedExceptions();
                assertThat(dedup.runInTransaction("a", unused -> {})).isEqualTo(Outcome.PROCESSED);
                assertThat(dedup.runInTransaction("a", unused -> {})).isEqualTo(Outcome.DUPLICATE);
                assertThat(dedup.awaitWarm(Waits.LONG)).isTrue();
                Waits.until(() ->
                        database.text("SELECT count(*) FROM bloomery_ledger").equals("1"));
            }
        }
    }
}
