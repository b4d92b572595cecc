package dev.bloomery.cli.trial;

import dev.bloomery.cli.sql.Engine;
import dev.bloomery.cli.sql.LogAddress;
import dev.bloomery.cli.sql.Table;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A PostgreSQL publication that lasts for one trial, so that the services' own is never changed. Its name ends in the
 * process id of a session that stays open. By that, a later trial knows the publication of one that was killed.
 */
final class TrialPublication implements AutoCloseable {
    static final String PREFIX = "bloomery_trial_";

    private static final String ABANDONED = """
            SELECT pubname FROM pg_catalog.pg_publication
            WHERE pubname ~ '^bloomery_trial_[0-9]+$' AND pg_catalog.pg_has_role(pubowner, 'USAGE')
              AND substr(pubname, 16) NOT IN (
                  SELECT pid::text FROM pg_catalog.pg_stat_activity WHERE pid <> pg_catalog.pg_backend_pid())""";

    private final LogAddress address;
    private final Connection session;
    private final String name;

    /** The table must have passed the change log's checks, or publishing it could make its updates fail. */
    TrialPublication(LogAddress address, Table table) throws SQLException {
        this.address = address;
        this.session = address.connect();
        try {
            name = PREFIX + values("SELECT pg_catalog.pg_backend_pid()").get(0);
            for (String abandoned : values(ABANDONED)) {
                change(session, "DROP PUBLICATION IF EXISTS " + abandoned);
            }
            boolean hasGenerated = session.getMetaData().getDatabaseMajorVersion() >= 18;
            change(
                    session,
                    "CREATE PUBLICATION " + name + " FOR TABLE " + table.sql(Engine.POSTGRESQL)
                            + (hasGenerated ? " WITH (publish_generated_columns = stored)" : ""));
        } catch (SQLException e) {
            session.close();
            throw e;
        }
    }

    String name() {
        return name;
    }

    private List<String> values(String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = session.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }

    /** It waits for no standby, and only briefly for a lock. */
    private static void change(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("BEGIN READ WRITE; SET LOCAL synchronous_commit = local; SET LOCAL lock_timeout = '2s'; "
                    + sql + "; COMMIT");
        }
    }

    /** Uses a new connection, since the first may have broken meanwhile. */
    @Override
    public void close() throws SQLException {
        try (session;
                Connection fresh = address.connect()) {
            change(fresh, "DROP PUBLICATION IF EXISTS " + name);
        }
    }
}
