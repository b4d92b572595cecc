package dev.bloomery.internal.table;

/** The write side of a table. */
public interface MutableTable extends Table {
    /** Returns true if the hash was certainly new. */
    boolean put(long hash);

    void putEach(long[] hashes, int count);
}
