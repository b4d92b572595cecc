package dev.bloomery.internal.kind.bloom;

import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.kernel.Scratch;
import dev.bloomery.internal.kernel.spi.NativeKernel;
import dev.bloomery.internal.key.LongHash;
import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.store.OffHeapWords;
import dev.bloomery.internal.store.Words;
import dev.bloomery.internal.table.MutableTable;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.List;

/**
 * The plain Bloom filter. A put tests and sets its bits under one lock, so no bit is lost, and of several racing puts
 * of a key at most one returns true.
 */
public final class BloomTable extends BitTable implements MutableTable {
    /** The native kernel puts this many keys under one hold of the locks, which lasts under 100 microseconds. */
    private static final int NATIVE_BATCH = 4096;

    private final StripedLock stripes;
    private final StripedLock.Writer setter;

    /** An empty table on the heap. */
    public BloomTable(Settings settings, Layout layout) {
        this(settings, BitArray.empty(layout));
    }

    public static BloomTable offHeap(Settings settings, Layout layout) {
        return new BloomTable(settings, BitArray.over(layout, new OffHeapWords(layout.words())));
    }

    BloomTable(Settings settings, BitArray bits) {
        super(settings, bits);
        this.stripes = new StripedLock(bits.layout().grid());
        this.setter = bits::setEach;
    }

    /** For {@code LongBloomFilter}, whose lookups go straight to the bits. Other modules use the sections. */
    public BitArray bits() {
        return bits;
    }

    @Override
    public boolean put(long hash) {
        int stripe = stripes.of(hash);
        stripes.lock(stripe);
        try {
            return bits.set(hash);
        } finally {
            stripes.unlock(stripe);
        }
    }

    @Override
    public void putEach(long[] hashes, int count) {
        stripes.writeEach(bits, hashes, count, setter);
    }

    @Override
    public boolean countsRepeats() {
        return false;
    }

    /** Puts any number of long keys, which it hashes with {@link LongHash}. */
    public void putLongs(long[] keys, long mask) {
        NativeKernel.Batches batches = bits.nativeBatches();
        for (int from = 0, count; from < keys.length; from += count) {
            count = Math.min(keys.length - from, NATIVE_BATCH);
            if (batches != null && stripes.shouldLockAll(count)) {
                stripes.lockAll();
                try {
                    batches.setLongs(keys, from, from + count, mask);
                } finally {
                    stripes.unlockAll();
                }
            } else {
                long[] hashes = Scratch.hashes();
                count = LongHash.hashNext(keys, from, keys.length, mask, hashes);
                putEach(hashes, count);
            }
        }
    }

    void putMany(long[] hashes, int count, long[] sorted) {
        stripes.writeMany(bits, hashes, count, sorted, setter);
    }

    /** Adds the bits of a table with the same layout. Other writers wait for one section at most. */
    public void putAll(BloomTable other) {
        LongBuffer words = LongBuffer.allocate(sectionWords());
        for (int section = 0; section < layout().grid().sections(); section++) {
            other.copySection(section, words.clear());
            mergeSection(section, words.flip());
        }
    }

    /**
     * Clears the bits that a table with the same layout lacks. A key's bits lie in one section, and the other table's are
     * read under this one's lock, so a key that reaches the other and then this one meanwhile is kept.
     */
    public void retainAll(BloomTable other) {
        Words words = bits.words();
        Words kept = other.bits.words();
        for (int section = 0; section < layout().grid().sections(); section++) {
            int stripe = stripeOf(section);
            stripes.lock(stripe);
            try {
                for (int i = section * sectionWords(), end = i + sectionWords(); i < end; i++) {
                    words.set(i, words.get(i) & kept.get(i));
                }
            } finally {
                stripes.unlock(stripe);
            }
        }
    }

    /** Fills the buffer, which has room for one section of the layout's grid, with that section's words. */
    public void copySection(int section, LongBuffer target) {
        bits.words().copyTo(section * sectionWords(), target);
    }

    /** Adds the bits of one section's words. It clears none, not even for a moment. */
    public void mergeSection(int section, LongBuffer source) {
        Words words = bits.words();
        int stripe = stripeOf(section);
        stripes.lock(stripe);
        try {
            for (int i = section * sectionWords(); source.hasRemaining(); i++) {
                words.set(i, words.get(i) | source.get());
            }
        } finally {
            stripes.unlock(stripe);
        }
    }

    private int stripeOf(int section) {
        return section / (layout().grid().sections() / stripes.count());
    }

    private int sectionWords() {
        return layout().grid().sectionLines() * Grid.LINE_WORDS;
    }

    /** A copy of an off-heap table is off the heap too. */
    public BloomTable copy() {
        BloomTable copy = bits.words() instanceof OffHeapWords
                ? offHeap(settings(), layout())
                : new BloomTable(settings(), layout());
        copy.putAll(this);
        return copy;
    }

    @Override
    protected long bytes() {
        return bits.layout().bytes();
    }

    /** Writers carry on: whatever they add meanwhile, every earlier key is in the copy. */
    @Override
    public void save(Sink sink) throws IOException {
        sink.accept(List.of(Segment.of(bits.layout(), bits.words())));
    }
}
