package dev.bloomery.internal.kernel;

import static dev.bloomery.internal.layout.TwoWordLayout.firstMask;
import static dev.bloomery.internal.layout.TwoWordLayout.firstWord;
import static dev.bloomery.internal.layout.TwoWordLayout.secondMask;
import static dev.bloomery.internal.layout.TwoWordLayout.secondWord;
import static dev.bloomery.internal.layout.TwoWordLayout.source;

import dev.bloomery.internal.layout.TwoWordLayout;
import dev.bloomery.internal.store.HeapWords;
import dev.bloomery.internal.store.Words;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The two-word layout in any store, a word at a time. A batch runs in the same stages as in {@link LineArray}. */
public final class TwoWordArray extends BitArray {
    /** Keys prefetched at a time: their lines fill half of a 32 KiB L1 cache. */
    private static final int STAGE = 256;

    private final Words words;
    private final long lines;

    TwoWordArray(TwoWordLayout layout, Words words) {
        super(layout, words);
        this.words = words;
        this.lines = layout.grid().lines();
    }

    @Override
    public boolean contains(long hash) {
        long source = source(hash);
        return contains(words, (int) firstWord(source, lines), source);
    }

    private static boolean contains(Words words, int first, long source) {
        return haveMasks(words.get(first), words.get(secondWord(source, first)), source);
    }

    private static boolean haveMasks(long first, long second, long source) {
        return ((~first & firstMask(source)) | (~second & secondMask(source))) == 0;
    }

    /** The array behind bits that have this layout and lie on the heap. Otherwise null. */
    public static long @Nullable [] arrayOf(BitArray bits) {
        return bits instanceof TwoWordArray && bits.words() instanceof HeapWords heap ? heap.array() : null;
    }

    /**
     * {@link BitArray#containsNow} straight on {@linkplain #arrayOf the array}. Out of the cache, a lookup's time goes
     * with its number of instructions. Both words are read before the masks, because then nothing has to leave the
     * registers, which saves a seventh.
     */
    public static boolean containsNow(long[] array, long lines, long source) {
        int at = (int) firstWord(source, lines);
        long second = array[HeapWords.OFFSET + secondWord(source, at)];
        long first = array[HeapWords.OFFSET + at];
        VarHandle.acquireFence();
        return haveMasks(first, second, source);
    }

    @Override
    public boolean set(long hash) {
        long source = source(hash);
        int first = (int) firstWord(source, lines);
        return (set(first, firstMask(source)) | set(secondWord(source, first), secondMask(source))) != 0;
    }

    /** Returns those of the bits that were clear. */
    private long set(int index, long mask) {
        long old = words.get(index);
        words.set(index, old | mask);
        return ~old & mask;
    }

    @Override
    public void containsEach(long[] hashes, int from, int to, boolean[] answers, int at) {
        Words words = this.words;
        int count = to - from;
        long[] sources = Scratch.patterns();
        long[] places = locate(hashes, from, count, sources);
        for (int start = 0; start < count; start += STAGE) {
            int end = Math.min(count, start + STAGE);
            if (words.length() > CACHED_WORDS) {
                prefetchPlaces(places, start, end);
            }
            for (int i = start; i < end; i++) {
                answers[at + i] = contains(words, (int) places[i], sources[i]);
            }
        }
    }

    @Override
    public void prefetch(long[] hashes, int from, int to) {
        if (words.length() > CACHED_WORDS) {
            prefetchPlaces(locate(hashes, from, to - from, Scratch.patterns()), 0, to - from);
        }
    }

    /** Finds each key's source and first word, in a loop that the JIT compiler vectorises. */
    private long[] locate(long[] hashes, int from, int count, long[] sources) {
        long lines = this.lines;
        long[] places = Scratch.places();
        System.arraycopy(hashes, from, sources, 0, count);
        for (int i = 0; i < count; i++) {
            sources[i] = source(sources[i]);
            places[i] = firstWord(sources[i], lines);
        }
        return places;
    }

    private void prefetchPlaces(long[] places, int from, int to) {
        Words words = this.words;
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += words.get((int) places[i]);
        }
        keep(sum);
    }
}
