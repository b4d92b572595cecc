package dev.bloomery.changelog.internal.postgres;

import static dev.bloomery.changelog.internal.postgres.Postgres.await;
import static dev.bloomery.changelog.internal.postgres.Postgres.logOf;

import dev.bloomery.guard.spi.log.BarrierSession;
import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.guard.spi.log.Subscription;
import dev.bloomery.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/** Uses a log as the guard does: one stream on a thread of its own, and one barrier. */
final class Follower implements AutoCloseable {
    /** Records what a table's listener gets, each row as {@code before -> after}. */
    static final class Rows implements RowListener {
        final List<String> seen = new CopyOnWriteArrayList<>();
        final List<Object> transactions = new CopyOnWriteArrayList<>();
        volatile String lost;
        FollowedTable table;
        Subscription subscription;

        @Override
        public void row(Object transaction, Object[] before, Object[] after) {
            transactions.add(transaction);
            seen.add(Arrays.deepToString(before) + " -> " + Arrays.deepToString(after));
        }

        @Override
        public void lost(String reason) {
            lost = reason;
        }
    }

    final LogStream stream;
    final BarrierSession barrier;
    final Future<Object> running;
    final AtomicLong applied = new AtomicLong();

    Follower(TestDatabase db) throws SQLException {
        LoggedDatabase log = logOf(db).database();
        stream = log.openStream();
        barrier = log.openBarrier();
        running = Postgres.inBackground(() -> {
            stream.run(applied::set);
            return null;
        });
    }

    Rows subscribe(String table, String... columns) throws SQLException {
        Rows rows = new Rows();
        rows.table = Postgres.table(table, columns);
        rows.subscription = stream.subscribe(rows.table, rows);
        return rows;
    }

    /** Waits until the stream has passed the end of the log. */
    void catchUp() throws Exception {
        long end = barrier.end(List.of()).position();
        barrier.flush(end);
        await("the stream reaches " + end, () -> {
            if (running.isDone()) {
                running.get();
            }
            return applied.get() >= end;
        });
    }

    /** Whether the guard could still say no. */
    boolean vouchesFor(Rows rows) throws SQLException {
        return rows.lost == null
                && barrier.end(List.of(rows.table)).fingerprints().equals(List.of(rows.subscription.fingerprint()));
    }

    @Override
    public void close() {
        stream.close();
        barrier.close();
    }
}
