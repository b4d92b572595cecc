package dev.bloomery.changelog.internal.postgres;

import dev.bloomery.changelog.internal.postgres.Fingerprints.Reading;
import dev.bloomery.changelog.internal.postgres.PgOutput.Transaction;
import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.guard.spi.log.RowListener.Missing;
import dev.bloomery.guard.spi.log.Subscription;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks one table's followed columns out of the stream's rows. */
final class TableSubscription implements Subscription {
    /** Where each followed column is in a relation. Partitions may order their columns differently. */
    @SuppressWarnings("ArrayRecordComponent") // Layouts are never compared.
    private record Layout(Relation relation, int[] places) {}

    private final Table table;
    private final RowListener listener;
    private final Subscriptions subscriptions;
    private final Session session;
    private final String fingerprint;

    /** Earlier commits are left to the scan. They may be from before the DDL that led to this subscription. */
    private final long start;

    private final Map<Integer, Layout> layouts = new HashMap<>();
    private final @Nullable Object[] before;
    private final @Nullable Object[] after;
    private @Nullable Snapshot joined;
    private volatile boolean closed;

    TableSubscription(
            Table table, Reading reading, RowListener listener, Subscriptions subscriptions, Session session) {
        this.table = table;
        this.listener = listener;
        this.subscriptions = subscriptions;
        this.session = session;
        this.fingerprint = reading.fingerprints().get(0);
        this.start = reading.position();
        this.before = new Object[table.columns().size()];
        this.after = new Object[table.columns().size()];
    }

    /**
     * Starts the reports. A transaction that the listener will not get in full wrote before the table was published, or
     * committed before this call. Either way it has its id by the time of the snapshot.
     */
    void join() throws SQLException {
        subscriptions.add(table, this);
        try {
            joined = Snapshot.take(session);
        } catch (SQLException e) {
            close();
            throw e;
        }
    }

    @Override
    public String fingerprint() {
        return fingerprint;
    }

    @Override
    public boolean isReady() throws SQLException {
        return joined != null && Snapshot.take(session).hasEndedAllOf(joined);
    }

    /** An update has no old row if it left the replica identity as it was. A delete has no new row. */
    void row(
            Transaction transaction,
            Relation relation,
            boolean insert,
            @Nullable Tuple oldRow,
            @Nullable Tuple newRow) {
        if (!takes(transaction)) {
            return;
        }
        int[] places = places(relation);
        if (places == null) {
            return;
        }
        for (int i = 0; i < places.length; i++) {
            TextFormat format = table.columns().get(i).format();
            Object now = newRow == null ? null : newRow.value(places[i], format);
            Object old = Missing.UNKNOWN;
            if (!insert && relation.columns().get(places[i]).inIdentity()) {
                old = oldRow == null ? now : oldRow.value(places[i], format);
            }
            before[i] = old == Missing.UNCHANGED ? Missing.UNKNOWN : old;
            after[i] = now == Missing.UNCHANGED && (insert || before[i] != Missing.UNKNOWN) ? before[i] : now;
        }
        listener.row(transaction, insert ? null : before, newRow == null ? null : after);
    }

    void truncated(Transaction transaction) {
        if (takes(transaction)) {
            lose("the table was truncated");
        }
    }

    private boolean takes(Transaction transaction) {
        return !closed && transaction.commitPosition() >= start;
    }

    /** Returns null, and ends the subscription, if a followed column is no longer what it was. */
    @SuppressWarnings("ReferenceEquality") // Each description is a new object, and this runs for every row.
    private int @Nullable [] places(Relation relation) {
        Layout layout = layouts.get(relation.oid());
        if (layout != null && layout.relation == relation) {
            return layout.places;
        }
        List<String> names =
                relation.columns().stream().map(Relation.Attribute::name).toList();
        int[] places = new int[table.columns().size()];
        for (int i = 0; i < places.length; i++) {
            Table.Column column = table.columns().get(i);
            places[i] = names.indexOf(column.name());
            if (places[i] < 0 || relation.columns().get(places[i]).type() != column.type()) {
                lose("the column \"" + column.name() + "\" is no longer in the log, or has another type");
                return null;
            }
        }
        layouts.put(relation.oid(), new Layout(relation, places));
        return places;
    }

    private void lose(String reason) {
        close();
        listener.lost(reason);
    }

    @Override
    public void close() {
        closed = true;
        subscriptions.remove(table, this);
    }
}
