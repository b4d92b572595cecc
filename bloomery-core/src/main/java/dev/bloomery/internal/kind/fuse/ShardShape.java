package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.layout.Shape;

/** The list of a static filter's shards, a {@linkplain Shard word} each. A block has {@code 2^blockBits} slots. */
record ShardShape(int shards, int blockBits) implements Shape {
    static final int CODE = 6;
    static final int MAX_SHARDS = 1024;
    static final int MIN_BLOCK_BITS = 3;
    static final int MAX_BLOCK_BITS = 16;

    static ShardShape of(Stored stored) {
        int shards = Limits.requireField("shard count", stored.size(), 1, MAX_SHARDS);
        if (Integer.bitCount(shards) != 1) {
            throw new IllegalArgumentException("shard count " + shards + " is not a power of two");
        }
        return new ShardShape(
                shards, Limits.requireField("block size exponent", stored.parameter(), MIN_BLOCK_BITS, MAX_BLOCK_BITS));
    }

    @Override
    public Stored stored() {
        return new Stored(CODE, blockBits, shards);
    }

    @Override
    public int formatVersion() {
        return 2;
    }

    @Override
    public int words() {
        return Math.max(shards, Grid.LINE_WORDS);
    }

    @Override
    public String toString() {
        return shards + (shards == 1 ? " shard" : " shards");
    }
}
