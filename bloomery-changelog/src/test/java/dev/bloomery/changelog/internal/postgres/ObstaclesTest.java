package dev.bloomery.changelog.internal.postgres;

import static dev.bloomery.changelog.internal.postgres.Postgres.logOf;
import static dev.bloomery.changelog.internal.postgres.Postgres.newRole;
import static dev.bloomery.changelog.internal.postgres.Postgres.obstacles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.spi.log.LoggedDatabase;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is refused, in which words, and that the SQL in those words mends it. */
@ResourceLock("postgresql")
class ObstaclesTest {
    private TestDatabase db;

    @BeforeEach
    void create() throws SQLException {
        db = SqlServer.POSTGRESQL.newDatabase().execute(Postgres.USERS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (id int)",
                "CREATE TABLE t (id int PRIMARY KEY DEFERRABLE)",
                "CREATE TABLE t (id int PRIMARY KEY); ALTER TABLE t REPLICA IDENTITY NOTHING",
                "CREATE TABLE t (id int NOT NULL); CREATE UNIQUE INDEX i ON t (id);"
                        + " ALTER TABLE t REPLICA IDENTITY USING INDEX i; DROP INDEX i",
                "CREATE TABLE t (id int) PARTITION BY LIST (id); CREATE TABLE p PARTITION OF t DEFAULT;"
                        + " ALTER TABLE t REPLICA IDENTITY FULL",
                "CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE child () INHERITS (t)"
            })
    void aTableWithoutAReplicaIdentityIsNeverPublished(String definition) throws Exception {
        db.execute(definition, "INSERT INTO t VALUES (1)");
        List<String> obstacles = obstacles(db, "t", "id");
        assertThat(obstacles).singleElement().asString().contains("has no replica identity");
        try (Follower follower = new Follower(db)) {
            assertThatThrownBy(() -> follower.subscribe("t", "id")).hasMessageContaining("has no replica identity");
            db.execute("UPDATE t SET id = 2");

            mend(obstacles);
            Follower.Rows rows = follower.subscribe("t", "id");
            db.execute("UPDATE t SET id = 3");
            follower.catchUp();
            assertThat(rows.seen).containsExactly("[2] -> [3]");
        }
    }

    @Test
    void aLaterPartitionWithoutAReplicaIdentityCanBeUpdated() throws Exception {
        db.execute(
                "CREATE TABLE t (id int) PARTITION BY LIST (id)",
                "CREATE TABLE one PARTITION OF t FOR VALUES IN (1)",
                "ALTER TABLE one REPLICA IDENTITY FULL");
        try (Follower follower = new Follower(db)) {
            Follower.Rows rows = follower.subscribe("t", "id");
            db.execute("CREATE TABLE rest PARTITION OF t DEFAULT", "INSERT INTO t VALUES (2)", "UPDATE t SET id = 3");

            assertThat(follower.vouchesFor(rows)).isFalse();
            assertThatThrownBy(() -> follower.subscribe("t", "id"))
                    .hasMessageContaining("public.rest has no replica identity");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE VIEW t AS SELECT id FROM users                      | public.t is a view
            CREATE MATERIALIZED VIEW t AS SELECT id FROM users         | public.t is a materialized view
            CREATE UNLOGGED TABLE t (id int PRIMARY KEY)               | ALTER TABLE public.t SET LOGGED;
            CREATE TABLE t (other int PRIMARY KEY)                     | has no column "id"
            CREATE TABLE other ()                                      | public.t does not exist
            CREATE FOREIGN DATA WRAPPER w; CREATE SERVER s FOREIGN DATA WRAPPER w; \
            CREATE TABLE t (id int) PARTITION BY LIST (id); \
            CREATE FOREIGN TABLE far PARTITION OF t DEFAULT SERVER s   | public.far is a foreign table
            """)
    void onlyLoggedTablesAreTaken(String definition, String words) throws SQLException {
        assertThat(obstacles(db.execute(definition), "t", "id"))
                .singleElement()
                .asString()
                .contains(words);
        assertThat(db.text("SELECT pubname FROM pg_publication")).isNull();
    }

    @Test
    void aGeneratedColumnIsInTheLogOnlyFromVersion18AndNeverBreaksUpdates() throws Exception {
        db.execute(
                "CREATE TABLE t (id int, twice int GENERATED ALWAYS AS (2 * id) STORED)",
                "ALTER TABLE t REPLICA IDENTITY FULL");
        boolean published = Postgres.version(db) >= 18;
        try (Follower follower = new Follower(db)) {
            Follower.Rows rows = follower.subscribe("t", published ? "twice" : "id");
            db.execute("INSERT INTO t VALUES (1)", "UPDATE t SET id = 2");
            follower.catchUp();
            assertThat(rows.seen).endsWith(published ? "[2] -> [4]" : "[1] -> [2]");
        }
        if (published) {
            db.execute("ALTER TABLE t ADD thrice int GENERATED ALWAYS AS (3 * id) VIRTUAL");
            assertThat(obstacles(db, "t", "id")).singleElement().asString().contains("virtual generated column");
        } else {
            assertThat(obstacles(db, "t", "twice"))
                    .singleElement()
                    .asString()
                    .contains("\"twice\" of public.t is generated");
        }
    }

    @Test
    void aPublicationThatLeavesChangesOutIsRefused() throws SQLException {
        List<String> publications =
                new ArrayList<>(List.of("WITH (publish = 'insert')", "WITH (publish_via_partition_root = true)"));
        if (Postgres.version(db) >= 15) {
            publications.addAll(List.of("FOR TABLE users WHERE (id > 5)", "FOR TABLE users (id)"));
        }
        for (String publication : publications) {
            db.execute("DROP PUBLICATION IF EXISTS bloomery", "CREATE PUBLICATION bloomery " + publication);
            List<String> obstacles = obstacles(db, "users", "id");
            assertThat(obstacles).singleElement().asString().startsWith("The publication bloomery");
            mend(obstacles);
            assertThat(obstacles(db, "users", "id")).isEmpty();
        }
    }

    @Test
    void aRoleThatMayOnlyReplicateIsEnough() throws Exception {
        TestDatabase role = newRole(db, "");
        db.execute(
                "ALTER ROLE " + role.user() + " SET default_transaction_read_only = on",
                "REVOKE EXECUTE ON FUNCTION pg_logical_emit_message(boolean, text, text"
                        + (Postgres.version(db) >= 17 ? ", boolean" : "") + ") FROM PUBLIC");
        List<String> obstacles = obstacles(role, "users", "id");
        assertThat(String.join("\n", obstacles))
                .hasLineCount(3)
                .contains("may not replicate", "may not call", "CREATE PUBLICATION bloomery");

        mend(obstacles);
        assertThat(obstacles(role, "users", "id")).isEmpty();
        assertThat(logOf(role).database().identity())
                .isEqualTo(logOf(db).database().identity())
                .isNotEqualTo(logOf(SqlServer.POSTGRESQL.shared().administration())
                        .database()
                        .identity());
        try (Follower follower = new Follower(role)) {
            Follower.Rows rows = follower.subscribe("users", "id");
            db.execute("SET synchronous_commit = off", "INSERT INTO users VALUES (1)");
            follower.catchUp();
            follower.stream.check();
            assertThat(rows.seen).hasSize(1);
            assertThat(follower.vouchesFor(rows)).isTrue();
        }
    }

    @Test
    void theOwnerOfATableMakesThePublicationItself() throws Exception {
        TestDatabase role = newRole(db, "REPLICATION");
        db.execute("GRANT CREATE ON DATABASE " + db.name() + " TO " + role.user());
        assertThat(obstacles(role, "users", "id")).singleElement().asString().contains("Have an administrator");

        db.execute("ALTER TABLE users OWNER TO " + role.user());
        assertThat(obstacles(role, "users", "id")).isEmpty();
        assertThat(obstacles(role.with("bloomeryPublish=false"), "users", "id")).hasSize(1);
        assertThatThrownBy(() -> new Follower(role.with("bloomeryPublish=false")))
                .hasMessageContaining("may not create it");
        try (Follower follower = new Follower(role.with("bloomeryPublication=user"))) {
            assertThat(follower.vouchesFor(follower.subscribe("users", "id"))).isTrue();
        }
        assertThat(db.text("SELECT pubname || ' ' || tablename FROM pg_publication_tables"))
                .isEqualTo("user users");
    }

    @Test
    void rowSecurityMustNotHideRowsFromTheScan() throws SQLException {
        TestDatabase role = newRole(db, "REPLICATION");
        db.execute("CREATE PUBLICATION bloomery FOR ALL TABLES", "ALTER TABLE users ENABLE ROW LEVEL SECURITY");
        assertThat(obstacles(role, "users", "id")).singleElement().asString().contains("Row security", "BYPASSRLS");
        assertThat(obstacles(db, "users", "id")).isEmpty();
    }

    @Test
    void scansMustReachTheSameDatabase() throws SQLException {
        LoggedDatabase log = logOf(db).database();
        try (Connection same = db.connect();
                Connection other =
                        SqlServer.POSTGRESQL.shared().administration().connect()) {
            log.requireSamePrimary(same);
            assertThatThrownBy(() -> log.requireSamePrimary(other))
                    .hasMessageContaining("reach the database \"postgres\"");
            assertThat(log.obstacles(Postgres.table("users", "id"), other)).hasSize(1);
        }
    }

    @Test
    void theApplicationsOptionsInTheUrlDoNotGetInTheWay() throws Exception {
        String options = "readOnly=true&readOnlyMode=always&preferQueryMode=extended&socketTimeout=1&currentSchema=x"
                + "&ApplicationName=shop&stringtype=unspecified&options=-c%20synchronous_commit%3Doff"
                + "&user=" + db.user() + "&password=" + db.password();
        try (Follower follower = new Follower(db.with(options).as("", ""))) {
            Follower.Rows rows = follower.subscribe("users", "id");
            db.execute("INSERT INTO users VALUES (1)");
            follower.catchUp();
            assertThat(rows.seen).hasSize(1);
        }
    }

    @Test
    void aWrongPasswordIsNotPrinted() {
        assertThatThrownBy(() -> logOf(db.as(db.user(), "hunter2")).database().openStream())
                .hasMessageContainingAll("Cannot connect to " + db.url(), "password authentication failed")
                .hasMessageNotContaining("hunter2");
    }

    /** Runs each obstacle's SQL, up to an alternative that it may offer. */
    private void mend(List<String> obstacles) throws SQLException {
        for (String obstacle : obstacles) {
            db.execute(obstacle.replaceFirst(".* [Rr]un ", "").replaceFirst("; or,.*", ""));
        }
    }
}
