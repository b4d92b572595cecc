package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.layout.Mixing;
import java.util.Arrays;

/** A set of hashes, by linear probing. Its memory follows the distinct ones, however often they repeat. */
final class DistinctHashes implements HashRuns.Sink {
    /** More hashes than this are probably repeats, so the table waits for them before it grows. */
    private static final int MOST_EXPECTED = 1 << 20;

    private long[] table = {};
    private int length;
    private int size;

    /** In the table, zero means empty. */
    private boolean hasZero;

    /** The most memory that so many distinct hashes can need, which is while the table grows. */
    static long bytes(long hashes) {
        return 6 * hashes * Long.BYTES;
    }

    /** Empties the set. Up to {@code expected} hashes will come. */
    void clear(long expected) {
        length = Integer.highestOneBit((int) Math.max(1, Math.min(expected, MOST_EXPECTED)) * 4 - 1);
        if (table.length < length) {
            table = new long[length];
        } else {
            Arrays.fill(table, 0, length, 0);
        }
        size = 0;
        hasZero = false;
    }

    @Override
    public void accept(long[] hashes, int from, int to) {
        for (int i = from; i < to; i++) {
            if (hashes[i] == 0) {
                hasZero = true;
            } else if (insert(hashes[i]) && ++size > length / 2) {
                grow();
            }
        }
    }

    private boolean insert(long hash) {
        int mask = length - 1;
        for (int at = (int) ((hash * Mixing.GOLDEN) >>> 32) & mask; ; at = (at + 1) & mask) {
            if (table[at] == 0) {
                table[at] = hash;
                return true;
            }
            if (table[at] == hash) {
                return false;
            }
        }
    }

    private void grow() {
        long[] old = table;
        int oldLength = length;
        length = Math.multiplyExact(length, 2);
        table = new long[length];
        for (int i = 0; i < oldLength; i++) {
            if (old[i] != 0) {
                insert(old[i]);
            }
        }
    }

    int size() {
        return size + (hasZero ? 1 : 0);
    }

    /** Writes the hashes from {@code at} on. It may also change the element behind them. */
    void copyTo(long[] target, int at) {
        for (int i = 0; i < length; i++) {
            target[at] = table[i];
            at += table[i] == 0 ? 0 : 1;
        }
        if (hasZero) {
            target[at] = 0;
        }
    }
}
