package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.changelog.internal.Login;
import dev.bloomery.guard.spi.log.BarrierSession;
import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The binlog of a MySQL or MariaDB server. One binlog holds all of the server's databases. */
public final class MySqlDatabase implements LoggedDatabase {
    private final MySqlUrl url;
    private volatile @Nullable BinlogStream latestStream;

    public MySqlDatabase(Login login) {
        this.url = new MySqlUrl(login);
    }

    @Override
    public List<String> obstacles(FollowedTable table, Connection scans) throws SQLException {
        try (Session session = Session.open(url)) {
            ServerSettings settings = new ServerSettings(session);
            List<String> obstacles = settings.obstacles(session);
            if (settings.hasBinlog()) {
                tryDump(session, obstacles);
            }
            String other = otherServer(scans, session.instance());
            if (other != null) {
                obstacles.add(other);
            }
            try {
                TableLayout.read(session, settings, table);
            } catch (TableLayout.UnfitException e) {
                obstacles.addAll(e.obstacles());
            }
            return obstacles;
        }
    }

    /** Only a real attempt takes roles, TLS and the kind of password into account. */
    private void tryDump(Session session, List<String> obstacles) throws SQLException {
        Session.LogStatus start;
        try {
            start = session.logStatus();
        } catch (SQLException noPrivilege) {
            start = new Session.LogStatus("", 4); // The start of the oldest file.
        }
        try {
            DumpConnection.probe(url, session, start);
        } catch (SQLException e) {
            obstacles.add(
                    ServerSettings.isDenial(e)
                            ? ServerSettings.missingGrant(e, session, "REPLICATION SLAVE")
                            : String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String identity() throws SQLException {
        try (Session session = Session.open(url)) {
            return session.instance();
        }
    }

    @Override
    public void requireSamePrimary(Connection scans) throws SQLException {
        // After a failover the URL may lead to another server than the one that is still being read.
        BinlogStream stream = latestStream;
        String other = otherServer(scans, stream == null || stream.isClosed() ? identity() : stream.instance());
        if (other != null) {
            // The application may have moved to a new primary, so filters that exist must not be trusted either.
            throw stream == null ? new SQLException(other) : stream.fail(other);
        }
    }

    private @Nullable String otherServer(Connection scans, String instance) throws SQLException {
        try (Statement statement = scans.createStatement();
                ResultSet row = statement.executeQuery(Session.INSTANCE_QUERY)) {
            String reached = row.next() ? row.getString(1) : "";
            return instance.equals(reached)
                    ? null
                    : "The data source reaches the server '" + reached + "', but the change log " + url
                            + " is that of '" + instance + "'. Give both the address of the primary, not of a replica.";
        }
    }

    @Override
    public BarrierSession openBarrier() throws SQLException {
        return Session.open(url).closingOnFailure(MySqlBarrier::new);
    }

    @Override
    public LogStream openStream() throws SQLException {
        BinlogStream stream = Session.open(url).closingOnFailure(session -> new BinlogStream(url, session));
        latestStream = stream;
        return stream;
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
