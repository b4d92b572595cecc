package dev.bloomery.changelog.internal.postgres;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/**
 * A temporary replication slot, and the session that streams from it. The server drops the slot when the session ends.
 * The driver's own stream class is not used, because it hides the keepalives that carry an idle stream's position.
 */
final class Slot implements AutoCloseable {
    static final String PREFIX = "bloomery_";
    static final String TIMED_OUT = "57014";

    /** A healthy server asks for a reply every ten seconds. */
    private static final int SILENCE_SECONDS = 60;

    private static final long EPOCH_2000_MILLIS = 946_684_800_000L;
    private static final int STATUS_LENGTH = 34;

    private final String name = PREFIX + UUID.randomUUID().toString().replace("-", "");
    private final Session session;
    private final long start;
    private final CopyDual copy;

    /** Making a slot waits for the write transactions that are open on the server, at most for the given time. */
    Slot(Connector connector, Instance instance, int seconds) throws SQLException {
        Connection connection = connector.replication(seconds);
        session = new Session(connection);
        try {
            if (!Instance.of(session).equals(instance)) {
                throw Instance.several(connector);
            }
            connection.setNetworkTimeout(Runnable::run, (seconds + 15) * 1000);
            start = create(seconds);
            connection.setNetworkTimeout(Runnable::run, SILENCE_SECONDS * 1000);
            copy = connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyDual("START_REPLICATION SLOT %s LOGICAL 0/0 (proto_version '1', publication_names '%s')"
                            .formatted(name, connector.publication()));
        } catch (SQLException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** By SQL, since the time-outs do not apply to the replication command {@code CREATE_REPLICATION_SLOT}. */
    private long create(int seconds) throws SQLException {
        try {
            session.execute("SET client_connection_check_interval = '500ms'");
        } catch (SQLException e) {
            // A server on Windows cannot notice that a waiting client has gone. It relies on the time-out.
            if (!"22023".equals(e.getSQLState())) {
                throw e;
            }
        }
        try {
            return session.row(
                    "SELECT (lsn - '0/0')::int8 FROM pg_create_logical_replication_slot(?::name, 'pgoutput', true)",
                    row -> row.getLong(1),
                    name);
        } catch (SQLException e) {
            if (!TIMED_OUT.equals(e.getSQLState())) {
                throw e;
            }
            throw new SQLException(
                    "A replication slot cannot be made until the server's open write transactions have ended, and one"
                            + " was still open after " + seconds
                            + " s. Look in pg_stat_activity and pg_prepared_xacts.",
                    e.getSQLState(),
                    e);
        }
    }

    String name() {
        return name;
    }

    /** Every transaction that commits from here on is streamed. */
    long start() {
        return start;
    }

    /** Waits for the next message. */
    ByteBuffer read() throws SQLException {
        byte[] message = copy.readFromCopy(true);
        if (message == null) {
            throw new SQLException("The server has ended the stream. It may be shutting down.", "08006");
        }
        return ByteBuffer.wrap(message);
    }

    /**
     * Tells the server that this process is alive. The flushed position is left out, because the server never counts a
     * client without one as a synchronous standby. A server that shuts down then waits only for {@code received}.
     */
    void reportReceived(long received) throws SQLException {
        write(received, 0);
        copy.flushCopy();
    }

    /**
     * Lets the server remove the WAL before {@code released}. A second report, in the same packet, takes the flushed
     * position back; the slot does not move back with it.
     */
    void release(long released, long received) throws SQLException {
        write(released, released);
        reportReceived(received);
    }

    private void write(long written, long flushed) throws SQLException {
        ByteBuffer status = ByteBuffer.allocate(STATUS_LENGTH)
                .put((byte) 'r')
                .putLong(written)
                .putLong(flushed)
                .putLong(0)
                .putLong(TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis() - EPOCH_2000_MILLIS))
                .put((byte) 0);
        copy.writeToCopy(status.array(), 0, STATUS_LENGTH);
    }

    @Override
    public void close() {
        session.close();
    }
}
