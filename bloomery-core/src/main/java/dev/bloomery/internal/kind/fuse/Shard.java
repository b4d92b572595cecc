package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.layout.Mixing;

/**
 * Where a key lies in its shard. This is part of the file format.
 *
 * <p>A shard is a run of blocks of equal size. A key has one slot in each of three neighbouring blocks, and the
 * exclusive-or of those slots is its fingerprint. A shard is described by one word, so that a batch can unpack many
 * with vector instructions: its first block in the top 24 bits, then in 24 bits the number of blocks at which a key can
 * start, then its seed.
 */
final class Shard {
    static final int SEEDS = 1 << 16;
    static final int MAX_BLOCKS = (1 << 24) - 1;

    /** The blocks at a shard's end, at which no key starts. */
    static final int TAIL_BLOCKS = 2;

    private Shard() {}

    static long of(long firstBlock, long starts, int seed) {
        return firstBlock << 40 | starts << 16 | seed;
    }

    static long firstBlock(long shard) {
        return shard >>> 40;
    }

    static long starts(long shard) {
        return shard >>> 16 & MAX_BLOCKS;
    }

    /** What the shard's seed adds to a hash. */
    static long offset(long shard) {
        return (shard & (SEEDS - 1)) * Mixing.GOLDEN;
    }

    /** The value from which a key's slots and fingerprint are taken. Distinct hashes give distinct values. */
    static long source(long hashPlusOffset) {
        return Mixing.remix(hashPlusOffset, 0);
    }

    static long firstSlot(long source, long shard, int blockBits) {
        return (firstBlock(shard) << blockBits) + (((source >>> 32) * (starts(shard) << blockBits)) >>> 32);
    }

    static long secondSlot(long source, long firstSlot, long blockSlots) {
        return (firstSlot + blockSlots) ^ (source & (blockSlots - 1));
    }

    static long thirdSlot(long source, long firstSlot, long blockSlots) {
        return (firstSlot + 2 * blockSlots) ^ (source >>> 16 & (blockSlots - 1));
    }

    static long fingerprint(long source, int width) {
        return (source * Mixing.GOLDEN) >>> (Long.SIZE - width);
    }
}
