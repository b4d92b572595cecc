package dev.bloomery.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** One running SQL server, from {@link SqlServer#startPrivate}. It keeps its port and its data until it is closed. */
public final class SqlInstance implements AutoCloseable {
    private final SqlServer kind;
    private final ServerProcess process;
    private final List<String> command;
    private String[] options = {};

    SqlInstance(SqlServer kind, ServerProcess process, List<String> command) {
        this.kind = kind;
        this.process = process;
        this.command = command;
    }

    /** Creates an empty database. */
    public synchronized TestDatabase newDatabase() throws SQLException {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        administration().execute("CREATE DATABASE " + name);
        return database(name);
    }

    /** The database of that name, for a user who may do everything. Every server in this JVM has the same user. */
    public TestDatabase database(String name) {
        return new TestDatabase(kind.url(port(), name), SqlServer.USER, SqlServer.PASSWORD);
    }

    /** The database that a new server already has. */
    public TestDatabase administration() {
        return database(kind.firstDatabase);
    }

    public int port() {
        return process.port();
    }

    /** Holds {@code server.log}, and the server's own files under {@code data}. */
    public Path folder() {
        return process.folder();
    }

    /** The id of the server's main process. It changes at each start. */
    public long pid() {
        return process.pid();
    }

    /** Starts the stopped server with these options in place of the last ones, and waits until it answers. */
    public synchronized void start(String... options) throws IOException {
        this.options = options.clone();
        List<String> whole = new ArrayList<>(command);
        whole.addAll(List.of(options));
        process.start(whole, () -> administration().execute("SELECT 1"));
    }

    /** Shuts the server down cleanly, if it runs, and starts it with the same options. */
    public synchronized void restart() throws IOException {
        stop();
        start(options);
    }

    /** Shuts the server down cleanly. */
    public void stop() throws IOException {
        process.stop(kind.stopSignal);
    }

    /** Ends all of the server's processes as a crash does, so that its next start has to recover. */
    public void kill() throws IOException {
        process.stop(kind.crashSignal);
    }

    /** Sends a signal such as {@code STOP} or {@code CONT} to the main process. PostgreSQL's sessions do not get it. */
    public void signal(String signal) throws IOException {
        process.signal(signal);
    }

    @Override
    public void close() {
        process.close();
    }
}
