package dev.bloomery.internal.kernel;

import static dev.bloomery.internal.layout.TwoWordLayout.firstMask;
import static dev.bloomery.internal.layout.TwoWordLayout.firstWord;
import static dev.bloomery.internal.layout.TwoWordLayout.secondMask;
import static dev.bloomery.internal.layout.TwoWordLayout.secondWord;

import dev.bloomery.internal.layout.Mixing;
import dev.bloomery.internal.layout.TwoWordLayout;
import dev.bloomery.internal.store.Words;

/** The two-word layout in any store, a word at a time. A batch runs in the same stages as in {@link LineArray}. */
final class TwoWordArray extends BitArray {
    /** Keys prefetched at a time: their lines fill half of a 32 KiB L1 cache. */
    private static final int STAGE = 256;

    private final Words words;
    private final long length;

    TwoWordArray(TwoWordLayout layout, Words words) {
        super(layout, words);
        this.words = words;
        this.length = layout.words();
    }

    @Override
    public boolean contains(long hash) {
        return contains(words, firstWord(hash, length), hash);
    }

    private static boolean contains(Words words, int first, long hash) {
        return ((~words.get(first) & firstMask(hash)) | (~words.get(secondWord(hash, first)) & secondMask(hash))) == 0;
    }

    @Override
    public boolean set(long hash) {
        int first = firstWord(hash, length);
        return (set(first, firstMask(hash)) | set(secondWord(hash, first), secondMask(hash))) != 0;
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
        long[] places = locate(hashes, from, count);
        for (int start = 0; start < count; start += STAGE) {
            int end = Math.min(count, start + STAGE);
            if (length > CACHED_WORDS) {
                prefetchPlaces(places, start, end);
            }
            for (int i = start; i < end; i++) {
                answers[at + i] = contains(words, (int) places[i], hashes[from + i]);
            }
        }
    }

    @Override
    public void prefetch(long[] hashes, int from, int to) {
        if (length > CACHED_WORDS) {
            prefetchPlaces(locate(hashes, from, to - from), 0, to - from);
        }
    }

    /** Finds each key's first word, in a loop that the JIT compiler vectorises. */
    private long[] locate(long[] hashes, int from, int count) {
        long length = this.length;
        long[] places = Scratch.places();
        System.arraycopy(hashes, from, places, 0, count);
        for (int i = 0; i < count; i++) {
            places[i] = Mixing.scaleInHalves(places[i], length);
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
