package dev.bloomery;

import dev.bloomery.internal.kind.cuckoo.CuckooTable;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A filter that can remove keys, in about the memory of a {@link BloomFilter}.
 *
 * <p>Every put stores a fingerprint, also a put that returns false, so that each can be undone. The expected number of
 * distinct keys always fits. A few percent beyond it, or at the ninth copy of one key, a put throws {@link
 * FilterFullException} and changes nothing. Repeats use up room unevenly; for them, prefer a {@link CountingFilter}.
 *
 * <p><b>Removing a key that was never put can remove another.</b>
 *
 * @param <T> the type of the keys
 */
public final class CuckooFilter<T> extends LocalFilter<T> implements RemovableFilter<T> {
    CuckooFilter(KeyType<T> keyType, long seed, CuckooTable table) {
        super(keyType, seed, table);
    }

    /** Creates a filter whose false-positive rate is at most {@code fpp} while it holds up to {@code expectedKeys}. */
    public static <T> CuckooFilter<T> create(KeyType<T> keyType, long expectedKeys, double fpp) {
        return builder(keyType).expectedKeys(expectedKeys).fpp(fpp).build();
    }

    /** Starts a filter with more options. */
    public static <T> Builder<T> builder(KeyType<T> keyType) {
        return new Builder<>(keyType);
    }

    /** Loads a cuckoo filter, as {@link FilterFile#read(Path, KeyType)} does. */
    public static <T> CuckooFilter<T> readFrom(Path path, KeyType<T> keyType) throws IOException {
        return (CuckooFilter<T>) new FilterLoader<>(keyType, FilterKind.CUCKOO).read(path);
    }

    @Override
    public boolean remove(T key) {
        return ((CuckooTable) table).remove(hasher.hash(key));
    }

    /**
     * The options of a cuckoo filter.
     *
     * @param <T> the type of the keys
     */
    public static final class Builder<T> extends FilterBuilder<T, Builder<T>> {
        private Builder(KeyType<T> keyType) {
            super(keyType);
        }

        @Override
        public CuckooFilter<T> build() {
            Settings settings = new Settings(FilterKind.CUCKOO, requireExpectedKeys(), fpp);
            return new CuckooFilter<>(keyType, seed, CuckooTable.empty(settings));
        }
    }
}
