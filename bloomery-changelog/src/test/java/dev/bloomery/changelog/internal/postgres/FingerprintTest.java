package dev.bloomery.changelog.internal.postgres;

import static dev.bloomery.changelog.internal.postgres.Postgres.open;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** DDL is not in the stream, so the barrier has to see it. */
@ResourceLock("postgresql")
class FingerprintTest {
    private static final String PARTS = """
            CREATE TABLE parts (id int PRIMARY KEY) PARTITION BY RANGE (id);
            CREATE TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (100) PARTITION BY RANGE (id);
            CREATE TABLE lowest PARTITION OF low FOR VALUES FROM (0) TO (10)""";

    private TestDatabase db;
    private Follower follower;

    @BeforeEach
    void follow() throws SQLException {
        db = SqlServer.POSTGRESQL.newDatabase().execute(Postgres.USERS, PARTS);
        follower = new Follower(db);
    }

    @AfterEach
    void stop() {
        follower.close();
    }

    @Test
    void aChangeShowsEvenAfterItIsUndone() throws Exception {
        for (String change : List.of(
                "ALTER TABLE users RENAME TO away; ALTER TABLE away RENAME TO users",
                "ALTER SCHEMA public RENAME TO away; ALTER SCHEMA away RENAME TO public",
                "ALTER TABLE users RENAME email TO away; ALTER TABLE users RENAME away TO email",
                "ALTER TABLE users ALTER email TYPE text COLLATE \"POSIX\"",
                "ALTER PUBLICATION bloomery DROP TABLE users; ALTER PUBLICATION bloomery ADD TABLE users",
                "ALTER PUBLICATION bloomery SET (publish = 'delete');"
                        + " ALTER PUBLICATION bloomery SET (publish = 'insert, update, delete, truncate')",
                "DROP PUBLICATION bloomery; CREATE PUBLICATION bloomery FOR TABLE users",
                "DROP TABLE users")) {
            Follower.Rows rows = follower.subscribe("users", "id", "email");
            for (int i = 0; i < 3; i++) { // The third barrier in a quiet database is of the cheap kind.
                assertThat(follower.vouchesFor(rows)).isTrue();
            }
            db.execute(change);
            assertThat(follower.vouchesFor(rows)).as(change).isFalse();
        }
    }

    @Test
    void aPartitionThatLeavesAndComesBackShows() throws Exception {
        Follower.Rows rows = follower.subscribe("parts", "id");
        db.execute(
                "ALTER TABLE low DETACH PARTITION lowest",
                "INSERT INTO lowest VALUES (1)",
                "ALTER TABLE low ATTACH PARTITION lowest FOR VALUES FROM (0) TO (10)");
        assertThat(follower.vouchesFor(rows)).isFalse();
    }

    @Test
    void maintenanceAndOtherFollowersChangeNothing() throws Exception {
        Follower.Rows rows = follower.subscribe("users", "id", "email");
        db.execute(
                "INSERT INTO users SELECT generate_series(1, 1000)",
                "VACUUM (FREEZE, ANALYZE)",
                "VACUUM FULL pg_class",
                "CREATE INDEX CONCURRENTLY ON users (email)",
                "CREATE PUBLICATION other FOR TABLE users",
                "DROP PUBLICATION other");
        try (Follower other = new Follower(db)) {
            other.subscribe("parts", "id");
            assertThat(other.subscribe("users", "id", "email").subscription.fingerprint())
                    .isEqualTo(rows.subscription.fingerprint());
        }
        follower.catchUp();
        assertThat(follower.vouchesFor(rows)).isTrue();
    }

    @Test
    void aBarrierDoesNotWaitForALockedTable() throws Exception {
        Follower.Rows parts = follower.subscribe("parts", "id");
        Follower.Rows users = follower.subscribe("users", "id");
        try (Connection migration = open(db, "LOCK parts, users")) {
            assertThat(follower.barrier.end(List.of(users.table, parts.table)).fingerprints())
                    .containsExactly(users.subscription.fingerprint(), parts.subscription.fingerprint())
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void processesThatStartAtOnceAgree() throws Exception {
        TestDatabase fresh = SqlServer.POSTGRESQL.newDatabase().execute(Postgres.USERS);
        List<Future<String>> starts = IntStream.range(0, 6)
                .mapToObj(i -> Postgres.inBackground(() -> {
                    try (Follower process = new Follower(fresh)) {
                        return process.subscribe("users", "id").subscription.fingerprint();
                    }
                }))
                .toList();
        for (Future<String> start : starts) {
            assertThat(start.get(90, TimeUnit.SECONDS)).isEqualTo(starts.get(0).get());
        }
    }
}
