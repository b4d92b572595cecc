package dev.bloomery.changelog.internal.mysql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A JDBC connection to one server, and the questions that are put to it. It never reconnects, and only reads. */
final class Session implements AutoCloseable {
    /** Tells running servers apart. Servers that replicate to each other differ at least in the first. */
    static final String INSTANCE_QUERY =
            "SELECT CONCAT_WS(' ', @@server_id, @@hostname, @@port, HEX(CRC32(@@datadir)))";

    /** The end of the binlog. */
    record LogStatus(String file, long offset) {
        long position() {
            return Position.of(file, offset);
        }
    }

    private final MySqlUrl.Host host;
    private final Connection connection;
    private final Statement statement;
    private final boolean mariaDb;
    private final int[] version;
    private volatile boolean busy;

    private Session(MySqlUrl.Host host, Connection connection) throws SQLException {
        this.host = host;
        this.connection = connection;
        this.statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        connection.setAutoCommit(true);
        // The connection may idle for days. The longest wait_timeout that every platform takes is about 24 days.
        statement.execute("SET SESSION sql_mode = '', sql_quote_show_create = 1, sql_select_limit = 1000000,"
                + " lock_wait_timeout = 3, wait_timeout = 2147483");
        String text = value("SELECT VERSION()");
        this.mariaDb = text.contains("MariaDB");
        this.version = Arrays.stream(text.split("\\D+", 4))
                .limit(3)
                .mapToInt(Integer::parseInt)
                .toArray();
    }

    static Session open(MySqlUrl url, MySqlUrl.Host host) throws SQLException {
        Connection connection = url.connect(host);
        try {
            return new Session(host, connection);
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** Connects to the first of the URL's hosts that is a primary, or else to the last one. */
    static Session open(MySqlUrl url) throws SQLException {
        List<MySqlUrl.Host> hosts = url.hosts();
        List<SQLException> failures = new ArrayList<>();
        for (MySqlUrl.Host host : hosts.subList(0, hosts.size() - 1)) {
            try {
                return open(url, host).closingOnFailure(session -> {
                    session.requirePrimary();
                    return session;
                });
            } catch (SQLException e) {
                failures.add(e);
            }
        }
        try {
            return open(url, hosts.get(hosts.size() - 1));
        } catch (SQLException e) {
            failures.forEach(e::addSuppressed);
            throw e;
        }
    }

    interface Use<T> {
        T of(Session session) throws SQLException;
    }

    /** Hands this session to its new owner. */
    <T> T closingOnFailure(Use<T> use) throws SQLException {
        try {
            return use.of(this);
        } catch (SQLException | RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    MySqlUrl.Host host() {
        return host;
    }

    boolean isMariaDb() {
        return mariaDb;
    }

    boolean isAtLeast(int... least) {
        return Arrays.compare(version, least) >= 0;
    }

    LogStatus logStatus() throws SQLException {
        try (ResultSet row = query(logStatusQuery())) {
            if (!row.next()) {
                throw new SQLException("The binlog of " + host + " is off. Start the server with log_bin.");
            }
            return new LogStatus(row.getString(1), row.getLong(2));
        }
    }

    String logStatusQuery() {
        return !mariaDb && isAtLeast(8, 2) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
    }

    String instance() throws SQLException {
        return value(INSTANCE_QUERY);
    }

    /**
     * Changes when the server is another one or has restarted, and when its binlog was reset. No statement tells of the
     * last but the count of all {@code RESET} statements.
     */
    String fingerprint() throws SQLException {
        // Uptime is counted from the statement's own time, so the difference is exact.
        String started = value("SELECT UNIX_TIMESTAMP() - CAST(VARIABLE_VALUE AS SIGNED) FROM "
                + (mariaDb ? "information_schema" : "performance_schema")
                + ".global_status WHERE VARIABLE_NAME = 'Uptime'");
        return instance() + " started " + started + " resets " + resets();
    }

    String resets() throws SQLException {
        return status("Com_reset");
    }

    void requirePrimary() throws SQLException {
        requireWritable();
        if (replicates()) {
            throw notPrimary("it replicates from another server");
        }
    }

    void requireWritable() throws SQLException {
        if (isOn(value("SELECT @@read_only"))) {
            throw notPrimary("it has read_only = ON");
        }
    }

    private boolean replicates() throws SQLException {
        if (mariaDb) {
            // SHOW SLAVE STATUS would need one more privilege.
            Map<String, String> threads = named("STATUS", "Slaves_running", "Slave_running");
            return threads.values().stream().anyMatch(Session::isOn);
        }
        // The columns Replica_IO_Running and Replica_SQL_Running, under either of their names.
        return rows(isAtLeast(8, 0, 22) ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS").stream()
                .anyMatch(channel ->
                        !channel.get(10).equals("No") || !channel.get(11).equals("No"));
    }

    private NotPrimaryException notPrimary(String why) {
        return new NotPrimaryException("The server at " + host + " is not a primary: " + why
                + ". Give the change log and the data source the address of the one server that takes all writes.");
    }

    static final class NotPrimaryException extends SQLException {
        private static final long serialVersionUID = 1;

        NotPrimaryException(String message) {
            super(message);
        }
    }

    static boolean isOn(@Nullable String value) {
        return value != null && !value.isEmpty() && !value.equals("0") && !value.equalsIgnoreCase("OFF");
    }

    /** Global variables. Those that this server does not have are left out. */
    Map<String, String> variables(String... names) throws SQLException {
        return named("VARIABLES", names);
    }

    String status(String name) throws SQLException {
        String value = named("STATUS", name).get(name);
        if (value == null) {
            throw new SQLException("The server at " + host + " does not report its status " + name + ".");
        }
        return value;
    }

    Map<String, String> named(String kind, String... names) throws SQLException {
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        rows("SHOW GLOBAL " + kind + " WHERE Variable_name IN ('" + String.join("', '", names) + "')")
                .forEach(row -> values.put(row.get(0), row.get(1)));
        return values;
    }

    String value(String query) throws SQLException {
        return rows(query).get(0).get(0);
    }

    /** A NULL comes back as an empty string. */
    List<List<String>> rows(String query) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (ResultSet result = query(query)) {
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<String> row = new ArrayList<>(width);
                for (int i = 1; i <= width; i++) {
                    String value = result.getString(i);
                    row.add(value == null ? "" : value);
                }
                rows.add(row);
            }
        }
        return rows;
    }

    ResultSet query(String query) throws SQLException {
        busy = true;
        try {
            return statement.executeQuery(query);
        } finally {
            busy = false;
        }
    }

    /** Closes from any thread, and ends a query that is under way. Drivers may block for that, so a new thread does it. */
    void abort() {
        Thread closer = new Thread(this::interrupt, "bloomery-binlog-close");
        closer.setDaemon(true);
        closer.start();
    }

    private void interrupt() {
        try {
            if (busy) {
                connection.abort(Runnable::run);
            }
        } catch (SQLException alreadyBroken) {
            // Closing is all that is left to do.
        }
        close();
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException alreadyBroken) {
            // The server frees a broken connection by itself.
        }
    }
}
