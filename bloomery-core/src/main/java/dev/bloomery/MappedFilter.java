package dev.bloomery;

import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.table.Table;
import java.io.InvalidObjectException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.Serial;
import java.io.Serializable;

/** A filter with only a read side, because its words are in a mapped file. Serialized, it comes back on the heap. */
final class MappedFilter<T> implements Filter<T>, Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    final KeyHasher<T> hasher;
    final Table table;
    private final KeyType<T> keyType;

    MappedFilter(KeyType<T> keyType, long seed, Table table) {
        this.keyType = keyType;
        this.hasher = keyType.hasher(seed);
        this.table = table;
    }

    @Override
    public boolean mightContain(T key) {
        return table.mightContain(hasher.hash(key));
    }

    @Override
    public boolean[] mightContainEach(Iterable<? extends T> keys) {
        return KeyBatches.mightContainEach(table, hasher, keys);
    }

    @Override
    public KeyType<T> keyType() {
        return keyType;
    }

    @Override
    public FilterStats stats() {
        return table.stats();
    }

    @Override
    public String toString() {
        return "mapped " + table.settings().describe(keyType.id());
    }

    @Serial
    private Object writeReplace() throws NotSerializableException {
        return new SerializedFilter(this, hasher.seed(), table);
    }

    @Serial
    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        throw SerializedFilter.required();
    }
}
