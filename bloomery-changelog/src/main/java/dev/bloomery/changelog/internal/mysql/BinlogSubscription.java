package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.guard.spi.log.Subscription;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One table's place in the binlog.
 *
 * <p>It joins the stream and then notes where the log ends. Every transaction that it does not get lies before that
 * place. It is ready once those are visible, and the table is still as it was read. Later DDL arrives in the stream.
 */
final class BinlogSubscription implements Subscription {
    private final BinlogStream stream;
    private final FollowedTable table;
    private final RowListener listener;

    private volatile boolean ended;

    /** Guarded by this. */
    private List<RowRouter.Watch> watches = List.of();

    private TableLayout layout;
    private long joinedAt;

    /** What must become visible: the log up to here, and these XA transactions. */
    private @Nullable Progress awaited;

    private Set<String> awaitedXa = Set.of();
    private boolean ready;

    BinlogSubscription(BinlogStream stream, FollowedTable table, RowListener listener, TableLayout layout) {
        this.stream = stream;
        this.table = table;
        this.listener = listener;
        this.layout = layout;
    }

    void join() throws SQLException {
        List<RowRouter.Watch> added = new ArrayList<>();
        added.add(new TableWatch(this, layout, stream.characterSets()));
        for (Cascade cascade : layout.cascades()) {
            added.add(new CascadeWatch(this, cascade, table.columns().size()));
        }
        watch(added);
        awaited = null;
        joinedAt = Long.MAX_VALUE;
        try {
            joinedAt = stream.logEnd();
        } catch (SQLException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private synchronized void watch(List<RowRouter.Watch> wanted) {
        List<RowRouter.Watch> added = ended ? List.of() : wanted;
        stream.router().replace(watches, added);
        watches = added;
    }

    @Override
    public String fingerprint() {
        return stream.fingerprint();
    }

    @Override
    public boolean isReady() throws SQLException {
        if (ready || ended || !earlierTransactionsHaveEnded()) {
            return ready && !ended;
        }
        // DDL may have come between reading the layout and joining.
        TableLayout now = stream.layout(table);
        ready = now.equals(layout);
        if (!ready) {
            layout = now;
            join();
        }
        return ready;
    }

    private boolean earlierTransactionsHaveEnded() throws SQLException {
        EventReader reader = stream.reader();
        Visibility visibility = stream.visibility();
        Progress place = awaited;
        if (place == null) {
            if (reader.progress().position() < joinedAt || reader.hasPreparedBefore(joinedAt)) {
                return false;
            }
            place = reader.progress();
            awaitedXa = visibility.unfinishedXa();
            awaited = place;
        } else if (!awaitedXa.isEmpty()) {
            awaitedXa.retainAll(visibility.unfinishedXa());
        }
        return awaitedXa.isEmpty() && visibility.visible(reader.progress()).test(place);
    }

    void report(Transaction transaction, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        if (!ended) {
            listener.row(transaction, before, after);
        }
    }

    /** The cause lies in {@code source}, which is this table or one that cascades to it. */
    void lose(String reason, TableName source) {
        if (!ended) {
            close();
            boolean own = source.name().equalsIgnoreCase(table.name());
            listener.lost(own ? reason : reason + " (in " + source + ", whose changes cascade to this table)");
        }
    }

    @Override
    public void close() {
        ended = true;
        watch(List.of());
    }
}
