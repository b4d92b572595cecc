package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.key.LongHash;
import dev.bloomery.internal.store.Words;
import dev.bloomery.internal.table.Segment;
import java.util.Arrays;

/**
 * Lookups in a static filter.
 *
 * <p>A batch first works out where its keys' slots lie, in loops that are small and plain enough for the JIT compiler to
 * vectorise: on Java 17, any two of them together are too large. In a large filter it then only reads those places, so
 * that the CPU has as many cache misses under way as it can hold. Last, it compares.
 */
public final class FuseLookup {
    /** Keys at a time: the four working arrays fill half of a 32 KiB L1 cache. */
    private static final int STAGE = 512;

    private static final ThreadLocal<long[][]> SCRATCH = ThreadLocal.withInitial(() -> new long[4][STAGE]);

    private final long[] shards;
    private final int shardShift;
    private final int blockBits;
    private final int width;
    private final Slots slots;
    private final boolean empty;
    private final boolean cached;

    /** Where the result of prefetching goes, so that the compiler must keep the reads. */
    @SuppressWarnings("UnusedVariable")
    private long sink;

    FuseLookup(Segment list, Segment slots) {
        ShardShape listShape = (ShardShape) list.info().shape();
        SlotShape shape = (SlotShape) slots.info().shape();
        this.shards = new long[listShape.shards()];
        Arrays.setAll(shards, list.words()::get);
        this.shardShift = Long.SIZE - 1 - Integer.numberOfTrailingZeros(shards.length);
        this.blockBits = listShape.blockBits();
        this.width = shape.width();
        this.slots = Slots.over(slots.words(), width);
        this.empty = slots.info().count() == 0;
        this.cached = shape.words() <= BitArray.CACHED_WORDS;
        requireShardsToFill(shape.slots());
    }

    Words words() {
        return slots.words();
    }

    /** The list may come from a file. After this check, no lookup can read outside the slots. */
    private void requireShardsToFill(long slotCount) {
        long blocks = 0;
        for (long shard : shards) {
            if (Shard.firstBlock(shard) != blocks
                    || Shard.starts(shard) == 0
                    || Shard.starts(shard) << blockBits > Integer.MAX_VALUE) {
                throw new IllegalArgumentException(
                        "the shard that should start at block " + blocks + " is out of place");
            }
            blocks += Shard.starts(shard) + Shard.TAIL_BLOCKS;
        }
        if (blocks << blockBits != slotCount) {
            throw new IllegalArgumentException(
                    "the shards have " + (blocks << blockBits) + " slots, and the header says " + slotCount);
        }
    }

    public boolean contains(long hash) {
        long shard = shards[(int) (hash >>> 1 >>> shardShift)];
        long source = Shard.source(Shard.seeded(hash, shard));
        long first = Shard.firstSlot(source, shard, blockBits);
        long second = Shard.secondSlot(source, first, 1L << blockBits);
        long third = Shard.thirdSlot(source, first, 1L << blockBits);
        return !empty && slots.xor(first * width, second * width, third * width) == Shard.fingerprint(source, width);
    }

    void containsEach(long[] hashes, int count, boolean[] answers) {
        long[][] scratch = SCRATCH.get();
        for (int from = 0, length; from < count; from += length) {
            length = Math.min(count - from, STAGE);
            System.arraycopy(hashes, from, scratch[0], 0, length);
            containsStage(scratch, length, answers, from);
        }
    }

    /** Answers any number of long keys, which it hashes with {@link LongHash}. */
    public void containsLongs(long[] keys, long mask, boolean[] answers) {
        long[][] scratch = SCRATCH.get();
        for (int from = 0, length; from < keys.length; from += length) {
            length = LongHash.hashNext(keys, from, keys.length, mask, scratch[0]);
            containsStage(scratch, length, answers, from);
        }
    }

    /** Takes the hashes from the first working array. */
    private void containsStage(long[][] scratch, int count, boolean[] answers, int at) {
        if (empty) {
            Arrays.fill(answers, at, at + count, false);
            return;
        }
        long[] sources = scratch[0];
        long[] first = scratch[1];
        long[] second = scratch[2];
        long[] third = scratch[3];
        findShards(sources, first, count);
        findSlots(sources, first, second, third, count);
        if (!cached) {
            keep(slots.prefetch(first, count) + slots.prefetch(second, count) + slots.prefetch(third, count));
        }
        slots.compare(first, second, third, sources, count, answers, at);
    }

    private void findShards(long[] hashes, long[] found, int count) {
        long[] shards = this.shards;
        if (shards.length == 1) {
            Arrays.fill(found, 0, count, shards[0]);
            return;
        }
        int shift = shardShift + 1;
        for (int i = 0; i < count; i++) {
            found[i] = shards[(int) (hashes[i] >>> shift)];
        }
    }

    /** Turns hashes into fingerprints, and the shards in {@code first} into the first bits of the three slots. */
    private void findSlots(long[] sources, long[] first, long[] second, long[] third, int count) {
        int blockBits = this.blockBits;
        long blockSlots = 1L << blockBits;
        int width = this.width;
        long slotBits = width;
        for (int i = 0; i < count; i++) {
            sources[i] = Shard.seeded(sources[i], first[i]);
        }
        for (int i = 0; i < count; i++) {
            sources[i] = Shard.source(sources[i]);
        }
        for (int i = 0; i < count; i++) {
            first[i] = Shard.firstSlot(sources[i], first[i], blockBits);
        }
        for (int i = 0; i < count; i++) {
            second[i] = Shard.secondSlot(sources[i], first[i], blockSlots) * slotBits;
        }
        for (int i = 0; i < count; i++) {
            third[i] = Shard.thirdSlot(sources[i], first[i], blockSlots) * slotBits;
        }
        for (int i = 0; i < count; i++) {
            first[i] *= slotBits;
            sources[i] = Shard.fingerprint(sources[i], width);
        }
    }

    /** Makes a sum of reads look needed. It almost never writes, so threads do not fight over the field. */
    private void keep(long sum) {
        if (sum == 0x5EED5EED5EED5EEDL) {
            sink = sum;
        }
    }
}
