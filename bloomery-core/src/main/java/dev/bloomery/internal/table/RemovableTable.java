package dev.bloomery.internal.table;

/** A table that can take a hash out again. */
public interface RemovableTable extends MutableTable {
    /** Removes one copy of the hash. Returns false, changing nothing, if it was certainly absent. */
    boolean remove(long hash);
}
