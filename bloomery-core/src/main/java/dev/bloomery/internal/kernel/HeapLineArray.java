package dev.bloomery.internal.kernel;

import static dev.bloomery.internal.kernel.KernelChoice.KERNEL;
import static dev.bloomery.internal.layout.LineLayout.pattern;

import dev.bloomery.internal.key.LongHash;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.store.HeapWords;

/** The cache-line layout on the heap, through the scalar kernel or the vector kernel. */
final class HeapLineArray extends LineArray {
    private final long[] array;

    HeapLineArray(LineLayout layout, HeapWords words) {
        super(layout, words, HeapWords.OFFSET);
        this.array = words.array();
    }

    @Override
    public boolean contains(long hash) {
        boolean first = KERNEL.contains(array, HeapWords.OFFSET + firstWord(hash, lines), pattern(hash));
        return linesPerKey == 1 ? first : first && containsLater(hash);
    }

    @Override
    public boolean set(long hash) {
        boolean added = KERNEL.set(array, HeapWords.OFFSET + firstWord(hash, lines), pattern(hash));
        return linesPerKey == 1 ? added : setLater(hash) || added;
    }

    /** With no cache miss to overlap, one loop is faster: the scalar units hash while the vector units probe. */
    @Override
    public void containsLongs(long[] keys, long mask, boolean[] answers) {
        long[] array = this.array;
        long lines = this.lines;
        if (!KernelChoice.VECTOR || array.length > CACHED_WORDS || linesPerKey > 1) {
            super.containsLongs(keys, mask, answers);
            return;
        }
        for (int i = 0; i < keys.length; i++) {
            long hash = LongHash.hash(keys[i], mask);
            answers[i] = KERNEL.contains(array, HeapWords.OFFSET + firstWord(hash, lines), pattern(hash));
        }
    }

    @Override
    long word(int at) {
        return array[at];
    }

    @Override
    boolean containsLine(int at, long pattern) {
        return KERNEL.contains(array, at, pattern);
    }

    @Override
    boolean setLine(int at, long pattern) {
        return KERNEL.set(array, at, pattern);
    }

    @Override
    long readLines(long[] places, int from, int to) {
        long[] array = this.array;
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += array[(int) places[i]];
        }
        return sum;
    }

    @Override
    void containsLines(long[] places, long[] patterns, int from, int to, boolean[] answers, int shift) {
        KERNEL.containsEach(array, places, patterns, from, to, answers, shift);
    }

    @Override
    int findLines(long[] places, long[] patterns, int from, int to, int[] found, int count) {
        return KERNEL.findFew(array, places, patterns, from, to, found, count);
    }

    @Override
    void setFirstLines(long[] hashes, int from, int to) {
        long[] array = this.array;
        long lines = this.lines;
        for (int i = from; i < to; i++) {
            long hash = hashes[i];
            KERNEL.set(array, HeapWords.OFFSET + firstWord(hash, lines), pattern(hash));
        }
    }
}
