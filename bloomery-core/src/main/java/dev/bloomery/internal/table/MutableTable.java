package dev.bloomery.internal.table;

/** The write side of a table. */
public interface MutableTable extends Table {
    /** Returns true if the hash was certainly new. */
    boolean put(long hash);

    void putEach(long[] hashes, int count);

    /** Puts the hashes in order, and writes the answer of {@link #put} for each. */
    default void putEach(long[] hashes, int count, boolean[] isNew) {
        // The batch lookup overlaps the cache misses that the puts would otherwise wait for one by one.
        mightContainEach(hashes, count, isNew);
        for (int i = 0; i < count; i++) {
            isNew[i] = (!isNew[i] || countsRepeats()) && put(hashes[i]);
        }
    }

    /** Whether a put of a hash that seems to be there can change the table. */
    default boolean countsRepeats() {
        return true;
    }
}
