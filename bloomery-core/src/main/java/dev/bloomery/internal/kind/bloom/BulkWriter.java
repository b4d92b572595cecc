package dev.bloomery.internal.kind.bloom;

import dev.bloomery.internal.key.LongHash;

/**
 * One thread's share of a parallel build. It gathers many batches of hashes before it writes, because a lock that
 * another core had last costs as much as several keys, and each batch would take every lock.
 */
public final class BulkWriter {
    public static final int ROOM = 16_384;

    private final BloomTable table;
    private final long[] hashes = new long[ROOM];
    private final long[] sorted = new long[ROOM];
    private int count;

    public BulkWriter(BloomTable table) {
        this.table = table;
    }

    public void add(long hash) {
        hashes[count++] = hash;
        if (count == ROOM) {
            flush();
        }
    }

    /** Puts the next {@link #ROOM} keys, or those that are left. */
    public void putLongs(long[] keys, int from, long mask) {
        flush();
        count = LongHash.hashNext(keys, from, keys.length, mask, hashes);
    }

    public void flush() {
        table.putMany(hashes, count, sorted);
        count = 0;
    }
}
