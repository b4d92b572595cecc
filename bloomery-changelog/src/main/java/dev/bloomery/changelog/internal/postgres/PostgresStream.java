package dev.bloomery.changelog.internal.postgres;

import dev.bloomery.changelog.internal.postgres.Fingerprints.Reading;
import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.guard.spi.log.Subscription;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One slot's stream. It has three connections: the slot's, one for the catalog, and one that only takes snapshots. */
final class PostgresStream implements LogStream {
    /** The stream gives its slot up when that holds this many times {@code max_wal_size}. */
    private static final int WAL_LIMIT = 4;

    private static final String HELD_WAL = """
            SELECT coalesce(pg_current_wal_lsn() - restart_lsn, 0)::int8, pg_size_bytes(current_setting('max_wal_size'))
            FROM pg_replication_slots WHERE slot_name = ?::name""";

    private static final int SUBSCRIBE_ATTEMPTS = 4;

    /**
     * The server writes each row to the socket by itself. A reader that keeps up is woken for every one, which costs the
     * server more than decoding does. So inside a large transaction the reader pauses, and lets rows collect. That made
     * a bulk insert about 1.5 times as fast. Smaller transactions never wait.
     */
    private static final int ROWS_BETWEEN_PAUSES = 1000;

    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(2);

    private record HeldWal(long bytes, long maxWalSize) {}

    private final Connector connector;
    private final Session catalog;
    private final Session snapshots;
    private final Instance instance;
    private final Fingerprints fingerprints;
    private final Publication publishedAtStart;
    private final Slot slot;
    private final Subscriptions subscriptions = new Subscriptions();
    private volatile boolean closed;
    private volatile @Nullable String failure;

    /** The caller closes the two sessions if this throws. */
    PostgresStream(Connector connector, Session catalog, Session snapshots, int slotSeconds) throws SQLException {
        this.connector = connector;
        this.catalog = catalog;
        this.snapshots = snapshots;
        this.instance = Instance.primary(catalog);
        if (!Instance.of(snapshots).equals(instance)) {
            throw Instance.several(connector);
        }
        this.fingerprints = new Fingerprints(catalog, instance, connector.publication());
        Server server = Server.of(catalog);
        refuse(server.obstacles());
        publication(server).createIfMissing();
        this.publishedAtStart = publication(server);
        this.slot = new Slot(connector, instance, slotSeconds);
    }

    Instance instance() {
        return instance;
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public void run(LongConsumer applied) throws SQLException {
        try {
            read(applied);
        } catch (SQLException e) {
            if (failure != null) {
                throw new SQLException(failure, e);
            }
            if (!closed) {
                throw e;
            }
        } finally {
            slot.close();
        }
    }

    private void read(LongConsumer applied) throws SQLException {
        PgOutput output = new PgOutput(subscriptions);
        Acknowledger acknowledger = new Acknowledger(slot, snapshots);
        long position = slot.start();
        long sincePosition = 0;
        applied.accept(position);
        while (!closed) {
            ByteBuffer message = slot.read();
            byte kind = message.get();
            long reached;
            boolean replyRequested = false;
            if (kind == 'w') {
                message.position(message.position() + 3 * Long.BYTES); // two positions and a time
                reached = output.decode(message);
            } else if (kind == 'k') {
                // The server has sent all commits before this, and sends a keepalive whenever it has caught up.
                reached = message.getLong();
                message.getLong(); // time
                replyRequested = message.get() != 0;
            } else {
                throw PgOutput.unknown("packet", kind);
            }
            if (reached > position) {
                position = reached;
                sincePosition = 0;
                applied.accept(position);
            } else if (kind == 'w' && ++sincePosition % ROWS_BETWEEN_PAUSES == 0) {
                LockSupport.parkNanos(PAUSE);
            }
            acknowledger.afterMessage(position, replyRequested);
        }
    }

    @Override
    public Subscription subscribe(FollowedTable followed, RowListener listener) throws SQLException {
        Server server = Server.of(catalog);
        for (int attempt = 0; attempt < SUBSCRIBE_ATTEMPTS; attempt++) {
            // Equal fingerprints before and after show that they belong to what was read between them.
            Reading first = fingerprints.read(List.of(followed));
            Table table = Table.read(catalog, followed);
            Publication publication = publication(server);
            List<String> obstacles = new ArrayList<>(table.obstacles(server));
            obstacles.addAll(publication.obstacles(table));
            refuse(obstacles);
            if (!publication.covers(table)) {
                publication.publish(table);
                continue;
            }
            if (!server.tablesMayJoinStreams() && !publication.isUnchangedSince(publishedAtStart, table)) {
                throw fail("This release of PostgreSQL needs a new stream now that " + followed + " is published.");
            }
            if (!server.partitionsMayJoinStreams() && publication.hasAttachmentSince(publishedAtStart, table)) {
                throw fail(
                        "This release of PostgreSQL needs a new stream now that " + followed + " has a new partition.");
            }
            Reading last = fingerprints.read(List.of(followed));
            if (last.fingerprints().equals(first.fingerprints())) {
                TableSubscription subscription = new TableSubscription(table, last, listener, subscriptions, catalog);
                subscription.join();
                return subscription;
            }
        }
        throw new SQLException("The definition of " + followed + " keeps changing.");
    }

    private Publication publication(Server server) throws SQLException {
        return new Publication(catalog, server, connector);
    }

    private static void refuse(List<String> obstacles) throws SQLException {
        if (!obstacles.isEmpty()) {
            throw new SQLException(String.join(" ", obstacles));
        }
    }

    @Override
    public Predicate<Object> ended() throws SQLException {
        Snapshot snapshot = Snapshot.take(snapshots);
        return handle -> handle instanceof PgOutput.Transaction transaction && snapshot.hasEnded(transaction.xid());
    }

    @Override
    public void check() throws SQLException {
        Optional<String> standby = Server.of(catalog).synchronousStandbyObstacle();
        if (standby.isPresent()) {
            throw fail(standby.get());
        }
        List<HeldWal> held = catalog.rows(HELD_WAL, row -> new HeldWal(row.getLong(1), row.getLong(2)), slot.name());
        if (held.isEmpty()) {
            throw fail(failure != null ? failure : "The server has dropped the replication slot " + slot.name() + ".");
        }
        if (held.get(0).bytes > WAL_LIMIT * held.get(0).maxWalSize) {
            throw fail("The replication slot held " + (held.get(0).bytes >> 20) + " MB of WAL, over " + WAL_LIMIT
                    + " times max_wal_size, and was given up. Look for a long transaction, or raise max_wal_size.");
        }
        if (addressHasMoved()) {
            throw fail(connector + " now leads to another server, as after a failover.");
        }
    }

    /** After a failover the old primary may live on, and keep its connections. */
    private boolean addressHasMoved() {
        try (Session fresh = connector.session()) {
            return !Instance.of(fresh).equals(instance);
        } catch (SQLException e) {
            return false; // A server that takes no more connections still streams.
        }
    }

    /** Gives the slot up, which makes {@link #run} throw. */
    SQLException fail(String reason) {
        failure = reason;
        slot.close();
        return new SQLException(reason);
    }

    @Override
    public void close() {
        closed = true;
        slot.close();
        catalog.close();
        snapshots.close();
    }
}
