package dev.bloomery.internal.kind.bloom;

import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.kernel.Scratch;
import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.table.Table;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * The writers' locks of a bit array. Each stripe is a run of whole sections, so a key needs exactly one lock.
 *
 * <p>They are spin locks, because a hold lasts nanoseconds and unlocking is then a plain store: half the cost of a
 * monitor or a {@code ReentrantLock}. A waiter that has spun for a while sleeps. They are not reentrant.
 */
public final class StripedLock {
    private static final int MAX_STRIPES = 32;

    /** Ints from one lock to the next: a cache line. */
    private static final int SPACING = 16;

    /** A thread that has written this many batches in a row takes all locks at once, and saves sorting its hashes. */
    private static final int ALONE_AFTER = 8;

    private static final int WORTH_ALL_LOCKS = 128;
    private static final int SPINS = 2000;
    private static final long NAP_NANOS = 20_000;
    private static final VarHandle LOCKS = MethodHandles.arrayElementVarHandle(int[].class);

    private final int count;
    private final int shift;
    private final int[] locks;
    private long lastWriter;
    private int streak;

    /** What a batch does with some of its hashes, under their locks. */
    public interface Writer {
        void write(long[] hashes, int from, int to);
    }

    public StripedLock(Grid grid) {
        this.count = Math.min(grid.sections(), MAX_STRIPES);
        this.shift = 63 - Integer.numberOfTrailingZeros(count);
        this.locks = new int[(count + 2) * SPACING];
    }

    int count() {
        return count;
    }

    public int of(long hash) {
        return (int) (hash >>> 1 >>> shift);
    }

    public void lock(int stripe) {
        if (!LOCKS.compareAndSet(locks, index(stripe), 0, 1)) {
            await(index(stripe));
        }
    }

    public void unlock(int stripe) {
        LOCKS.setRelease(locks, index(stripe), 0);
    }

    /** Takes the locks in rising order, and nobody else holds two, so this cannot deadlock. */
    public void lockAll() {
        for (int stripe = 0; stripe < count; stripe++) {
            lock(stripe);
        }
    }

    public void unlockAll() {
        for (int stripe = 0; stripe < count; stripe++) {
            unlock(stripe);
        }
    }

    private static int index(int stripe) {
        return (stripe + 1) * SPACING;
    }

    private void await(int index) {
        int spins = 0;
        while ((int) LOCKS.getOpaque(locks, index) != 0 || !LOCKS.compareAndSet(locks, index, 0, 1)) {
            if (spins < SPINS) {
                spins++;
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(NAP_NANOS);
            }
        }
    }

    /** Hands each hash to the writer under its stripe's lock, taking a lock once for many hashes. */
    public void writeEach(BitArray bits, long[] hashes, int total, Writer writer) {
        for (int from = 0, to; from < total; from = to) {
            to = from + Math.min(total - from, Table.BATCH);
            bits.prefetch(hashes, from, to);
            if (shouldLockAll(to - from)) {
                lockAll();
                try {
                    writer.write(hashes, from, to);
                } finally {
                    unlockAll();
                }
            } else {
                writeSorted(hashes, from, to, writer);
            }
        }
    }

    /** Whether this thread should take all locks for a batch of that many keys, rather than sort them by stripe. */
    boolean shouldLockAll(int keys) {
        return count == 1 || (keys >= WORTH_ALL_LOCKS && isAlone());
    }

    /** Whether this thread wrote all recent batches. A wrong guess costs only time, so the fields need no lock. */
    private boolean isAlone() {
        long thread = Thread.currentThread().getId();
        streak = thread == lastWriter ? Math.min(streak + 1, ALONE_AFTER) : 0;
        lastWriter = thread;
        return streak == ALONE_AFTER;
    }

    private void writeSorted(long[] hashes, int from, int to, Writer writer) {
        int[] ends = Scratch.indexes();
        long[] sorted = Scratch.sorted();
        sort(hashes, from, to, sorted, ends);
        for (int stripe = 0, start = 0; stripe < count; start = ends[stripe++]) {
            if (start < ends[stripe]) {
                write(stripe, sorted, start, ends[stripe], writer);
            }
        }
    }

    /** As {@link #writeEach}, but sorts all the hashes first, so that each batch needs one lock. */
    void writeMany(BitArray bits, long[] hashes, int total, long[] sorted, Writer writer) {
        int[] ends = Scratch.indexes();
        sort(hashes, 0, total, sorted, ends);
        for (int stripe = 0, from = 0; stripe < count; stripe++) {
            for (int to; from < ends[stripe]; from = to) {
                to = Math.min(ends[stripe], from + Table.BATCH);
                bits.prefetch(sorted, from, to);
                write(stripe, sorted, from, to, writer);
            }
        }
    }

    /** Copies the hashes in the order of their stripes, and notes where each stripe's end. */
    private void sort(long[] hashes, int from, int to, long[] sorted, int[] ends) {
        Arrays.fill(ends, 0, count + 1, 0);
        for (int i = from; i < to; i++) {
            ends[of(hashes[i]) + 1]++;
        }
        for (int stripe = 1; stripe < count; stripe++) {
            ends[stripe] += ends[stripe - 1];
        }
        for (int i = from; i < to; i++) {
            sorted[ends[of(hashes[i])]++] = hashes[i];
        }
    }

    private void write(int stripe, long[] hashes, int from, int to, Writer writer) {
        lock(stripe);
        try {
            writer.write(hashes, from, to);
        } finally {
            unlock(stripe);
        }
    }
}
