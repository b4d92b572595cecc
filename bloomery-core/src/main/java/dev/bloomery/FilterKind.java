package dev.bloomery;

import java.util.Locale;

/** The kinds of filter. */
public enum FilterKind {
    /** {@link BloomFilter}: the fastest, for a known number of keys. */
    BLOOM,
    /** {@link GrowingFilter}: needs no key count. */
    GROWING,
    /** {@link CountingFilter}: removes keys, from sets with repeats. */
    COUNTING,
    /** {@link CuckooFilter}: removes keys, in little space. */
    CUCKOO,
    /** {@link WindowFilter}: forgets keys after a time. */
    WINDOW,

    /** {@link StaticFilter}: the smallest, for a set that does not change. */
    STATIC;

    /** The name in lower case, as the command line spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
