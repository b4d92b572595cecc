package dev.bloomery.internal.kernel;

import dev.bloomery.internal.table.Table;

/**
 * Each thread's working arrays, so that batches allocate nothing. Each array has one user, and is never held across a
 * call to the application's code, which could start another batch.
 */
public final class Scratch {
    private static final ThreadLocal<long[]> HASHES = ThreadLocal.withInitial(() -> new long[Table.BATCH]);
    private static final ThreadLocal<long[]> SORTED = ThreadLocal.withInitial(() -> new long[Table.BATCH]);
    private static final ThreadLocal<long[]> PLACES = ThreadLocal.withInitial(() -> new long[Table.BATCH]);
    private static final ThreadLocal<long[]> PATTERNS = ThreadLocal.withInitial(() -> new long[Table.BATCH]);
    private static final ThreadLocal<int[]> INDEXES = ThreadLocal.withInitial(() -> new int[Table.BATCH + 1]);
    private static final ThreadLocal<boolean[]> ANSWERS = ThreadLocal.withInitial(() -> new boolean[Table.BATCH]);

    private Scratch() {}

    /** For the hashes of long keys. */
    public static long[] hashes() {
        return HASHES.get();
    }

    /** For hashes sorted by lock stripe. */
    public static long[] sorted() {
        return SORTED.get();
    }

    /** For the array indexes of a batch's lines, or its first buckets. */
    public static long[] places() {
        return PLACES.get();
    }

    /** For the patterns of a batch's lines, or its second buckets. */
    public static long[] patterns() {
        return PATTERNS.get();
    }

    /** For the indexes that one pass over a batch hands to the next. It has one spare element. */
    public static int[] indexes() {
        return INDEXES.get();
    }

    /** For answers that the caller wants as indexes. */
    static boolean[] answers() {
        return ANSWERS.get();
    }
}
