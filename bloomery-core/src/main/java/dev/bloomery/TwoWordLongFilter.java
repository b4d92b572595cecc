package dev.bloomery;

import dev.bloomery.internal.kernel.TwoWordArray;
import dev.bloomery.internal.key.LongHash;
import dev.bloomery.internal.kind.bloom.BloomTable;

/**
 * A filter of longs in the two-word layout, on the heap. It is a class of its own, and not a branch in its parent, so
 * that the JIT compiler gives each caller only the lookup that this caller uses.
 */
final class TwoWordLongFilter extends LongBloomFilter {
    private final long[] array;
    private final long lines;

    TwoWordLongFilter(long seed, BloomTable table, long[] array) {
        super(seed, table);
        this.array = array;
        this.lines = table.layout().grid().lines();
    }

    @Override
    public boolean mightContain(long key) {
        return TwoWordArray.containsNow(array, lines, LongHash.beforeLastStep(key, mask));
    }
}
