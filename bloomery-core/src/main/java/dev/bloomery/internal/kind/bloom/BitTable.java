package dev.bloomery.internal.kind.bloom;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Occupancy;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.internal.table.Table;
import java.lang.invoke.VarHandle;

/**
 * The read side of the tables that answer from one bit array. A present key's bits are never clear, not even for a
 * moment, so readers take no lock.
 */
public abstract class BitTable implements Table {
    protected final BitArray bits;
    private final Settings settings;

    protected BitTable(Settings settings, BitArray bits) {
        this.settings = settings;
        this.bits = bits;
    }

    public final Layout layout() {
        return bits.layout();
    }

    @Override
    public final Settings settings() {
        return settings;
    }

    @Override
    public final boolean mightContain(long hash) {
        return bits.containsNow(hash);
    }

    @Override
    public final void mightContainEach(long[] hashes, int count, boolean[] answers) {
        for (int from = 0, to; from < count; from = to) {
            to = from + Math.min(count - from, BATCH);
            bits.containsEach(hashes, from, to, answers, from);
        }
        VarHandle.acquireFence();
    }

    protected abstract long bytes();

    @Override
    public final FilterStats stats() {
        Occupancy occupancy = bits.measure();
        return new FilterStats(
                bytes() * Byte.SIZE,
                (double) occupancy.setBits() / bits.layout().grid().bits(),
                occupancy.estimatedKeys(),
                occupancy.rate(),
                occupancy.rate() > settings.fpp() && occupancy.estimatedKeys() > settings.expectedKeys(),
                settings.expectedKeys(),
                settings.fpp());
    }
}
