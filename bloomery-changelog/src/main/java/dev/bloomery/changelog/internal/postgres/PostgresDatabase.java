package dev.bloomery.changelog.internal.postgres;

import dev.bloomery.changelog.internal.Login;
import dev.bloomery.guard.spi.log.BarrierSession;
import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The log of one PostgreSQL database. */
public final class PostgresDatabase implements LoggedDatabase {
    private static final int FIRST_SLOT_SECONDS = 10;
    private static final int MAX_SLOT_SECONDS = 320;

    private static final String ROW_SECURITY = """
            SELECT pg_catalog.quote_ident(current_user)
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ? AND c.relname = ? AND pg_catalog.row_security_active(c.oid)""";

    private final Connector connector;

    /** Short at first, so that stats soon name the cause. It grows for servers whose transactions are always long. */
    private volatile int slotSeconds = FIRST_SLOT_SECONDS;

    private volatile @Nullable PostgresStream latest;

    public PostgresDatabase(Login login) {
        connector = new Connector(login);
    }

    @Override
    public List<String> obstacles(FollowedTable followed, Connection scans) throws SQLException {
        try (Session session = connector.session()) {
            Server server = Server.of(session);
            if (server.major() < 14) {
                return List.of(
                        "The server runs PostgreSQL " + server.major() + ". Following its log needs 14 or newer.");
            }
            if (!server.direct()) {
                return List.of(Connector.POOLER);
            }
            Instance instance = Instance.of(session);
            if (instance.standby()) {
                return List.of(Instance.STANDBY);
            }
            List<String> obstacles = new ArrayList<>(server.obstacles());
            replicationObstacle(server).ifPresent(obstacles::add);
            Table table = Table.read(session, followed);
            obstacles.addAll(table.obstacles(server));
            obstacles.addAll(new Publication(session, server, connector).obstacles(table));
            obstacles.addAll(scanObstacles(followed, instance, scans));
            return obstacles;
        }
    }

    /** Managed services each grant replication in their own way, so the only sure test is to connect. */
    private Optional<String> replicationObstacle(Server server) throws SQLException {
        try {
            connector.replication(FIRST_SLOT_SECONDS).close();
            return Optional.empty();
        } catch (SQLException e) {
            return switch (String.valueOf(e.getSQLState())) {
                case "42501" ->
                    Optional.of("The role " + server.role() + " may not replicate. Run ALTER ROLE " + server.role()
                            + " REPLICATION; or, on Amazon RDS, GRANT rds_replication TO " + server.role() + ";");
                case "53300" ->
                    server.followed()
                            ? Optional.empty()
                            : Optional.of("No WAL sender is free. Raise max_wal_senders, and restart the server.");
                default -> throw e;
            };
        }
    }

    private static List<String> scanObstacles(FollowedTable table, Instance instance, Connection scans)
            throws SQLException {
        Session borrowed = new Session(scans);
        Instance scanned = Instance.of(borrowed);
        if (!scanned.equals(instance)) {
            return List.of(instance.mismatch(scanned));
        }
        return borrowed.rows(
                ROW_SECURITY,
                row -> "Row security hides rows of " + table + " from the role " + row.getString(1)
                        + ", which scans it. Give the guard connections of a role with BYPASSRLS.",
                table.schema(),
                table.name());
    }

    /** The cluster's identifier is the same on its standbys, so it outlives a failover. */
    @Override
    public String identity() throws SQLException {
        try (Session session = connector.session()) {
            return session.row(
                    "SELECT concat_ws('/', 'postgresql', system_identifier, current_database(), ?) FROM pg_control_system()",
                    row -> row.getString(1),
                    connector.publication());
        }
    }

    @Override
    public void requireSamePrimary(Connection scans) throws SQLException {
        PostgresStream stream = latest;
        Instance logged;
        if (stream != null && !stream.isClosed()) {
            logged = stream.instance();
        } else {
            try (Session session = connector.session()) {
                logged = Instance.primary(session);
            }
        }
        Instance scanned = Instance.of(new Session(scans));
        if (!scanned.equals(logged)) {
            // The application may have moved to a new primary, so filters that exist must not be trusted either.
            throw stream == null ? new SQLException(logged.mismatch(scanned)) : stream.fail(logged.mismatch(scanned));
        }
    }

    @Override
    public BarrierSession openBarrier() throws SQLException {
        Session session = connector.session();
        try {
            return new PostgresBarrier(session, Instance.primary(session), connector.publication());
        } catch (SQLException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public LogStream openStream() throws SQLException {
        List<Session> sessions = new ArrayList<>();
        int seconds = slotSeconds;
        try {
            sessions.add(connector.session());
            sessions.add(connector.session());
            PostgresStream stream = new PostgresStream(connector, sessions.get(0), sessions.get(1), seconds);
            slotSeconds = FIRST_SLOT_SECONDS;
            latest = stream;
            return stream;
        } catch (SQLException | RuntimeException e) {
            sessions.forEach(Session::close);
            if (e instanceof SQLException failure && Slot.TIMED_OUT.equals(failure.getSQLState())) {
                slotSeconds = Math.min(2 * seconds, MAX_SLOT_SECONDS);
            }
            throw e;
        }
    }

    @Override
    public String toString() {
        return connector.toString();
    }
}
