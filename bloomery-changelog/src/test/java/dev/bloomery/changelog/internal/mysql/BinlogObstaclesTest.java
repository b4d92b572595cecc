package dev.bloomery.changelog.internal.mysql;

import static dev.bloomery.changelog.internal.mysql.Follower.await;
import static dev.bloomery.changelog.internal.mysql.Follower.obstacles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bloomery.guard.spi.log.BarrierSession;
import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What could never work is refused, with the way out. */
@ResourceLock("mysql")
class BinlogObstaclesTest {
    private static void assertObstacle(TestDatabase database, String table, String column, String... words)
            throws Exception {
        assertThat(obstacles(database, table, column))
                .singleElement()
                .asString()
                .contains(words);
    }

    @ParameterizedTest
    @EnumSource
    void namesEveryMissingGrantInSqlThatWorks(Server server) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE parent (id INT PRIMARY KEY)",
                        "CREATE TABLE t (secret INT, id INT, FOREIGN KEY (id) REFERENCES parent (id) ON UPDATE CASCADE)");
        String name = "u" + database.name().substring(5, 20);
        database.execute("CREATE USER " + name + " IDENTIFIED BY 'x'", "GRANT SELECT (id) ON t TO " + name);
        TestDatabase user = database.as(name, "x");
        List<String> obstacles = obstacles(user, "t", "id");
        assertThat(obstacles).hasSize(3).anyMatch(obstacle -> obstacle.contains("GRANT REPLICATION SLAVE"));
        for (String obstacle : obstacles) {
            database.execute(obstacle.replaceFirst(".*Run: ", ""));
        }
        assertObstacle(user, "t", "id", "cascade", "GRANT SELECT ON `" + database.name() + "`.`parent`");
        database.execute("GRANT SELECT ON parent TO " + name);
        assertThat(obstacles(user, "t", "id")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void refusesTablesWhoseRowsTheLogCannotVouchFor(Server server) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE t (id INT PRIMARY KEY, d DATE, b VARCHAR(9) CHARSET big5)",
                        "CREATE VIEW v AS SELECT * FROM t",
                        "CREATE TABLE plain (id INT) ENGINE = MyISAM",
                        "CREATE TABLE derived (p INT, g INT AS (COALESCE(p, 0)) VIRTUAL,"
                                + " FOREIGN KEY (p) REFERENCES t (id) ON DELETE CASCADE)");
        assertObstacle(database, "v", "id", "is a view");
        assertObstacle(database, "plain", "id", "MyISAM", "ENGINE = InnoDB");
        assertObstacle(database, "missing", "id", "does not exist");
        assertObstacle(database, "t", "other", "no column other");
        assertObstacle(database, "t", "d", "of the type date,");
        assertObstacle(database, "t", "b", "big5");
        assertThat(obstacles(database, "derived", "g")).isEmpty();
    }

    @Test
    void refusesWhatOnlyMariaDbHas() throws Exception {
        TestDatabase database = Server.MARIADB
                .newDatabase()
                .execute(
                        "CREATE TABLE versioned (id INT PRIMARY KEY) WITH SYSTEM VERSIONING",
                        "CREATE TABLE derived (p INT, g INT AS (COALESCE(p, 0)) VIRTUAL,"
                                + " FOREIGN KEY (p) REFERENCES versioned (id) ON DELETE SET NULL)");
        assertObstacle(database, "versioned", "id", "system-versioned");
        assertObstacle(database, "derived", "g", "is generated", "RESTRICT");
        try (AutoCloseable old = Server.MARIADB.changing(
                "SET GLOBAL mysql56_temporal_format = OFF", "SET GLOBAL mysql56_temporal_format = ON")) {
            database.execute("CREATE TABLE old (t DATETIME(3), id INT)");
        }
        assertObstacle(database, "old", "id", "5.3", "FORCE");
    }

    @Test
    void countsMySqlsGeneratedPrimaryKeyOrRefusesIfItIsHidden() throws Exception {
        TestDatabase database = Server.MYSQL
                .newDatabase()
                .execute("SET sql_generate_invisible_primary_key = ON", "CREATE TABLE t (id BIGINT)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            database.execute("INSERT INTO t VALUES (7)");
            assertThat(feed.rows()).containsExactly("+7");
        }
        String variable = "show_gipk_in_create_table_and_information_schema";
        try (AutoCloseable hidden =
                Server.MYSQL.changing("SET GLOBAL " + variable + " = OFF", "SET GLOBAL " + variable + " = ON")) {
            assertObstacle(database, "t", "id", variable);
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesGlobalSettingsThatHideRows(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT, note TEXT)");
        try (Follower follower = new Follower(database)) {
            for (String setting :
                    List.of("binlog_format = MIXED", "binlog_format = STATEMENT", "binlog_row_image = MINIMAL")) {
                try (AutoCloseable changed = server.changing(
                        "SET GLOBAL " + setting, "SET GLOBAL binlog_format = ROW, GLOBAL binlog_row_image = FULL")) {
                    assertObstacle(database, "t", "id", setting, "SET ");
                    assertThatThrownBy(() -> follower.subscribe("t", "id")).hasMessageContaining(setting);
                }
            }
        }
        try (AutoCloseable changed =
                server.changing("SET GLOBAL binlog_row_image = NOBLOB", "SET GLOBAL binlog_row_image = FULL")) {
            assertThat(obstacles(database, "t", "id")).isEmpty();
            assertObstacle(database, "t", "note", "NOBLOB", "binlog_row_image = FULL");
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesAServerThatIsDemoted(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        try (Follower follower = new Follower(database);
                AutoCloseable demoted = server.changing("SET GLOBAL read_only = ON", "SET GLOBAL read_only = OFF")) {
            assertObstacle(database, "t", "id", "not a primary", "read_only");
            assertThatThrownBy(follower.stream::check).hasMessageContaining("not a primary");
            await("the barrier fails", () -> catchThrowable(() -> follower.barrier.end(List.of())) != null);
        }
    }

    /** It takes writes as well, as each of two servers does that replicate to each other. */
    @ParameterizedTest
    @EnumSource
    void refusesAReplica(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        String source = server == Server.MYSQL
                ? "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_USER = 'nobody', SOURCE_PORT = "
                : "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_USER = 'nobody', MASTER_PORT = ";
        database.execute(source + server.other().shared().port(), "START REPLICA");
        try {
            assertObstacle(BinlogConnectionTest.leastPrivilege(database, ""), "t", "id", "replicates from another");
            assertThatThrownBy(Follower.log(database).database()::openBarrier).hasMessageContaining("not a primary");
        } finally {
            database.execute("STOP REPLICA", "RESET REPLICA ALL");
        }
    }

    /** The group is only configured. Starting it would open another port. */
    @Test
    void refusesAGroupWithSeveralPrimaries() throws Exception {
        TestDatabase database = Server.MYSQL.newDatabase().execute("CREATE TABLE t (id INT)");
        try (AutoCloseable plugin = Server.MYSQL.changing(
                "INSTALL PLUGIN group_replication SONAME 'group_replication.so'",
                "UNINSTALL PLUGIN group_replication")) {
            database.execute("SET GLOBAL group_replication_group_name = '" + UUID.randomUUID() + "'");
            assertThat(obstacles(database, "t", "id")).isEmpty();
            database.execute("SET GLOBAL group_replication_single_primary_mode = OFF");
            assertObstacle(database, "t", "id", "group_replication_single_primary_mode = ON");
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesScansOfAnotherServer(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        LoggedDatabase log = Follower.log(database).database();
        try (Connection same = database.connect();
                Connection other = server.other().newDatabase().connect()) {
            log.requireSamePrimary(same);
            assertThatThrownBy(() -> log.requireSamePrimary(other)).hasMessageContaining("address of the primary");
            try (LogStream stream = log.openStream()) {
                assertThatThrownBy(() -> log.requireSamePrimary(other)).hasMessageContaining("address of the primary");
                assertThatThrownBy(() -> stream.run(position -> {})).hasMessageContaining("address of the primary");
            }
            assertThat(log.obstacles(new FollowedTable(database.name(), "t", List.of("id")), other))
                    .singleElement()
                    .asString()
                    .contains("address of the primary");
        }
    }

    @Test
    void refusesWhatTakesARestartToChange() throws Exception {
        Server server = Server.MARIADB;
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        try {
            server.restartWith("--skip-log-bin", "--wsrep-on=ON", "--wsrep-provider=none");
            assertThat(obstacles(database, "t", "id"))
                    .satisfiesExactly(
                            obstacle -> assertThat(obstacle).contains("binlog is off", "log_bin"),
                            obstacle -> assertThat(obstacle).contains("Galera"));

            server.restartWith("--binlog-do-db=" + database.name(), "--binlog-ignore-db=logs");
            assertThat(obstacles(database, "t", "id"))
                    .satisfiesExactly(
                            obstacle -> assertThat(obstacle).contains("binlog_do_db = " + database.name()),
                            obstacle -> assertThat(obstacle).contains("binlog_ignore_db = logs"));
            // This is why even a filter that names the table's database is refused.
            try (BarrierSession barrier = Follower.log(database).database().openBarrier()) {
                long before = barrier.end(List.of()).position();
                server.instance().administration().execute("RENAME TABLE %1$s.t TO %1$s.u".formatted(database.name()));
                assertThat(barrier.end(List.of()).position()).isEqualTo(before);
            }

            server.restartWith("--lower-case-table-names=1");
            database.execute("CREATE TABLE Users (id INT)");
            try (Follower follower = new Follower(database)) {
                Follower.Feed feed = follower.follow("Users", "id");
                database.execute("INSERT INTO USERS VALUES (1)");
                assertThat(feed.rows()).containsExactly("+1");
                database.execute("TRUNCATE uSERS");
                assertThat(feed.loss()).contains("TRUNCATE");
            }
        } finally {
            server.restartWith();
        }
    }
}
