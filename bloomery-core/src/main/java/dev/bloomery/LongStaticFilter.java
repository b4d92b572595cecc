package dev.bloomery;

import dev.bloomery.internal.key.LongHash;
import dev.bloomery.internal.kind.fuse.FuseLookup;
import dev.bloomery.internal.kind.fuse.FuseTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;

/** A {@code StaticFilter<Long>} that also takes its keys unboxed, and then allocates nothing in a lookup. */
public final class LongStaticFilter extends StaticFilter<Long> {
    private final long mask;
    private final FuseLookup lookup;

    LongStaticFilter(long seed, FuseTable table) {
        super(KeyType.longs(), seed, table);
        this.mask = LongHash.mask(seed);
        this.lookup = table.lookup();
    }

    /** Builds a filter as {@link StaticFilter#create} does. */
    public static LongStaticFilter create(long[] keys, double fpp) {
        return create(builder(KeyType.longs()).fpp(fpp), Arrays.stream(keys));
    }

    /**
     * Builds a filter with a builder's options, as {@link StaticFilter.Builder#build(java.util.stream.Stream)} does.
     *
     * @throws IllegalArgumentException if the builder's key type is not {@link KeyType#longs}
     */
    public static LongStaticFilter create(Builder<Long> options, LongStream keys) {
        if (!options.keyType.equals(KeyType.longs())) {
            throw new IllegalArgumentException(
                    "a LongStaticFilter has the key type \"long\", not \"" + options.keyType + "\"; use StaticFilter");
        }
        long mask = LongHash.mask(options.seed);
        return (LongStaticFilter) options.buildFromHashes(
                hashes -> keys.sequential().forEach(key -> hashes.add(LongHash.hash(key, mask))));
    }

    /** Loads a static filter of longs, as {@link FilterFile#read(Path, KeyType)} does. */
    public static LongStaticFilter readFrom(Path path) throws IOException {
        return (LongStaticFilter) readFrom(path, KeyType.longs());
    }

    /** Returns false if the key is certainly absent. */
    public boolean mightContain(long key) {
        return lookup.contains(LongHash.hash(key, mask));
    }

    /** Returns the answer for each key, in order. */
    public boolean[] mightContainEach(long[] keys) {
        boolean[] answers = new boolean[keys.length];
        mightContainEach(keys, answers);
        return answers;
    }

    /**
     * Writes the answer for {@code keys[i]} to {@code answers[i]}.
     *
     * @throws IllegalArgumentException if {@code answers} is shorter than {@code keys}
     */
    public void mightContainEach(long[] keys, boolean[] answers) {
        KeyBatches.requireRoom(keys, answers);
        lookup.containsLongs(keys, mask, answers);
    }
}
