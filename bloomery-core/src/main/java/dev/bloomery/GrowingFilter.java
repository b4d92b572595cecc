package dev.bloomery;

import dev.bloomery.internal.kind.growing.GrowingKind;
import dev.bloomery.internal.kind.growing.GrowingTable;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A filter that needs no key count. It starts small and doubles as distinct keys arrive, and its false-positive rate
 * stays under the promise at every size. The price is two to three times the memory of a {@link BloomFilter} that was
 * sized correctly, and slower lookups.
 *
 * @param <T> the type of the keys
 */
public final class GrowingFilter<T> extends LocalFilter<T> {
    GrowingFilter(KeyType<T> keyType, long seed, GrowingTable table) {
        super(keyType, seed, table);
    }

    /** Creates a filter whose false-positive rate is at most {@code fpp}. It first grows after 1,024 keys. */
    public static <T> GrowingFilter<T> create(KeyType<T> keyType, double fpp) {
        return builder(keyType).fpp(fpp).build();
    }

    /** Starts a filter with more options. */
    public static <T> Builder<T> builder(KeyType<T> keyType) {
        return new Builder<>(keyType);
    }

    /** Loads a growing filter, as {@link FilterFile#read(Path, KeyType)} does. */
    public static <T> GrowingFilter<T> readFrom(Path path, KeyType<T> keyType) throws IOException {
        return (GrowingFilter<T>) new FilterLoader<>(keyType, FilterKind.GROWING).read(path);
    }

    /**
     * The options of a growing filter.
     *
     * @param <T> the type of the keys
     */
    public static final class Builder<T> extends FilterBuilder<T, Builder<T>> {
        private long maxBytes = Settings.NO_CAP;

        private Builder(KeyType<T> keyType) {
            super(keyType);
            expectedKeys(GrowingKind.FIRST_CAPACITY);
        }

        /** Caps the memory. A new key that would need more is refused with {@link FilterFullException}. */
        public Builder<T> maxBytes(long maxBytes) {
            this.maxBytes = Limits.requireMaxBytes(maxBytes);
            return this;
        }

        @Override
        public GrowingFilter<T> build() {
            Settings settings = new Settings(FilterKind.GROWING, requireExpectedKeys(), fpp, maxBytes, 0);
            return new GrowingFilter<>(keyType, seed, new GrowingTable(settings, List.of()));
        }
    }
}
