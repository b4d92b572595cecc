package dev.bloomery.changelog.internal.postgres;

import dev.bloomery.changelog.internal.Login;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Opens the follower's own connections. Their settings go in the start-up packet, where they override the role's. A
 * {@code SET} would reach the application's sessions if the URL led to a pooler.
 */
final class Connector {
    static final String APPLICATION_NAME = "bloomery-changelog";
    static final String POOLER = "The change log's URL reaches a connection pooler. Give the primary's own address.";

    private static final String PUBLICATION_OPTION = "bloomeryPublication";
    private static final String PUBLISH_OPTION = "bloomeryPublish";

    /** How long the server keeps the slot of a process that has stopped answering. */
    private static final int SLOT_TIMEOUT_SECONDS = 20;

    private static final String COMMON = " -c search_path=pg_catalog -c default_transaction_read_only=off"
            + " -c default_transaction_isolation=read\\ committed -c client_min_messages=error";

    /**
     * With {@code synchronous_commit = off} a barrier's message waits for the WAL writer, and with {@code on} for a
     * standby. The lock time-out is just above the second after which autovacuum gives way. The planner's settings keep
     * catalog queries on their indexes, under one plan.
     */
    private static final String QUERIES = " -c synchronous_commit=local -c statement_timeout=10s -c lock_timeout=1500ms"
            + " -c plan_cache_mode=force_generic_plan -c jit=off -c enable_seqscan=off -c enable_bitmapscan=off"
            + " -c enable_hashjoin=off -c enable_mergejoin=off";

    /** {@code wal_sender_timeout} applies only while a session streams, and {@code idle_session_timeout} before that. */
    private static final String REPLICATION = " -c bytea_output=hex -c lock_timeout=0 -c wal_sender_timeout="
            + SLOT_TIMEOUT_SECONDS + "s -c idle_session_timeout=" + SLOT_TIMEOUT_SECONDS + "s";

    /** Options that are meant for the application's connections. In the URL they would override those given here. */
    private static final Set<String> IGNORED = Set.of(
            "ApplicationName",
            "assumeMinServerVersion",
            "autosave",
            "currentSchema",
            "preferQueryMode",
            "prepareThreshold",
            "readOnly",
            "replication",
            "socketTimeout",
            "targetServerType");

    /** Options that are taken out of the URL, which the driver logs, and passed beside it. */
    private static final Set<String> MOVED =
            Set.of("user", "password", "sslpassword", "options", PUBLICATION_OPTION, PUBLISH_OPTION);

    private final Login login;
    private final Driver driver;
    private final String address;
    private final Properties given = new Properties();

    Connector(Login login) {
        this.login = login;
        String[] parts = login.url().split("\\?", 2);
        if (!parts[0].equals(login.toString())) {
            throw new IllegalArgumentException("PostgreSQL's driver cannot read the credentials or options in the URL "
                    + login + ". Write them as ?user=NAME&password=SECRET, or use ChangeLog.of(url, user, password).");
        }
        StringJoiner kept = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String option : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            String[] pair = option.split("=", 2);
            if (MOVED.contains(pair[0])) {
                given.setProperty(pair[0], pair.length == 1 ? "" : decode(pair[0], pair[1]));
            } else if (!IGNORED.contains(pair[0])) {
                kept.add(option);
            }
        }
        if (parts[0].contains(",")) {
            given.setProperty("targetServerType", "primary");
        }
        // Only these names mean the same in SQL and in the stream's options.
        require(PUBLICATION_OPTION, "[a-z_][a-z0-9_]{0,62}", "up to 63 lower-case letters, digits and underscores");
        require(PUBLISH_OPTION, "true|false", "true or false");
        this.address = parts[0] + kept;
        this.driver = login.driver("org.postgresql.Driver", "org.postgresql:postgresql");
    }

    private String decode(String option, String value) {
        try {
            return URLDecoder.decode(value, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException quotesTheValue) {
            throw new IllegalArgumentException(
                    "The option \"" + option + "\" in the URL " + login + " has a stray %. Write it as %25.");
        }
    }

    private void require(String option, String pattern, String allowed) {
        String value = given.getProperty(option);
        if (value != null && !value.matches(pattern)) {
            throw new IllegalArgumentException(option + " is \"" + value + "\". Use " + allowed + ".");
        }
    }

    /** Whether the user lets the guard create and extend the publication. */
    boolean mayPublish() {
        return Boolean.parseBoolean(given.getProperty(PUBLISH_OPTION, "true"));
    }

    String publication() {
        return given.getProperty(PUBLICATION_OPTION, Publication.DEFAULT_NAME);
    }

    /** A session for short statements, each in a transaction of its own. */
    Session session() throws SQLException {
        Properties options = options(QUERIES);
        try {
            return new Session(login.connect(driver, address, options));
        } catch (SQLException e) {
            boolean pooled = String.valueOf(e.getMessage()).contains("unsupported startup parameter");
            throw pooled ? new SQLException(POOLER, e.getSQLState(), e) : e;
        }
    }

    /** A session that can stream. Each statement in it, such as the one that makes the slot, gets the given time. */
    Connection replication(int statementSeconds) throws SQLException {
        Properties options = options(REPLICATION + " -c statement_timeout=" + statementSeconds + "s");
        options.setProperty("replication", "database");
        options.setProperty("preferQueryMode", "simple");
        return login.connect(driver, address, options);
    }

    private Properties options(String settings) {
        Properties options = new Properties();
        options.putAll(given);
        options.setProperty("options", (given.getProperty("options", "") + COMMON + settings).strip());
        options.setProperty("ApplicationName", APPLICATION_NAME);
        options.setProperty("assumeMinServerVersion", "10");
        options.setProperty("socketTimeout", "15");
        options.setProperty("tcpKeepAlive", "true");
        return options;
    }

    @Override
    public String toString() {
        return login.toString();
    }
}
