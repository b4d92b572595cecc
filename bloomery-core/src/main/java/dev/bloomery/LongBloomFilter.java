package dev.bloomery;

import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.kernel.TwoWordArray;
import dev.bloomery.internal.key.LongHash;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.internal.kind.bloom.BulkWriter;
import dev.bloomery.internal.table.Table;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** A {@code BloomFilter<Long>} that also takes its keys unboxed, and then allocates nothing. */
public sealed class LongBloomFilter extends BloomFilter<Long> permits TwoWordLongFilter {
    // A single lookup is short enough for each load on its way to the bits to show.
    final long mask;
    private final BitArray bits;

    LongBloomFilter(long seed, BloomTable table) {
        super(KeyType.longs(), seed, table);
        this.mask = LongHash.mask(seed);
        this.bits = table.bits();
    }

    static LongBloomFilter over(long seed, BloomTable table) {
        long[] twoWords = TwoWordArray.arrayOf(table.bits());
        return twoWords == null ? new LongBloomFilter(seed, table) : new TwoWordLongFilter(seed, table, twoWords);
    }

    /** Creates a filter as {@link BloomFilter#create} does. */
    public static LongBloomFilter create(long expectedKeys, double fpp) {
        return create(builder(KeyType.longs()).expectedKeys(expectedKeys).fpp(fpp));
    }

    /**
     * Creates a filter with a builder's options.
     *
     * @throws IllegalArgumentException if the builder's key type is not {@link KeyType#longs}
     */
    public static LongBloomFilter create(Builder<Long> options) {
        if (!options.keyType.equals(KeyType.longs())) {
            throw new IllegalArgumentException(
                    "a LongBloomFilter has the key type \"long\", not \"" + options.keyType + "\"; use BloomFilter");
        }
        return (LongBloomFilter) options.build();
    }

    /** Loads a Bloom filter of longs, as {@link FilterFile#read(Path, KeyType)} does. */
    public static LongBloomFilter readFrom(Path path) throws IOException {
        return (LongBloomFilter) readFrom(path, KeyType.longs());
    }

    /** Loads a Bloom filter of longs, as {@link BloomFilter#readOffHeap(Path, KeyType)} does. */
    public static LongBloomFilter readOffHeap(Path path) throws IOException {
        return (LongBloomFilter) readOffHeap(path, KeyType.longs());
    }

    /** Returns false if the key is certainly absent. */
    public boolean mightContain(long key) {
        return bits.containsNow(LongHash.hash(key, mask));
    }

    /** Adds a key, and returns true if it was certainly new. */
    public boolean put(long key) {
        return bloom.put(LongHash.hash(key, mask));
    }

    /** Returns the answer for each key, in order. */
    public boolean[] mightContainEach(long[] keys) {
        boolean[] answers = new boolean[keys.length];
        mightContainEach(keys, answers);
        return answers;
    }

    /**
     * Writes the answer for {@code keys[i]} to {@code answers[i]}.
     *
     * @throws IllegalArgumentException if {@code answers} is shorter than {@code keys}
     */
    public void mightContainEach(long[] keys, boolean[] answers) {
        KeyBatches.requireRoom(keys, answers);
        bits.containsLongs(keys, mask, answers);
        VarHandle.acquireFence();
    }

    /** Adds each key. */
    public void putEach(long[] keys) {
        bloom.putLongs(keys, mask);
    }

    /** Adds each key, and says for each whether it was certainly new, as {@link #putEachReportingNew(Iterable)} does. */
    public boolean[] putEachReportingNew(long[] keys) {
        boolean[] isNew = new boolean[keys.length];
        long[] hashes = new long[Math.min(keys.length, Table.BATCH)];
        boolean[] batch = new boolean[hashes.length];
        for (int from = 0, count; from < keys.length; from += count) {
            count = LongHash.hashNext(keys, from, keys.length, mask, hashes);
            bloom.putEach(hashes, count, batch);
            System.arraycopy(batch, 0, isNew, from, count);
        }
        return isNew;
    }

    /** Adds each key, on all cores: in the common fork-join pool, or in the caller's if it runs in one. */
    public void putEachInParallel(long[] keys) {
        IntStream.rangeClosed(0, keys.length / BulkWriter.ROOM)
                .parallel()
                .collect(
                        () -> new BulkWriter(bloom),
                        (writer, share) -> writer.putLongs(keys, share * BulkWriter.ROOM, mask),
                        (kept, other) -> other.flush())
                .flush();
    }

    @Override
    public LongBloomFilter copy() {
        return (LongBloomFilter) super.copy();
    }
}
