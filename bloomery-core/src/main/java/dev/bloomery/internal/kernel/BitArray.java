package dev.bloomery.internal.kernel;

import dev.bloomery.internal.kernel.spi.NativeKernel;
import dev.bloomery.internal.key.LongHash;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.layout.Occupancy;
import dev.bloomery.internal.layout.TwoWordLayout;
import dev.bloomery.internal.store.BufferWords;
import dev.bloomery.internal.store.HeapWords;
import dev.bloomery.internal.store.Words;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Table;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The bits of a Bloom filter: a layout joined to a store. This class serves any pair of them, one probe at a time;
 * {@link LineArray} is the tuned case. Writers need the lock of the key's section. Readers need none.
 *
 * <p>Methods on ranges take at most {@link Table#BATCH} hashes.
 */
public sealed class BitArray permits LineArray, TwoWordArray, NativeArray {
    /** An array of at most this many words is taken to be in the CPU's L2 cache, where prefetching only costs time. */
    public static final int CACHED_WORDS = 64 * 1024;

    private final Layout layout;
    private final Words words;

    /** Where the result of prefetching goes, so that the compiler must keep the reads. */
    @SuppressWarnings("UnusedVariable")
    private long sink;

    BitArray(Layout layout, Words words) {
        this.layout = layout;
        this.words = words;
    }

    public static BitArray empty(Layout layout) {
        return over(layout, new HeapWords(layout.words()));
    }

    public static BitArray over(Segment segment) {
        return over((Layout) segment.info().shape(), segment.words());
    }

    /** The fastest code that there is for these words. */
    public static BitArray over(Layout layout, Words words) {
        BitArray java = inJava(layout, words);
        if (words instanceof BufferWords buffers) {
            NativeKernel kernel = NativeChoice.CHOICE.kernel();
            return kernel == null ? java : new NativeArray(java, kernel.over(layout, buffers.pieces()));
        }
        return java;
    }

    private static BitArray inJava(Layout layout, Words words) {
        if (layout instanceof TwoWordLayout twoWords) {
            return new TwoWordArray(twoWords, words);
        }
        if (layout instanceof LineLayout lines) {
            return words instanceof HeapWords heap
                    ? new HeapLineArray(lines, heap)
                    : new BufferLineArray(lines, (BufferWords) words);
        }
        return new BitArray(layout, words);
    }

    public final Layout layout() {
        return layout;
    }

    public final Words words() {
        return words;
    }

    public final Occupancy measure() {
        return layout.measure(words);
    }

    public boolean contains(long hash) {
        for (int probe = 0; probe < layout.probes(); probe++) {
            if (bit(hash, probe) == 0) {
                return false;
            }
        }
        return true;
    }

    /** {@link #contains} for a reader without a lock: the compiler cannot reuse its reads in a later call. */
    public final boolean containsNow(long hash) {
        boolean found = contains(hash);
        VarHandle.acquireFence(); // On x86 this is no instruction.
        return found;
    }

    /** Returns true if a bit was clear. */
    public boolean set(long hash) {
        long added = 0;
        for (int probe = 0; probe < layout.probes(); probe++) {
            long position = layout.position(hash, probe);
            int index = (int) (position >>> 6);
            long old = words.get(index);
            words.set(index, old | 1L << position);
            added |= ~old & 1L << position;
        }
        return added != 0;
    }

    /** Writes the answer for {@code hashes[from + i]} to {@code answers[at + i]}. */
    public void containsEach(long[] hashes, int from, int to, boolean[] answers, int at) {
        // One probe of every key that is still in question, then the next: no branch depends on a cache miss.
        int[] open = Scratch.indexes();
        int count = to - from;
        for (int i = 0; i < count; i++) {
            open[i] = i;
            answers[at + i] = false;
        }
        for (int probe = 0; probe < layout.probes(); probe++) {
            int kept = 0;
            for (int i = 0; i < count; i++) {
                int key = open[i];
                open[kept] = key;
                kept += bit(hashes[from + key], probe);
            }
            count = kept;
        }
        for (int i = 0; i < count; i++) {
            answers[at + open[i]] = true;
        }
    }

    /**
     * Writes the indexes of the first {@code count} hashes that it contains to {@code found}, in order, and returns
     * their number. Where few are present, this is faster than {@link #containsEach}.
     */
    public int findFew(long[] hashes, int count, int[] found) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            found[kept] = i;
            kept += contains(hashes[i]) ? 1 : 0;
        }
        return kept;
    }

    /** Answers any number of long keys, which it hashes with {@link LongHash}. */
    public void containsLongs(long[] keys, long mask, boolean[] answers) {
        long[] hashes = Scratch.hashes();
        for (int from = 0, count; from < keys.length; from += count) {
            count = LongHash.hashNext(keys, from, keys.length, mask, hashes);
            containsEach(hashes, 0, count, answers, from);
        }
    }

    public void setEach(long[] hashes, int from, int to) {
        for (int i = from; i < to; i++) {
            set(hashes[i]);
        }
    }

    /** The native kernel's view of these bits, or null if they are on the heap or there is no such kernel. */
    public NativeKernel.@Nullable Batches nativeBatches() {
        return null;
    }

    /**
     * Reads what puts of these hashes will write, so that the cache misses overlap and fall outside any lock. Java has
     * no prefetch instruction; a loop that does nothing but read is the nearest thing.
     */
    public void prefetch(long[] hashes, int from, int to) {
        if (words.length() > CACHED_WORDS) {
            long sum = 0;
            for (int i = from; i < to; i++) {
                for (int probe = 0; probe < layout.probes(); probe++) {
                    sum += bit(hashes[i], probe);
                }
            }
            keep(sum);
        }
    }

    /** {@link #prefetch} for one hash: its first cache line, or all of them. Only the tuned case does anything. */
    public void prefetchOne(long hash, boolean allLines) {}

    /** Makes a sum of reads look needed. It almost never writes, so threads do not fight over the field. */
    final void keep(long sum) {
        if (sum == 0x5EED5EED5EED5EEDL) {
            sink = sum;
        }
    }

    private int bit(long hash, int probe) {
        long position = layout.position(hash, probe);
        return (int) (words.get((int) (position >>> 6)) >>> position) & 1;
    }
}
