package dev.bloomery;

import dev.bloomery.internal.kind.counting.CountingTable;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A Bloom filter that can remove keys, for sets with repeats. It takes four times the memory of a {@link BloomFilter},
 * looks keys up as fast, and never refuses a put.
 *
 * <p>Its counters stop at 8 and then stay there. So a key that was in it eight times at once is never forgotten, but
 * removing keys that were put never loses another key. <b>Removing a key that was never put can remove another.</b>
 *
 * @param <T> the type of the keys
 */
public final class CountingFilter<T> extends LocalFilter<T> implements RemovableFilter<T> {
    CountingFilter(KeyType<T> keyType, long seed, CountingTable table) {
        super(keyType, seed, table);
    }

    /** Creates a filter whose false-positive rate is at most {@code fpp} while it holds up to {@code expectedKeys}. */
    public static <T> CountingFilter<T> create(KeyType<T> keyType, long expectedKeys, double fpp) {
        return builder(keyType).expectedKeys(expectedKeys).fpp(fpp).build();
    }

    /** Starts a filter with more options. */
    public static <T> Builder<T> builder(KeyType<T> keyType) {
        return new Builder<>(keyType);
    }

    /** Loads a counting filter, as {@link FilterFile#read(Path, KeyType)} does. */
    public static <T> CountingFilter<T> readFrom(Path path, KeyType<T> keyType) throws IOException {
        return (CountingFilter<T>) new FilterLoader<>(keyType, FilterKind.COUNTING).read(path);
    }

    @Override
    public boolean remove(T key) {
        return ((CountingTable) table).remove(hasher.hash(key));
    }

    /**
     * The options of a counting filter.
     *
     * @param <T> the type of the keys
     */
    public static final class Builder<T> extends FilterBuilder<T, Builder<T>> {
        private Builder(KeyType<T> keyType) {
            super(keyType);
        }

        @Override
        public CountingFilter<T> build() {
            Settings settings = new Settings(FilterKind.COUNTING, requireExpectedKeys(), fpp);
            return new CountingFilter<>(keyType, seed, CountingTable.empty(settings));
        }
    }
}
