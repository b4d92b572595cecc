package dev.bloomery.internal.kind.fuse;

import dev.bloomery.FilterFullException;
import dev.bloomery.FilterStats;
import dev.bloomery.internal.table.MutableTable;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.util.List;

/**
 * The static filter: a binary fuse filter in shards. It never changes, so it needs no lock, and it is always full.
 *
 * <p>The top bits of a hash pick a {@link Shard}. The key is present if three of the shard's slots give its fingerprint,
 * which an absent key's do with a chance of {@code 2^-width}. {@link FuseBuilder} finds the slots' values.
 */
public final class FuseTable implements MutableTable {
    private final Settings settings;
    private final Segment shards;
    private final Segment.Info slots;
    private final FuseLookup lookup;

    FuseTable(Settings settings, Segment shards, Segment slots) {
        this.settings = settings;
        this.shards = shards;
        this.slots = slots.info();
        this.lookup = new FuseLookup(shards, slots);
    }

    /** For {@code LongStaticFilter}, whose lookups go straight to the slots. */
    public FuseLookup lookup() {
        return lookup;
    }

    @Override
    public boolean mightContain(long hash) {
        return lookup.contains(hash);
    }

    @Override
    public void mightContainEach(long[] hashes, int count, boolean[] answers) {
        lookup.containsEach(hashes, count, answers);
    }

    @Override
    public boolean put(long hash) {
        throw full();
    }

    @Override
    public void putEach(long[] hashes, int count) {
        throw full();
    }

    private static FilterFullException full() {
        return new FilterFullException(
                "a static filter takes no keys after it is built; build a new one from all the keys");
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public FilterStats stats() {
        SlotShape shape = (SlotShape) slots.shape();
        long keys = slots.count();
        return new FilterStats(
                (shards.info().shape().bytes() + shape.bytes()) * Byte.SIZE,
                (double) keys / shape.slots(),
                keys,
                keys == 0 ? 0 : FuseSizing.rate(keys, shape.width()),
                false,
                settings.expectedKeys(),
                settings.fpp());
    }

    @Override
    public void save(Sink sink) throws IOException {
        sink.accept(List.of(shards, new Segment(slots, lookup.words())));
    }
}
