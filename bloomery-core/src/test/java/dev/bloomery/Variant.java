package dev.bloomery;

import java.time.Duration;
import java.util.List;

/** Each kind of filter, at a rate for each of its layouts. {@link FilterContractTest} checks that they are met. */
enum Variant {
    BLOOM_ONE_LINE(FilterKind.BLOOM, 0.01, "cache-line, 1 line"),
    BLOOM_TWO_LINES(FilterKind.BLOOM, 1e-4, "cache-line, 2 lines"),
    BLOOM_MANY_LINES(FilterKind.BLOOM, 1e-9, "cache-line, 4 lines"),
    BLOOM_TWO_WORDS(FilterKind.BLOOM, 0.01, "two words"),
    BLOOM_CLASSIC(FilterKind.BLOOM, 0.01, "classic"),
    GROWING(FilterKind.GROWING, 0.01, "stages"),
    GROWING_STRICT(FilterKind.GROWING, 1e-7, "stages"),
    COUNTING_ONE_LINE(FilterKind.COUNTING, 0.01, "cache-line, 1 line"),
    COUNTING_TWO_LINES(FilterKind.COUNTING, 1e-4, "cache-line, 2 lines"),
    COUNTING_CLASSIC(FilterKind.COUNTING, 0.2, "classic"),
    CUCKOO(FilterKind.CUCKOO, 0.01, "10-bit"),
    CUCKOO_BUCKET_FILLS_WORD(FilterKind.CUCKOO, 1.5e-4, "16-bit"),
    CUCKOO_WIDE(FilterKind.CUCKOO, 1e-7, "27-bit"),
    WINDOW(FilterKind.WINDOW, 0.01, "stages");

    /** A smaller filter would get the default layout. */
    private static final long LEAST_TWO_WORD_KEYS = 10_000;

    final FilterKind kind;
    final double fpp;
    final String layout;

    Variant(FilterKind kind, double fpp, String layout) {
        this.kind = kind;
        this.fpp = fpp;
        this.layout = layout;
    }

    /** An empty filter for that many keys. The kinds that can grow will have to. */
    <T> LocalFilter<T> create(KeyType<T> keyType, long keys) {
        return builder(keyType, keys).build();
    }

    <T> FilterBuilder<T, ?> builder(KeyType<T> keyType, long keys) {
        FilterBuilder<T, ?> builder = switch (this) {
            case BLOOM_CLASSIC -> BloomFilter.builder(keyType).leastMemory();
            case BLOOM_TWO_WORDS -> BloomFilter.builder(keyType).fastestLookups();
            default -> builder(kind, keyType);
        };
        long least = this == BLOOM_TWO_WORDS ? LEAST_TWO_WORD_KEYS : 1;
        return builder.fpp(fpp).expectedKeys(Math.max(least, kind == FilterKind.GROWING ? keys / 20 : keys));
    }

    /** A builder that lacks only size and rate. A window's clock stands still. */
    static <T> FilterBuilder<T, ?> builder(FilterKind kind, KeyType<T> keyType) {
        return switch (kind) {
            case BLOOM -> BloomFilter.builder(keyType);
            case GROWING -> GrowingFilter.builder(keyType);
            case COUNTING -> CountingFilter.builder(keyType);
            case CUCKOO -> CuckooFilter.builder(keyType);
            case WINDOW ->
                WindowFilter.builder(keyType).window(Duration.ofMinutes(1)).clock(new ManualClock());
            case STATIC -> throw new IllegalArgumentException("a static filter is never empty; use filled");
        };
    }

    /** A filter of any kind with these keys. Unless it is static, it is sized for {@code capacity}. */
    static <T> LocalFilter<T> filled(FilterKind kind, KeyType<T> keyType, long capacity, List<T> keys) {
        if (kind == FilterKind.STATIC) {
            return StaticFilter.builder(keyType).build(keys);
        }
        LocalFilter<T> filter = builder(kind, keyType).expectedKeys(capacity).build();
        filter.putEach(keys);
        return filter;
    }
}
