package dev.bloomery.changelog.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What ends a subscription, and what does not. */
@ResourceLock("mysql")
class BinlogStatementsTest {
    @ParameterizedTest
    @EnumSource
    void statementsAboutOtherThingsLoseNothing(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT PRIMARY KEY, a INT)");
        TestDatabase neighbour = server.newDatabase();
        String user = "u" + database.name().substring(5, 20);
        List<String> statements = new ArrayList<>(List.of(
                "CREATE TABLE IF NOT EXISTS t (id INT)",
                "CREATE TABLE copy LIKE t",
                "CREATE TABLE filled AS SELECT * FROM t",
                "CREATE TABLE child (t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)",
                "ALTER TABLE copy ADD t INT COMMENT 'like TABLE t', ADD FOREIGN KEY (a) REFERENCES t (id)",
                "INSERT INTO copy VALUES (5, NULL, 5)",
                "/* not t */ TRUNCATE copy",
                "RENAME TABLE copy TO t2",
                "DROP TABLE t2, child",
                "CREATE TABLE plain (id INT) ENGINE = MyISAM",
                "INSERT INTO plain VALUES (1)",
                "CREATE INDEX by_a ON t (a)",
                "DROP INDEX by_a ON t",
                "CREATE VIEW v AS SELECT * FROM t",
                "CREATE OR REPLACE VIEW v AS SELECT id FROM t",
                "DROP VIEW v",
                "CREATE TRIGGER g BEFORE DELETE ON t FOR EACH ROW SET @x = 1",
                "DROP TRIGGER g",
                "CREATE PROCEDURE p() TRUNCATE TABLE t",
                "CREATE USER " + user,
                "GRANT SELECT ON t TO " + user,
                "REVOKE SELECT ON t FROM " + user,
                "SET PASSWORD FOR " + user + (server == Server.MYSQL ? " = 'x'" : " = PASSWORD('x')"),
                "DROP USER " + user,
                "ANALYZE TABLE t",
                "OPTIMIZE TABLE t",
                "FLUSH PRIVILEGES",
                "FLUSH BINARY LOGS",
                "ALTER DATABASE " + database.name() + " CHARACTER SET utf8mb4",
                "CREATE TABLE " + neighbour.name() + ".t (id INT)",
                "ALTER TABLE " + neighbour.name() + ".t ADD b INT"));
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            database.execute(
                    "BEGIN", "INSERT INTO t VALUES (1, 1)", "SAVEPOINT s", "INSERT INTO t VALUES (2, 2)", "COMMIT");
            for (String statement : statements) {
                database.execute(statement);
                assertThat(feed.loss()).as(statement).isNull();
            }
            neighbour.execute("INSERT INTO t VALUES (9, 9)", "TRUNCATE t", "DROP DATABASE " + neighbour.name());
            database.execute(
                    "BEGIN",
                    "INSERT INTO t VALUES (3, 3)",
                    "SAVEPOINT s",
                    "INSERT INTO plain VALUES (2)",
                    "ROLLBACK TO s",
                    "COMMIT");
            assertThat(feed.rows()).containsExactly("+1", "+2", "+3");
        }
    }

    @ParameterizedTest
    @EnumSource
    void ddlOnTheTableLosesItAndNoOther(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE bystander (id INT)");
        List<String> statements = new ArrayList<>(
                List.of(
                        "ALTER TABLE t ADD first_one INT FIRST",
                        "/* gh-ost */ rename /* x */ table `t` to `_t_del`, `other` to `t`",
                        "TRUNCATE t",
                        "DROP TABLE IF EXISTS nothing, t",
                        "/*!40000 ALTER TABLE t MODIFY id BIGINT */",
                        "USE mysql; ALTER TABLE " + database.name() + " . t RENAME " + database.name() + ".gone",
                        "SET sql_mode = ANSI_QUOTES; ALTER TABLE \"t\" ENGINE = MyISAM",
                        "ALTER TABLE other PARTITION BY HASH (id) PARTITIONS 1; ALTER TABLE other EXCHANGE PARTITION p0 WITH TABLE t"));
        if (server == Server.MARIADB) {
            statements.add("CREATE OR REPLACE TABLE t AS SELECT 5 AS id");
            statements.add("SET STATEMENT lock_wait_timeout = 9 FOR ALTER ONLINE TABLE IF EXISTS t ADD b INT");
            statements.add("SET binlog_alter_two_phase = ON; ALTER TABLE t ADD b INT FIRST");
        }
        try (Follower follower = new Follower(database)) {
            Follower.Feed bystander = follower.follow("bystander", "id");
            for (String statement : statements) {
                database.execute(
                        "DROP TABLE IF EXISTS t, other", "CREATE TABLE t (id INT)", "CREATE TABLE other (id INT)");
                Follower.Feed feed = follower.follow("t", "id");
                database.execute(statement.split("; "));
                assertThat(feed.loss()).as(statement).contains("TABLE changed the table");
            }
            assertThat(bystander.loss()).isNull();
            database.execute("DROP DATABASE " + database.name());
            assertThat(bystander.loss()).isEqualTo("the database was dropped");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWriteInStatementFormatLosesWhatItCanReach(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        String table = database.name() + ".t";
        TestDatabase far = server.newDatabase()
                .execute(
                        "CREATE TABLE plain (id INT)",
                        "CREATE TABLE triggering (id INT)",
                        "CREATE TRIGGER g AFTER INSERT ON triggering FOR EACH ROW INSERT INTO " + table + " VALUES (1)",
                        "CREATE VIEW v AS SELECT * FROM " + table,
                        "CREATE FUNCTION f() RETURNS INT DETERMINISTIC BEGIN INSERT INTO " + table
                                + " VALUES (2); RETURN 1; END");
        try (Follower follower = new Follower(database)) {
            for (String statement : List.of(
                    "INSERT INTO " + table + " VALUES (12345)",
                    "INSERT INTO triggering VALUES (1)",
                    "INSERT INTO v VALUES (1)",
                    "INSERT INTO plain VALUES (f())",
                    "SELECT f()",
                    "DO f()")) {
                Follower.Feed feed = follower.follow("t", "id");
                far.execute("SET binlog_format = STATEMENT", statement);
                assertThat(feed.loss())
                        .as(statement)
                        .contains("binlog_format = ROW")
                        .doesNotContain("12345");
            }
            // Only MySQL logs which databases a statement has opened.
            Follower.Feed feed = follower.follow("t", "id");
            far.execute("SET binlog_format = STATEMENT", "INSERT INTO plain VALUES (1)");
            assertThat(feed.loss() == null).isEqualTo(server == Server.MYSQL);
        }
    }

    @ParameterizedTest
    @EnumSource
    void rowsThatDoNotFitTheCatalogLoseTheTable(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            database.execute("SET sql_log_bin = 0", "ALTER TABLE t ADD a INT FIRST");
            database.execute("INSERT INTO t VALUES (1, 2)");
            assertThat(feed.loss()).contains("not those in the catalog");
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsTheDefinitionAgainBeforeItIsReady(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (a INT, id INT)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.subscribe("t", "id");
            database.execute("SET sql_log_bin = 0", "ALTER TABLE t MODIFY id INT FIRST");
            Follower.await("it is ready", feed.subscription::isReady);
            database.execute("INSERT INTO t (id, a) VALUES (1, 2)");
            assertThat(feed.rows()).containsExactly("+1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void cascadesAreSeenInTheirParents(Server server) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE country (code INT PRIMARY KEY, name TEXT)",
                        "CREATE TABLE city (code INT PRIMARY KEY, FOREIGN KEY (code) REFERENCES country (code)"
                                + " ON DELETE CASCADE ON UPDATE CASCADE)",
                        "CREATE TABLE t (id INT PRIMARY KEY, city INT)",
                        "INSERT INTO country VALUES (1, 'a'), (2, 'b')",
                        "INSERT INTO city VALUES (1), (2)",
                        "INSERT INTO t VALUES (10, 1), (20, 2)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed before = follower.follow("t", "city");
            database.execute(
                    "ALTER TABLE t ADD FOREIGN KEY (city) REFERENCES city (code) ON DELETE CASCADE ON UPDATE CASCADE");
            assertThat(before.loss()).isNotNull();

            Follower.Feed byCity = follower.follow("t", "city");
            Follower.Feed byId = follower.follow("t", "id");
            database.execute("UPDATE country SET name = 'c'", "INSERT INTO country VALUES (3, 'd')");
            assertThat(byCity.rows()).isEmpty();
            database.execute("DELETE FROM country WHERE code > 1");
            assertThat(byCity.rows()).as("one for each parent").containsExactly("-UNKNOWN", "-UNKNOWN");
            database.execute("UPDATE country SET code = 7 WHERE code = 1");
            assertThat(byCity.loss()).contains("ON UPDATE CASCADE", ".country");
            assertThat(byId.rows()).containsExactly("-UNKNOWN", "-UNKNOWN", "-UNKNOWN");
            database.execute("ALTER TABLE city ADD a INT FIRST");
            assertThat(byId.loss()).contains(".city");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTableCanCascadeToItself(Server server) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE t (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES t (id) ON DELETE CASCADE)",
                        "INSERT INTO t VALUES (1, NULL), (2, 1)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            database.execute("DELETE FROM t WHERE id = 1");
            assertThat(feed.rows()).containsExactly("-1", "-UNKNOWN");
        }
    }

    @Test
    void usesTheChildsRowsWhereMySqlLogsThem() throws Exception {
        TestDatabase database = Server.MYSQL
                .other()
                .newDatabase()
                .execute(
                        "CREATE TABLE parent (id INT PRIMARY KEY)",
                        "CREATE TABLE t (p INT, FOREIGN KEY (p) REFERENCES parent (id) ON UPDATE CASCADE)",
                        "INSERT INTO parent VALUES (1)",
                        "INSERT INTO t VALUES (1)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "p");
            database.execute("UPDATE parent SET id = 2");
            if (database.text("SHOW VARIABLES LIKE 'innodb_native_foreign_keys'") != null) {
                assertThat(feed.rows()).containsExactly("1>2");
            } else {
                assertThat(feed.loss()).contains("ON UPDATE CASCADE");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRefusedOrClosedSubscriptionLeavesTheStreamAlone(Server server) throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (id INT)", "CREATE TABLE T (id INT)");
        try (Follower follower = new Follower(database)) {
            Follower.Feed feed = follower.follow("t", "id");
            Follower.Feed closed = follower.follow("t", "id");
            closed.subscription.close();
            assertThatThrownBy(() -> follower.subscribe("missing", "id")).hasMessageContaining("does not exist");
            database.execute("INSERT INTO t VALUES (1)", "INSERT INTO T VALUES (2)");
            assertThat(feed.rows()).containsExactly("+1");
            assertThat(closed.rows()).isEmpty();
        }
    }
}
