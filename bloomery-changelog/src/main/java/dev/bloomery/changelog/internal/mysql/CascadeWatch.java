package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.guard.spi.log.RowListener.Missing;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reports what a parent's row may have done to the followed table. If a new value may have reached a guarded column, the
 * subscription is lost. Any other cascade is reported as the delete of an unknown row, which clears cached values.
 * The log does not say how many children a deleted parent had, so each counts as one toward a rebuild.
 */
final class CascadeWatch implements RowRouter.Watch {
    private final BinlogSubscription subscription;
    private final Cascade cascade;
    private final @Nullable Object[] unknownRow;

    /** One report is enough for a transaction's updates. */
    private @Nullable Transaction reported;

    CascadeWatch(BinlogSubscription subscription, Cascade cascade, int guardedColumns) {
        this.subscription = subscription;
        this.cascade = cascade;
        this.unknownRow = new Object[guardedColumns];
        Arrays.fill(unknownRow, Missing.UNKNOWN);
    }

    @Override
    public TableDefinition table() {
        return cascade.parent();
    }

    @Override
    public BitSet columns() {
        return cascade.referenced();
    }

    @Override
    public BinlogSubscription subscription() {
        return subscription;
    }

    @Override
    public void row(
            Transaction transaction,
            TableMap map,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after) {
        if (before == null) {
            return;
        }
        if (after != null && changes(cascade.copiedToGuarded(), before, after)) {
            subscription.lose("ON UPDATE CASCADE may have changed a guarded column", table().name());
        } else if (after == null
                ? cascade.onDelete()
                : transaction != reported && changes(cascade.referenced(), before, after)) {
            reported = transaction;
            subscription.report(transaction, unknownRow, null);
        }
    }

    private boolean changes(BitSet columns, @Nullable Object[] before, @Nullable Object[] after) {
        for (int i = columns.nextSetBit(0); i >= 0; i = columns.nextSetBit(i + 1)) {
            if (after[i] == Missing.UNKNOWN
                    ? table().columns().get(i).isGenerated()
                    : !Objects.deepEquals(before[i], after[i])) {
                return true;
            }
        }
        return false;
    }
}
