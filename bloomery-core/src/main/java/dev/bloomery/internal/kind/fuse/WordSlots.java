package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.store.Words;

/** Slots of any width in any store. A batch first only reads their words, so that the cache misses overlap. */
final class WordSlots implements Slots {
    /** Keys prefetched at a time: their lines fill three quarters of a 32 KiB L1 cache. */
    private static final int STAGE = 128;

    private final Words words;
    private final int width;

    /** Where the result of prefetching goes, so that the compiler must keep the reads. */
    @SuppressWarnings("UnusedVariable")
    private long sink;

    WordSlots(Words words, int width) {
        this.words = words;
        this.width = width;
    }

    @Override
    public long xor(long first, long second, long third) {
        return (read(first) ^ read(second) ^ read(third)) & ((1L << width) - 1);
    }

    /** A slot that lies within one word reads that word twice, and so never the next cache line. */
    private long read(long place) {
        long bit = Long.rotateLeft(place, 3);
        return words.get((int) (bit >>> 6)) >>> bit | words.get((int) ((bit + width - 1) >>> 6)) << 1 << ~bit;
    }

    @Override
    public void compare(long[] batch, int count, boolean[] answers, int at) {
        for (int from = 0; from < count; from += STAGE) {
            int to = Math.min(count, from + STAGE);
            if (words.length() > BitArray.CACHED_WORDS) {
                prefetch(batch, from, to);
            }
            for (int i = from; i < to; i++) {
                answers[at + i] = xor(batch[FIRST + i], batch[SECOND + i], batch[THIRD + i]) == batch[i];
            }
        }
    }

    private void prefetch(long[] batch, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += firstWord(batch[FIRST + i]) + firstWord(batch[SECOND + i]) + firstWord(batch[THIRD + i]);
        }
        if (sum == 0x5EED5EED5EED5EEDL) { // Almost never, so threads do not fight over the field.
            sink = sum;
        }
    }

    private long firstWord(long place) {
        return words.get((int) (place >>> 3));
    }

    @Override
    public Words words() {
        return words;
    }
}
