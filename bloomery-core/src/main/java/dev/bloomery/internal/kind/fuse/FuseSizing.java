package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.layout.Limits;

/**
 * The size of a static filter. It follows from the numbers of distinct keys alone, so memory is taken once, before any
 * shard is solved.
 *
 * <p>What decides whether a shard can be solved is the load of its blocks, leaving out the two at the end. The usual
 * formula sets the total size and then rounds to blocks, which at some numbers of keys gives a load at which almost every
 * seed fails. Here the load is set, and rounding can only lower it. Most seeds then succeed, at every size.
 */
final class FuseSizing {
    /** From this many keys on, a shard takes under 1.135 slots a key. Larger ones gain little, and are slower to solve. */
    private static final long SHARD_KEYS = 1_000_000;

    /** Equal hashes count only if they add this share to the rate. So a rate of 1/256 takes 8 bits, and not 9. */
    private static final double NEGLIGIBLE = 1e-4;

    private FuseSizing() {}

    static int shards(long keys) {
        return (int) Math.min(Long.highestOneBit(Math.max(1, keys / SHARD_KEYS)), ShardShape.MAX_SHARDS);
    }

    /** Larger blocks can be loaded higher, but the two at the end then waste more. */
    static int blockBits(long shardKeys) {
        int bits = ShardShape.MIN_BLOCK_BITS;
        while (bits < ShardShape.MAX_BLOCK_BITS && shardKeys > 2.3 * (1 << bits) * Math.sqrt(1 << bits)) {
            bits++;
        }
        return bits;
    }

    /**
     * The blocks at which a shard's keys start. With endless blocks the highest load is 0.918. The margin is fitted to
     * trials from 10 to 2 million keys, and goes with the chance variation of a block's load.
     */
    static int starts(long shardKeys, int blockBits) {
        double load = 0.914 - 1.2 / Math.sqrt(1 << blockBits);
        return (int) Math.max(1, Math.ceil(shardKeys / (load * (1 << blockBits))));
    }

    /** The fewest bits that keep the rate. */
    static int width(long keys, double fpp) {
        long counted = Math.max(1, keys);
        Limits.requireAtLeast(fpp, Math.max(Limits.lowestRate(counted), rate(counted, SlotShape.MAX_WIDTH)), counted);
        int width = 1;
        while (rate(counted, width) > fpp) {
            width++;
        }
        return width;
    }

    static double rate(long keys, int width) {
        double sameFingerprint = Math.scalb(1.0, -width);
        double sameHash = Limits.collisionRate((double) keys);
        return sameHash < NEGLIGIBLE * sameFingerprint ? sameFingerprint : sameFingerprint + sameHash;
    }
}
