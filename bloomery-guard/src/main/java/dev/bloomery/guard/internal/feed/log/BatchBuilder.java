package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.spi.log.RowListener.Missing;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Folds the rows of one transaction into a batch, exactly as a scan folds them. */
final class BatchBuilder {
    final Object transaction;
    /** The filters whose cached values may be out of date under keys that the log leaves out. */
    final BitSet unknownOldKeys = new BitSet();
    /** Rows that have left a key behind in the filters. */
    long deletes;

    long rows;

    private final List<Column> columns;
    private final List<List<Integer>> members;
    private final List<LongStream.Builder> added = new ArrayList<>();
    private final LongStream.Builder touched = LongStream.builder();

    BatchBuilder(Object transaction, List<Column> columns, List<List<Integer>> members) {
        this.transaction = transaction;
        this.columns = columns;
        this.members = members;
        columns.forEach(column -> added.add(LongStream.builder()));
    }

    /** Returns the column whose new key the log leaves out, or null if the row was taken. */
    @Nullable
    Column add(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        boolean leavesKey = false;
        for (Column column : columns) {
            List<Integer> parts = members.get(column.index);
            boolean unchanged = before != null && after != null && isUnchanged(parts, before, after);
            Object old = before == null ? null : key(parts, before, null);
            if (old instanceof Missing) {
                unknownOldKeys.set(column.index);
                leavesKey |= after == null;
            } else if (addSlot(column, old, touched)) {
                leavesKey |= !unchanged;
            }
            Object key = after == null || unchanged ? null : key(parts, after, before);
            if (key instanceof Missing) {
                return column;
            }
            addSlot(column, key, added.get(column.index));
        }
        deletes += leavesKey ? 1 : 0;
        rows++;
        return null;
    }

    private static boolean isUnchanged(List<Integer> parts, @Nullable Object[] before, @Nullable Object[] after) {
        for (int part : parts) {
            boolean same = !(after[part] instanceof Missing) && Objects.deepEquals(before[part], after[part]);
            if (!same && after[part] != Missing.UNCHANGED) {
                return false;
            }
        }
        return true;
    }

    /** The unfolded key; null if a part is NULL, and a {@link Missing} if a part is not known. */
    private static @Nullable Object key(
            List<Integer> parts, @Nullable Object[] row, @Nullable Object @Nullable [] former) {
        List<Object> values = new ArrayList<>(parts.size());
        for (int part : parts) {
            Object value = row[part] == Missing.UNCHANGED && former != null ? former[part] : row[part];
            if (value == null) {
                return null;
            }
            values.add(value);
        }
        if (values.size() == 1) {
            return values.get(0);
        }
        return values.stream().anyMatch(Missing.class::isInstance) ? Missing.UNKNOWN : values;
    }

    /** A stored value that does not fold is left out: only lookups that do not fold can equal it. */
    private static boolean addSlot(Column column, @Nullable Object key, LongStream.Builder slots) {
        Object folded = column.fold(key);
        if (folded != null) {
            slots.add(column.slot(folded));
        }
        return folded != null;
    }

    LogEntry.Batch build(long id) {
        long[][] slots = added.stream().map(column -> column.build().toArray()).toArray(long[][]::new);
        return new LogEntry.Batch(id, slots, touched.build().toArray());
    }
}
