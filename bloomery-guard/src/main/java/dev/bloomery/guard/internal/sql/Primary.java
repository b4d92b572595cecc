package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.internal.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The database that a guard started on. A pool may later hand out a connection to a replica, or to another tenant's
 * database, whose rows would make a filter that lacks keys. So each transaction first asks where it is.
 *
 * <p>Another server is accepted only behind the URL of the first connection. That is a failover, which the application
 * follows too.
 */
final class Primary {
    private final ConnectionSource connections;
    private final Dialect dialect;
    private final boolean replicaAllowed;

    /** May hold a password, so it is never printed. */
    private final @Nullable String url;

    private volatile String server;

    Primary(ConnectionSource connections, Dialect dialect, boolean replicaAllowed, ReadTransaction first)
            throws SQLException {
        this.connections = connections;
        this.dialect = dialect;
        this.replicaAllowed = replicaAllowed;
        this.url = first.connection.getMetaData().getURL();
        this.server = first.server.name();
        refuseReplica(first);
    }

    /** @throws GuardException if the connection reaches a replica or another database */
    <T extends @Nullable Object> T read(TimeLimit limit, ReadTransaction.Work<T> work) throws SQLException {
        try (Connection connection = connections.open()) {
            return readOn(connection, limit, work);
        }
    }

    /** The check runs before the transaction, so that it cannot take its snapshot. */
    <T extends @Nullable Object> T scan(Source.ScanCheck check, ReadTransaction.Work<T> work) throws SQLException {
        try (Connection connection = connections.open()) {
            check.accept(connection);
            return readOn(connection, TimeLimit.STREAM, work);
        }
    }

    /** A connection that has just been checked as for {@link #read}. */
    Connection open() throws SQLException {
        Connection connection = connections.open();
        try {
            return readOn(connection, TimeLimit.SMALL_QUERY, transaction -> connection);
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** The server that the last transaction reached. */
    String server() {
        return server;
    }

    private <T extends @Nullable Object> T readOn(Connection connection, TimeLimit limit, ReadTransaction.Work<T> work)
            throws SQLException {
        return ReadTransaction.run(connection, dialect, limit, transaction -> {
            refuseReplica(transaction);
            refuseOtherServer(transaction);
            return work.run(transaction);
        });
    }

    private void refuseReplica(ReadTransaction transaction) throws SQLException {
        String sign = replicaAllowed ? null : dialect.signOfReplica(transaction);
        if (sign != null) {
            throw new GuardException("The guard's connection reaches a replica: " + transaction.server.name() + " "
                    + sign + ". A replica may lack committed rows, which the guard would then report as absent. Give"
                    + " the guard connections to the primary. If every write to the table is made on this server,"
                    + " call allowReplica().");
        }
    }

    private void refuseOtherServer(ReadTransaction transaction) throws SQLException {
        String reached = transaction.server.name();
        String known = server;
        if (reached.equals(known)) {
            return;
        }
        if (!Objects.equals(url, transaction.connection.getMetaData().getURL())) {
            throw new GuardException("The guard started on " + known + ", but its connection now reaches " + reached
                    + ". Give the guard connections to one database, and build one guard for each tenant's database.");
        }
        server = reached;
    }
}
