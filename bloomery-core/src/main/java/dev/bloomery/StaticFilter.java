package dev.bloomery;

import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.kind.fuse.FuseBuilder;
import dev.bloomery.internal.kind.fuse.FuseTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A filter for a set that does not change, such as a blocklist. It is built once, from all of its keys, and takes about
 * a quarter less memory than a {@link BloomFilter}.
 *
 * <pre>{@code
 * StaticFilter<String> blocked = StaticFilter.create(KeyType.strings(), List.of("ada", "bob"), 0.001);
 * blocked.mightContain("ada");   // true
 * blocked.mightContain("eve");   // false, or true with a chance of at most 0.1%
 * }</pre>
 *
 * <p>It is always full: {@link #put} and {@link #putEach} throw {@link FilterFullException}. The same keys and options
 * give the same file, in any order and with any repeats.
 *
 * @param <T> the type of the keys
 */
public sealed class StaticFilter<T> extends LocalFilter<T> permits LongStaticFilter {
    StaticFilter(KeyType<T> keyType, long seed, FuseTable table) {
        super(keyType, seed, table);
    }

    /** Every static filter of plain longs is a {@link LongStaticFilter}, however it was made. */
    @SuppressWarnings("unchecked") // Only KeyType.longs() has that id, so T is Long.
    static <T> StaticFilter<T> of(KeyType<T> keyType, long seed, FuseTable table) {
        return keyType.equals(KeyType.longs())
                ? (StaticFilter<T>) new LongStaticFilter(seed, table)
                : new StaticFilter<>(keyType, seed, table);
    }

    /** Builds a filter with a false-positive rate of at most {@code fpp}, as {@link Builder#build(Iterable)} does. */
    public static <T> StaticFilter<T> create(KeyType<T> keyType, Iterable<? extends T> keys, double fpp) {
        return builder(keyType).fpp(fpp).build(keys);
    }

    /** Starts a filter with more options, or with keys that are not all in memory. */
    public static <T> Builder<T> builder(KeyType<T> keyType) {
        return new Builder<>(keyType);
    }

    /** Loads a static filter, as {@link FilterFile#read(Path, KeyType)} does. {@link FilterFile#map} needs no heap. */
    public static <T> StaticFilter<T> readFrom(Path path, KeyType<T> keyType) throws IOException {
        return (StaticFilter<T>) new FilterLoader<>(keyType, FilterKind.STATIC).read(path);
    }

    /**
     * The options of a static filter. A wrong value is refused at once. Builders are not thread-safe.
     *
     * @param <T> the type of the keys
     */
    public static final class Builder<T> {
        final KeyType<T> keyType;
        private double fpp = FilterBuilder.DEFAULT_FPP;
        long seed = KeyHasher.DEFAULT_SEED;
        private Path temporaryFolder = Path.of(System.getProperty("java.io.tmpdir"));

        private Builder(KeyType<T> keyType) {
            this.keyType = Objects.requireNonNull(keyType, "keyType is null");
        }

        /** The false-positive rate to keep, above 0 and below 1. The default is 0.01. */
        public Builder<T> fpp(double fpp) {
            this.fpp = Arguments.fpp(fpp);
            return this;
        }

        /** The hash seed, as for {@link FilterBuilder#seed}. */
        public Builder<T> seed(long seed) {
            this.seed = seed;
            return this;
        }

        /** Where a build of over a million keys keeps 8 bytes for each. The default is {@code java.io.tmpdir}. */
        public Builder<T> temporaryFolder(Path folder) {
            Arguments.require(Files.isDirectory(folder), "temporaryFolder", folder, "a folder that exists");
            this.temporaryFolder = folder;
            return this;
        }

        /**
         * Reads the keys once, and builds the filter on all cores: in the common fork-join pool, or in the caller's if it
         * runs in one. There may be any number of keys, also none, and they may repeat.
         *
         * @throws IllegalArgumentException if the rate is lower than a 64-bit hash allows for that many keys, or the
         *     filter would pass 16 GiB
         * @throws UncheckedIOException if the temporary folder has no room
         */
        public StaticFilter<T> build(Iterable<? extends T> keys) {
            KeyHasher<T> hasher = keyType.hasher(seed);
            return buildFromHashes(hashes -> keys.forEach(key -> hashes.add(hasher.hash(key))));
        }

        /** As {@link #build(Iterable)}. Only the keys' hashes are kept, so the stream may be larger than the heap. */
        public StaticFilter<T> build(Stream<? extends T> keys) {
            KeyHasher<T> hasher = keyType.hasher(seed);
            return buildFromHashes(hashes -> keys.sequential().forEach(key -> hashes.add(hasher.hash(key))));
        }

        StaticFilter<T> buildFromHashes(Consumer<FuseBuilder> source) {
            try (FuseBuilder hashes = new FuseBuilder(fpp, temporaryFolder)) {
                source.accept(hashes);
                return of(keyType, seed, hashes.build(done -> {}));
            }
        }
    }
}
