package dev.bloomery;

import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.layout.Limits;
import java.util.Objects;

/**
 * The options that all kinds of filter have. A wrong value is refused at once. Builders are not thread-safe.
 *
 * @param <T> the type of the keys
 * @param <B> the builder's own type
 */
public abstract sealed class FilterBuilder<T, B extends FilterBuilder<T, B>>
        permits BloomFilter.Builder,
                GrowingFilter.Builder,
                CountingFilter.Builder,
                CuckooFilter.Builder,
                WindowFilter.Builder {
    static final double DEFAULT_FPP = 0.01;

    final KeyType<T> keyType;
    double fpp = DEFAULT_FPP;
    long seed = KeyHasher.DEFAULT_SEED;
    private long expectedKeys;

    FilterBuilder(KeyType<T> keyType) {
        this.keyType = Objects.requireNonNull(keyType, "keyType is null");
    }

    /**
     * The number of distinct keys to size for. Every kind but the growing filter needs it; there it is the capacity to
     * start with. For a time window, it is the keys of one window. Zero gives a filter for one key.
     */
    public final B expectedKeys(long expectedKeys) {
        this.expectedKeys = Limits.keysToSizeFor(expectedKeys);
        return self();
    }

    /** The false-positive rate to keep, above 0 and below 1. The default is 0.01. */
    public final B fpp(double fpp) {
        this.fpp = Arguments.fpp(fpp);
        return self();
    }

    /**
     * The hash seed. The default is fixed, so that filters built apart can be merged. Another seed gives other false
     * positives. A seed is stored openly; to keep a filter private, use {@link KeyType#keyed}.
     */
    public final B seed(long seed) {
        this.seed = seed;
        return self();
    }

    /**
     * Creates an empty filter.
     *
     * @throws IllegalArgumentException if the rate is lower than a 64-bit hash allows for that many keys, or the filter
     *     would pass 16 GiB
     * @throws IllegalStateException if a required option is missing
     */
    public abstract LocalFilter<T> build();

    final long requireExpectedKeys() {
        if (expectedKeys == 0) {
            throw new IllegalStateException("expectedKeys is not set; if the number is unknown, use a GrowingFilter");
        }
        return expectedKeys;
    }

    @SuppressWarnings("unchecked") // Each permitted subclass names itself as B.
    private B self() {
        return (B) this;
    }
}
