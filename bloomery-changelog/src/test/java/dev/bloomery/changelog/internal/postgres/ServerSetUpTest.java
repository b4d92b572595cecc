package dev.bloomery.changelog.internal.postgres;

import static dev.bloomery.changelog.internal.postgres.Postgres.await;
import static dev.bloomery.changelog.internal.postgres.Postgres.obstacles;
import static dev.bloomery.changelog.internal.postgres.Postgres.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.testkit.SqlInstance;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Servers that are set up in other ways than the shared one. */
class ServerSetUpTest {
    private static SqlInstance server;
    private static TestDatabase db;
    private static String programs;

    @BeforeAll
    static void start() throws Exception {
        server = SqlServer.POSTGRESQL.startPrivate();
        db = server.newDatabase().execute(Postgres.USERS);
        programs = db.text("SELECT setting FROM pg_config WHERE name = 'BINDIR'");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static void restartWith(String... options) throws IOException {
        server.stop();
        server.start(options);
    }

    @Test
    void allSettingsThatMustChangeAreListedAtOnce() throws Exception {
        restartWith("--wal_level=replica", "--max_replication_slots=0", "--max_wal_senders=0");
        assertThat(String.join("\n", obstacles(db, "users", "id")))
                .hasLineCount(3)
                .contains("wal_level is replica", "max_replication_slots is 0", "max_wal_senders");
    }

    @Test
    void aSecondTableNeedsNoSecondSlot() throws Exception {
        restartWith("--max_replication_slots=1", "--max_wal_senders=1");
        try (Follower follower = new Follower(db)) {
            assertThat(obstacles(db, "users", "id")).isEmpty();
        }
    }

    @Test
    void aStreamDoesNotHoldUpAShutdownAndTheFingerprintChanges() throws Exception {
        restartWith();
        try (Follower before = new Follower(db)) {
            String fingerprint = before.subscribe("users", "id").subscription.fingerprint();
            db.execute("INSERT INTO users VALUES (1)");
            server.restart();
            assertThat(Files.readString(server.folder().resolve("server.log")))
                    .doesNotContain("replication timeout", "not properly shut down");
            assertThatThrownBy(() -> before.running.get(90, TimeUnit.SECONDS)).hasCauseInstanceOf(SQLException.class);
            try (Follower after = new Follower(db)) {
                assertThat(after.subscribe("users", "id").subscription.fingerprint())
                        .isNotEqualTo(fingerprint);
            }
        }
    }

    @Test
    void allConnectionsUseTheUrlsTls() throws Exception {
        Path data = server.folder().resolve("data");
        Postgres.runAsOwner(
                data,
                "openssl",
                "req",
                "-x509",
                "-nodes",
                "-newkey",
                "rsa:2048",
                "-days",
                "2",
                "-subj",
                "/CN=127.0.0.1",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-keyout",
                "server.key",
                "-out",
                "server.crt");
        restartWith("--ssl=on");
        try (Follower follower =
                new Follower(db.with("sslmode=verify-full&sslrootcert=" + data.resolve("server.crt")))) {
            Follower.Rows rows = follower.subscribe("users", "id");
            db.execute("INSERT INTO users VALUES (2)");
            follower.catchUp();

            assertThat(rows.seen).containsExactly("null -> [2]");
            assertThat(db.text("SELECT count(*) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)"
                            + " WHERE ssl AND application_name = 'bloomery-changelog'"))
                    .isEqualTo("4");
        }
        await("the slot is gone", () -> Postgres.slots(db) == 0);
    }

    @Test
    void transactionIdsMayWrapAround() throws Exception {
        try (SqlInstance old = SqlServer.POSTGRESQL.startPrivate("--autovacuum=off")) {
            TestDatabase aged = old.administration().execute(Postgres.USERS, "VACUUM FREEZE");
            old.stop();
            Path data = old.folder().resolve("data");
            String almost = Long.toString((1L << 32) - 20);
            Postgres.runAsOwner(data, programs + "/pg_resetwal", "-e", "3", "-x", almost, "-u", almost, ".");
            Postgres.runAsOwner(data, "dd", "if=/dev/zero", "of=pg_xact/0FFF", "bs=8192", "count=32");
            old.start("--autovacuum=off");

            try (Follower follower = new Follower(aged);
                    Connection early = open(aged, "INSERT INTO users VALUES (0)")) {
                Follower.Rows rows = follower.subscribe("users", "id");
                try (Connection writer = aged.connect()) {
                    for (int id = 1; id <= 40; id++) {
                        Postgres.run(writer, "INSERT INTO users VALUES (" + id + ")");
                    }
                }
                follower.catchUp();
                assertThat(Long.parseLong(aged.text("SELECT pg_current_xact_id()")) >> 32)
                        .isEqualTo(4);
                assertThat(rows.transactions).hasSize(40).allMatch(follower.stream.ended());
                assertThat(rows.subscription.isReady()).isFalse();
                early.commit();
                assertThat(rows.subscription.isReady()).isTrue();
            }
        }
    }
}
