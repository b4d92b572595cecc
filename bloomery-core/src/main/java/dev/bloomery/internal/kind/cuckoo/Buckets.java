package dev.bloomery.internal.kind.cuckoo;

import static dev.bloomery.internal.kind.cuckoo.CuckooShape.SLOTS;

import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.kernel.Scratch;
import dev.bloomery.internal.store.Words;
import dev.bloomery.internal.table.Table;

/** The packed fingerprints of a cuckoo filter. Slots are numbered through the whole table, four to a bucket. */
final class Buckets {
    private final CuckooShape shape;
    private final Words words;
    private final int width;
    private final long mask;

    /** The lowest bit of each of four fingerprints, or 0 if four do not fit a word. */
    private final long lowBits;

    /** Where the result of prefetching goes, so that the compiler must keep the reads. */
    @SuppressWarnings("UnusedVariable")
    private long sink;

    Buckets(CuckooShape shape, Words words) {
        this.shape = shape;
        this.words = words;
        this.width = shape.fingerprintBits();
        this.mask = (1L << width) - 1;
        this.lowBits = width * SLOTS > Long.SIZE ? 0 : 1 | 1L << width | 1L << (2 * width) | 1L << (3 * width);
    }

    Words words() {
        return words;
    }

    boolean contains(long hash) {
        long fingerprint = shape.fingerprint(hash);
        long first = shape.firstBucket(hash);
        return contains(first, shape.otherBucket(first, fingerprint), fingerprint);
    }

    /** Writes the answer for {@code hashes[i]} to {@code answers[i]}, for at most {@link Table#BATCH} hashes. */
    void containsEach(long[] hashes, int from, int to, boolean[] answers) {
        long[] firsts = Scratch.places();
        long[] seconds = Scratch.patterns();
        fetch(hashes, from, to, firsts, seconds);
        for (int i = from; i < to; i++) {
            answers[i] = contains(firsts[i - from], seconds[i - from], shape.fingerprint(hashes[i]));
        }
    }

    private boolean contains(long first, long second, long fingerprint) {
        if (lowBits == 0) {
            return find(first, fingerprint) >= 0 || find(second, fingerprint) >= 0;
        }
        // A slot that matches becomes zero, and only subtracting one from zero turns a clear top bit on.
        long wanted = fingerprint * lowBits;
        long a = window(first * SLOTS) ^ wanted;
        long b = window(second * SLOTS) ^ wanted;
        return ((((a - lowBits) & ~a) | ((b - lowBits) & ~b)) & lowBits << (width - 1)) != 0;
    }

    /** Brings the buckets of at most {@link Table#BATCH} hashes into the cache. */
    void prefetch(long[] hashes, int from, int to) {
        if (words.length() > BitArray.CACHED_WORDS) {
            fetch(hashes, from, to, Scratch.places(), Scratch.patterns());
        }
    }

    /** Finds both buckets of each hash, then reads them in a loop so short that many cache misses overlap. */
    private void fetch(long[] hashes, int from, int to, long[] firsts, long[] seconds) {
        int count = to - from;
        for (int i = 0; i < count; i++) {
            long hash = hashes[from + i];
            long first = shape.firstBucket(hash);
            firsts[i] = first;
            seconds[i] = shape.otherBucket(first, shape.fingerprint(hash));
        }
        if (words.length() > BitArray.CACHED_WORDS) {
            long sum = 0;
            long bucketBits = (long) SLOTS * width;
            for (int i = 0; i < count; i++) {
                sum += words.get((int) ((firsts[i] * bucketBits) >>> 6))
                        + words.get((int) ((seconds[i] * bucketBits) >>> 6));
            }
            if (sum == Long.MIN_VALUE) {
                sink = sum;
            }
        }
    }

    /** A slot of the bucket that holds the value (0 finds an empty one), or -1. */
    long find(long bucket, long value) {
        for (long slot = bucket * SLOTS; slot < (bucket + 1) * SLOTS; slot++) {
            if (get(slot) == value) {
                return slot;
            }
        }
        return -1;
    }

    /** Counts the slots that hold a fingerprint. */
    long used() {
        long used = 0;
        for (long slot = 0; slot < shape.slots(); slot++) {
            used += Long.signum(get(slot));
        }
        return used;
    }

    long get(long slot) {
        return window(slot) & mask;
    }

    void set(long slot, long value) {
        long bit = slot * width;
        int index = (int) (bit >>> 6);
        long change = get(slot) ^ value;
        words.set(index, words.get(index) ^ change << bit);
        words.set(index + 1, words.get(index + 1) ^ change >>> 1 >>> ~bit);
    }

    /** The 64 bits that start at the slot. */
    private long window(long slot) {
        long bit = slot * width;
        int index = (int) (bit >>> 6);
        return words.get(index) >>> bit | words.get(index + 1) << 1 << ~bit;
    }
}
