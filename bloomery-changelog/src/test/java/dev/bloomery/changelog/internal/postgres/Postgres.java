package dev.bloomery.changelog.internal.postgres;

import dev.bloomery.changelog.ChangeLog;
import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** What the PostgreSQL tests share. */
final class Postgres {
    static final String USERS = "CREATE TABLE users (id bigint PRIMARY KEY, note text, email text)";

    private Postgres() {}

    static ChangeLog logOf(TestDatabase db) {
        return ChangeLog.of(db.url(), db.user(), db.password());
    }

    static FollowedTable table(String name, String... columns) {
        return new FollowedTable("public", name, List.of(columns));
    }

    static List<String> obstacles(TestDatabase db, String table, String... columns) throws SQLException {
        try (Connection scans = db.connect()) {
            return logOf(db).database().obstacles(table(table, columns), scans);
        }
    }

    /** The same database, as a new role that has only these attributes. */
    static TestDatabase newRole(TestDatabase db, String attributes) throws SQLException {
        String name = "role_" + UUID.randomUUID().toString().replace("-", "");
        db.execute("CREATE ROLE " + name + " LOGIN PASSWORD 'hunter2' " + attributes);
        return db.as(name, "hunter2");
    }

    /** Runs the statements in a transaction, and leaves it open. */
    static Connection open(TestDatabase db, String... statements) throws SQLException {
        Connection connection = db.connect();
        connection.setAutoCommit(false);
        run(connection, statements);
        return connection;
    }

    static void run(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    static <T> Future<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Runs a program in a server's folder, as the user whose files those are. */
    static void runAsOwner(Path folder, String... command) throws Exception {
        List<String> whole = new ArrayList<>();
        if ("root".equals(System.getProperty("user.name"))) {
            Object owner = Files.getAttribute(folder, "unix:uid");
            whole.addAll(List.of("setpriv", "--reuid=" + owner, "--regid=" + owner, "--clear-groups"));
        }
        whole.addAll(List.of(command));
        Process process = new ProcessBuilder(whole)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(whole + " failed: " + output);
        }
    }

    static void set(TestDatabase db, String name, String value) throws Exception {
        db.execute("ALTER SYSTEM SET " + name + " = '" + value + "'", "SELECT pg_reload_conf()");
        await(name + " is set", () -> value.equals(db.text("SHOW " + name)));
    }

    /** The checkpointer switches the wait on, some time after the sessions have seen the setting. */
    static Future<?> commitThatWaitsForAStandby(TestDatabase db, String sql) throws Exception {
        db.execute("CHECKPOINT");
        Future<?> commit = inBackground(() -> db.execute(sql));
        await("the commit waits", () -> aCommitWaits(db));
        return commit;
    }

    static boolean aCommitWaits(TestDatabase db) throws SQLException {
        return db.text("SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'") != null;
    }

    static int version(TestDatabase db) throws SQLException {
        return Integer.parseInt(db.text("SHOW server_version_num")) / 10_000;
    }

    static int slots(TestDatabase db) throws SQLException {
        return Integer.parseInt(
                db.text("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"));
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("Timed out waiting until " + what);
            }
            Thread.sleep(5);
        }
    }
}
