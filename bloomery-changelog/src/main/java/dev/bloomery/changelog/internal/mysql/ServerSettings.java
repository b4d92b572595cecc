package dev.bloomery.changelog.internal.mysql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The global variables that decide whether a server's binlog can be followed, and how. */
final class ServerSettings {
    private static final int PRIVILEGE_NEEDED = 1227;

    private final boolean mariaDb;
    private final Map<String, String> variables;

    ServerSettings(Session session) throws SQLException {
        this.mariaDb = session.isMariaDb();
        this.variables = session.variables(
                "version",
                "log_bin",
                "binlog_format",
                "binlog_row_image",
                "binlog_order_commits",
                "binlog_storage_engine",
                "lower_case_table_names",
                "innodb_native_foreign_keys",
                "show_gipk_in_create_table_and_information_schema",
                "wsrep_on",
                "group_replication_group_name",
                "group_replication_single_primary_mode");
    }

    /** What keeps every table on this server from being followed, but for the right to read the binlog itself. */
    List<String> obstacles(Session session) throws SQLException {
        List<String> obstacles = new ArrayList<>();
        if (!(mariaDb ? session.isAtLeast(10, 5) : session.isAtLeast(8))) {
            obstacles.add("The server's version is " + get("version") + ". Upgrade it to MySQL 8 or MariaDB 10.5.");
            return obstacles;
        }
        if (!isOn("log_bin")) {
            obstacles.add("The binlog is off. Add log_bin to the server's configuration, and restart it.");
        }
        if (!get("binlog_storage_engine").isEmpty()) {
            obstacles.add("The binlog is kept inside " + get("binlog_storage_engine") + ", where it has no positions."
                    + " Remove binlog_storage_engine from the server's configuration, and restart it.");
        }
        if (!get("binlog_format").equals("ROW")) {
            obstacles.add("With binlog_format = " + get("binlog_format") + " the binlog lacks the rows of most writes. "
                    + howToSet("binlog_format", "ROW"));
        }
        if (get("binlog_row_image").equals("MINIMAL")) {
            obstacles.add("With binlog_row_image = MINIMAL the binlog lacks default values and old values. "
                    + howToSet("binlog_row_image", "FULL"));
        }
        if (get("binlog_order_commits").equals("OFF")) {
            obstacles.add("With binlog_order_commits = OFF a busy server cannot show which logged rows are visible. Run"
                    + " SET PERSIST binlog_order_commits = ON.");
        }
        if (isOn("wsrep_on")) {
            obstacles.add("The server is a Galera node (wsrep_on = ON), so a commit on another node reaches its binlog"
                    + " late. Guard the table with wrapped writes instead.");
        }
        if (isOn("group_replication_group_name") && !isOn("group_replication_single_primary_mode")) {
            obstacles.add("The server is one of several primaries, so a commit on another reaches its binlog late. Set"
                    + " group_replication_single_primary_mode = ON.");
        }
        try {
            // This comes first because it tells a missing privilege.
            session.rows(session.logStatusQuery()).forEach(status -> addFilters(status, obstacles));
            session.requirePrimary();
        } catch (Session.NotPrimaryException e) {
            obstacles.add(String.valueOf(e.getMessage()));
        } catch (SQLException e) {
            obstacles.add(missingGrant(e, session, mariaDb ? "BINLOG MONITOR" : "REPLICATION CLIENT"));
        }
        return obstacles;
    }

    /**
     * A filter that lets the table's rows through is refused too. It judges DDL by the session's default database, so a
     * table could be swapped from another one without a word in the log.
     */
    private static void addFilters(List<String> logStatus, List<String> obstacles) {
        List<String> options = List.of("binlog_do_db", "binlog_ignore_db");
        for (int i = 0; i < options.size(); i++) {
            if (!logStatus.get(2 + i).isEmpty()) {
                obstacles.add("With " + options.get(i) + " = " + logStatus.get(2 + i) + " the binlog leaves out some"
                        + " databases' rows, and all DDL from sessions that use those databases. Remove "
                        + options.get(i) + " from the server's configuration, and restart it.");
            }
        }
    }

    /** The obstacle that a refusal stands for. Any other failure is thrown again. */
    static String missingGrant(SQLException failure, Session session, String privilege) throws SQLException {
        if (!isDenial(failure)) {
            throw failure;
        }
        return "The change log's user lacks a privilege. Run: GRANT " + privilege + " ON *.* TO " + account(session)
                + ";";
    }

    static boolean isDenial(SQLException failure) {
        return failure.getErrorCode() == PRIVILEGE_NEEDED;
    }

    static String account(Session session) throws SQLException {
        String account = session.value("SELECT CURRENT_USER()").replace("'", "''");
        int at = account.lastIndexOf('@');
        return "'" + account.substring(0, at) + "'@'" + account.substring(at + 1) + "'";
    }

    String howToSet(String variable, String value) {
        String assignment = variable + " = " + value;
        return (mariaDb
                        ? "Put " + assignment + " in the server's configuration, run SET GLOBAL " + assignment
                        : "Run SET PERSIST " + assignment)
                + ", and reconnect every writer.";
    }

    boolean hasBinlog() {
        return isOn("log_bin");
    }

    boolean ignoresCaseOfTables() {
        return isOn("lower_case_table_names");
    }

    /** From 9.6 on, MySQL can run cascades itself, and then logs the children's rows. */
    boolean logsCascades() {
        return get("innodb_native_foreign_keys").equals("OFF");
    }

    boolean leavesOutBlobs() {
        return get("binlog_row_image").equals("NOBLOB");
    }

    boolean hidesGeneratedPrimaryKeys() {
        return get("show_gipk_in_create_table_and_information_schema").equals("OFF");
    }

    private boolean isOn(String variable) {
        return Session.isOn(variables.get(variable));
    }

    private String get(String variable) {
        return variables.getOrDefault(variable, "");
    }
}
