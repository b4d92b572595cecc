package dev.bloomery;

import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.kernel.KernelChoice;
import dev.bloomery.internal.key.KeyTypeIds;
import dev.bloomery.internal.kind.bloom.BloomKind;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.internal.kind.bloom.BulkWriter;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Sizing;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collector;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter for a known number of keys: the fastest kind, and the smallest that takes new keys.
 *
 * <pre>{@code
 * BloomFilter<String> seen = BloomFilter.create(KeyType.strings(), 1_000_000, 0.01);
 * seen.put("ada");
 * seen.mightContain("ada");   // true
 * seen.mightContain("bob");   // false, or true with a chance of at most 1%
 * }</pre>
 *
 * <p>It takes more keys than it was sized for, and loses none, but its rate then rises; see {@link
 * FilterStats#saturated}. It is thread-safe, and lookups never wait.
 *
 * @param <T> the type of the keys
 */
public sealed class BloomFilter<T> extends LocalFilter<T> permits LongBloomFilter {
    final BloomTable bloom;

    BloomFilter(KeyType<T> keyType, long seed, BloomTable table) {
        super(keyType, seed, table);
        this.bloom = table;
    }

    /** Every Bloom filter of plain longs is a {@link LongBloomFilter}, however it was made. */
    @SuppressWarnings("unchecked") // Only KeyType.longs() has that id, so T is Long.
    static <T> BloomFilter<T> of(KeyType<T> keyType, long seed, BloomTable table) {
        return keyType.id().equals(KeyType.longs().id())
                ? (BloomFilter<T>) LongBloomFilter.over(seed, table)
                : new BloomFilter<>(keyType, seed, table);
    }

    /**
     * Creates a filter whose false-positive rate is at most {@code fpp} while it holds up to {@code expectedKeys}.
     *
     * @throws IllegalArgumentException if an argument is out of range, as {@link FilterBuilder} describes
     */
    public static <T> BloomFilter<T> create(KeyType<T> keyType, long expectedKeys, double fpp) {
        return builder(keyType).expectedKeys(expectedKeys).fpp(fpp).build();
    }

    /** Starts a filter with more options. */
    public static <T> Builder<T> builder(KeyType<T> keyType) {
        return new Builder<>(keyType);
    }

    /** Collects a stream's keys. All threads of a parallel stream put into one filter. */
    public static <T> Collector<T, ?, BloomFilter<T>> toBloomFilter(KeyType<T> keyType, long expectedKeys, double fpp) {
        Builder<T> builder = builder(keyType).expectedKeys(expectedKeys).fpp(fpp);
        return Collector.<T, BloomFilter<T>>of(
                builder::build,
                BloomFilter::put,
                (first, second) -> {
                    first.putAll(second);
                    return first;
                },
                Collector.Characteristics.CONCURRENT,
                Collector.Characteristics.UNORDERED);
    }

    /** Loads a Bloom filter, as {@link FilterFile#read(Path, KeyType)} does. */
    public static <T> BloomFilter<T> readFrom(Path path, KeyType<T> keyType) throws IOException {
        return (BloomFilter<T>) new FilterLoader<>(keyType, FilterKind.BLOOM).read(path);
    }

    /** Reads a Bloom filter, as {@link FilterFile#read(InputStream, KeyType)} does. */
    public static <T> BloomFilter<T> readFrom(InputStream in, KeyType<T> keyType) throws IOException {
        return (BloomFilter<T>) new FilterLoader<>(keyType, FilterKind.BLOOM).read(in);
    }

    /**
     * Loads a Bloom filter into memory {@linkplain Builder#offHeap outside the heap}. The whole file is checked first.
     *
     * @throws OutOfMemoryError if there is too little direct memory; the message says how much is needed
     */
    public static <T> BloomFilter<T> readOffHeap(Path path, KeyType<T> keyType) throws IOException {
        return (BloomFilter<T>) new FilterLoader<>(keyType, FilterKind.BLOOM).readOffHeap(path);
    }

    /**
     * Says, for logs, whether this JVM runs the "vector" kernel, or the "scalar" one and why. With {@code
     * bloomery-native} on the class path, the text starts with "native" if that kernel runs, and otherwise ends with
     * the reason why it does not.
     */
    public static String kernel() {
        return KernelChoice.description();
    }

    /** Adds each key, on all cores: in the common fork-join pool, or in the caller's if it runs in one. */
    public final void putEachInParallel(Collection<? extends T> keys) {
        keys.parallelStream()
                .collect(
                        () -> new BulkWriter(bloom),
                        (writer, key) -> writer.add(hasher.hash(key)),
                        (kept, other) -> other.flush())
                .flush();
    }

    /** Whether {@link #putAll} and {@link #retainAll} accept the other filter: it has the same key type, seed, size and layout. */
    public final boolean isCompatible(BloomFilter<T> other) {
        return difference(other) == null;
    }

    /**
     * Makes this filter the union of itself and another. The promised rate holds as long as both together have no more
     * keys than this one was sized for.
     *
     * @throws IllegalArgumentException if the filters are not {@linkplain #isCompatible compatible}
     */
    public final void putAll(BloomFilter<T> other) {
        bloom.putAll(compatible("merge", other));
    }

    /**
     * Makes this filter the intersection of itself and another. A key that is in both is still found, also while this
     * runs. A key that is in only one is found with the other's false-positive rate, which is more often than in a filter
     * built from the common keys alone; {@link FilterStats#estimatedKeys} is too high for the same reason.
     *
     * @throws IllegalArgumentException if the filters are not {@linkplain #isCompatible compatible}
     */
    public final void retainAll(BloomFilter<T> other) {
        bloom.retainAll(compatible("intersect", other));
    }

    private BloomTable compatible(String verb, BloomFilter<T> other) {
        String difference = difference(other);
        if (difference != null) {
            throw new IllegalArgumentException("cannot " + verb + ": " + difference);
        }
        return other.bloom;
    }

    private @Nullable String difference(BloomFilter<T> other) {
        if (!keyType().equals(other.keyType())) {
            return KeyTypeIds.mismatch(other.keyType().id(), keyType().id());
        }
        if (seed() != other.seed()) {
            return "the seeds are " + seed() + " and " + other.seed();
        }
        if (!bloom.layout().equals(other.bloom.layout())) {
            return "one filter is for " + describeSize() + ", the other for " + other.describeSize()
                    + "; build both for the same number of keys and rate, with the same layout option";
        }
        return null;
    }

    private String describeSize() {
        Layout layout = bloom.layout();
        return bloom.settings().expectedKeys() + " keys at " + bloom.settings().fpp() + " ("
                + layout.grid().bits() + " bits, " + layout + ")";
    }

    /** Returns an independent filter with the same settings and keys, off the heap if this one is. */
    public BloomFilter<T> copy() {
        return of(keyType(), seed(), bloom.copy());
    }

    /**
     * The options of a Bloom filter.
     *
     * @param <T> the type of the keys
     */
    public static final class Builder<T> extends FilterBuilder<T, Builder<T>> {
        private boolean leastMemory;
        private boolean fastestLookups;
        private boolean offHeap;

        private Builder(KeyType<T> keyType) {
            super(keyType);
        }

        /** Saves 5 to 10% of memory with the classic layout, which is several times slower. */
        public Builder<T> leastMemory() {
            requireNot(fastestLookups);
            this.leastMemory = true;
            return this;
        }

        /**
         * Makes single lookups faster with the two-word layout, for up to 1.15 times the memory of a textbook Bloom
         * filter. Where that is too little to keep the rate, as at 0.1% or in a small filter, the default layout
         * is used; {@link #plan} shows which. Filters of different layouts cannot be merged.
         *
         * @throws IllegalStateException if {@link #leastMemory} is set
         */
        public Builder<T> fastestLookups() {
            requireNot(leastMemory);
            this.fastestLookups = true;
            return this;
        }

        private static void requireNot(boolean otherLayout) {
            if (otherLayout) {
                throw new IllegalStateException(
                        "leastMemory() and fastestLookups() ask for different layouts; call only one of them");
            }
        }

        /**
         * Keeps the filter's bits outside the Java heap, where {@code bloomery-native} can run its batches. The bits
         * and the file are the same as on the heap.
         *
         * <p>The memory counts against {@code -XX:MaxDirectMemorySize}, which by default equals the largest heap. Past
         * that, {@link #build} throws an {@link OutOfMemoryError} that says how much it needs. There is nothing to
         * close: the memory is freed after the filter has been garbage-collected.
         */
        public Builder<T> offHeap() {
            this.offHeap = true;
            return this;
        }

        /** The size that {@link #build} would give, without allocating it. */
        public FilterPlan plan() {
            return new FilterPlan(requireExpectedKeys(), BloomKind.plan(layout(), requireExpectedKeys()));
        }

        @Override
        public BloomFilter<T> build() {
            Settings settings = new Settings(FilterKind.BLOOM, requireExpectedKeys(), fpp);
            return of(
                    keyType,
                    seed,
                    offHeap ? BloomTable.offHeap(settings, layout()) : new BloomTable(settings, layout()));
        }

        private Layout layout() {
            if (fastestLookups) {
                return Sizing.fastestLookups(requireExpectedKeys(), fpp);
            }
            return leastMemory
                    ? Sizing.smallest(requireExpectedKeys(), fpp)
                    : Sizing.fastest(requireExpectedKeys(), fpp);
        }

        /** The header of this filter's file. Other modules reach it through {@code BloomHeaders}. */
        Header header() {
            Settings settings = new Settings(FilterKind.BLOOM, requireExpectedKeys(), fpp);
            return new Header(keyType.id(), seed, settings, List.of(new Segment.Info(layout(), 0, 0, 0)));
        }
    }
}
