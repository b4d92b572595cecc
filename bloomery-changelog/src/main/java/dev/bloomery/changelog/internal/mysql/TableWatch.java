package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.guard.spi.log.RowListener.Missing;
import java.io.IOException;
import java.sql.SQLException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Reports the guarded columns of the followed table's own rows. */
final class TableWatch implements RowRouter.Watch {
    private final BinlogSubscription subscription;
    private final TableDefinition table;
    private final int[] guarded;
    private final BitSet columns = new BitSet();
    private final ValueDecoder[] decoders;
    private final @Nullable Object[] oldValues;
    private final @Nullable Object[] newValues;

    TableWatch(BinlogSubscription subscription, TableLayout layout, CharacterSets characterSets) throws SQLException {
        this.subscription = subscription;
        this.table = layout.definition();
        this.guarded = layout.guarded().stream().mapToInt(Integer::intValue).toArray();
        this.decoders = new ValueDecoder[guarded.length];
        this.oldValues = new Object[guarded.length];
        this.newValues = new Object[guarded.length];
        for (int i = 0; i < guarded.length; i++) {
            columns.set(guarded[i]);
            decoders[i] = ValueDecoder.of(table.columns().get(guarded[i]), characterSets);
        }
    }

    @Override
    public TableDefinition table() {
        return table;
    }

    @Override
    public BitSet columns() {
        return columns;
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
            @Nullable Object @Nullable [] after)
            throws IOException {
        for (int i = 0; i < guarded.length; i++) {
            if (before != null) {
                oldValues[i] = decode(i, before, map);
            }
            if (after != null) {
                // An update leaves out only what it did not set. A generated column changes without being set.
                boolean unchanged = after[guarded[i]] == Missing.UNKNOWN
                        && before != null
                        && !table.columns().get(guarded[i]).isGenerated();
                newValues[i] = unchanged ? Missing.UNCHANGED : decode(i, after, map);
            }
        }
        subscription.report(transaction, before == null ? null : oldValues, after == null ? null : newValues);
    }

    private @Nullable Object decode(int i, @Nullable Object[] row, TableMap map) throws IOException {
        Object value = row[guarded[i]];
        return value instanceof byte[] bytes ? decoders[i].decode(bytes, map.column(guarded[i])) : value;
    }
}
