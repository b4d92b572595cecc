package dev.bloomery.internal.kind.fuse;

import static dev.bloomery.internal.kind.fuse.Slots.BATCH;
import static dev.bloomery.internal.kind.fuse.Slots.FIRST;
import static dev.bloomery.internal.kind.fuse.Slots.SECOND;
import static dev.bloomery.internal.kind.fuse.Slots.THIRD;

import dev.bloomery.internal.key.LongHash;
import dev.bloomery.internal.store.Words;
import dev.bloomery.internal.table.Segment;
import java.util.Arrays;

/**
 * Lookups in a static filter.
 *
 * <p>A batch first works out where its keys' slots lie, and then reads them. The first part is split into loops that are
 * small enough for the JIT compiler to vectorise. Joined, they take several times as long on Java 17.
 */
public final class FuseLookup {
    private static final ThreadLocal<long[]> SCRATCH = ThreadLocal.withInitial(() -> new long[THIRD + BATCH]);

    private final long[] shards;
    private final int shardShift;
    private final int blockBits;
    private final int width;
    private final Slots slots;
    private final boolean empty;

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
        long source = Shard.source(hash + Shard.offset(shard));
        long first = Shard.firstSlot(source, shard, blockBits);
        long found = slots.xor(
                Slots.place(first, width),
                Slots.place(Shard.secondSlot(source, first, 1L << blockBits), width),
                Slots.place(Shard.thirdSlot(source, first, 1L << blockBits), width));
        return !empty && found == Shard.fingerprint(source, width);
    }

    void containsEach(long[] hashes, int count, boolean[] answers) {
        long[] batch = SCRATCH.get();
        for (int from = 0, length; from < count; from += length) {
            length = Math.min(count - from, BATCH);
            System.arraycopy(hashes, from, batch, 0, length);
            containsBatch(batch, length, answers, from);
        }
    }

    /** Answers any number of long keys, which it hashes with {@link LongHash}. */
    public void containsLongs(long[] keys, long mask, boolean[] answers) {
        long[] batch = SCRATCH.get();
        for (int from = 0, length; from < keys.length; from += length) {
            length = LongHash.hashNext(keys, from, from + Math.min(keys.length - from, BATCH), mask, batch);
            containsBatch(batch, length, answers, from);
        }
    }

    /** The batch starts with the hashes. Each is replaced by its source, and then by its fingerprint. */
    private void containsBatch(long[] batch, int count, boolean[] answers, int at) {
        if (empty) {
            Arrays.fill(answers, at, at + count, false);
            return;
        }
        if (shards.length == 1) {
            findFirstSlots(batch, count, shards[0]);
        } else {
            findFirstSlots(batch, count);
        }
        findPlaces(batch, count);
        slots.compare(batch, count, answers, at);
    }

    private void findFirstSlots(long[] batch, int count, long shard) {
        int blockBits = this.blockBits;
        long offset = Shard.offset(shard);
        for (int i = 0; i < count; i++) {
            batch[i] = Shard.source(batch[i] + offset);
        }
        for (int i = 0; i < count; i++) {
            batch[FIRST + i] = Shard.firstSlot(batch[i], shard, blockBits);
        }
    }

    private void findFirstSlots(long[] batch, int count) {
        long[] shards = this.shards;
        int shift = shardShift + 1;
        int blockBits = this.blockBits;
        for (int i = 0; i < count; i++) {
            batch[FIRST + i] = shards[(int) (batch[i] >>> shift)];
        }
        for (int i = 0; i < count; i++) {
            batch[i] += Shard.offset(batch[FIRST + i]);
        }
        for (int i = 0; i < count; i++) {
            batch[i] = Shard.source(batch[i]);
        }
        for (int i = 0; i < count; i++) {
            batch[FIRST + i] = Shard.firstSlot(batch[i], batch[FIRST + i], blockBits);
        }
    }

    private void findPlaces(long[] batch, int count) {
        long blockSlots = 1L << blockBits;
        int width = this.width;
        long slotBits = width;
        for (int i = 0; i < count; i++) {
            batch[SECOND + i] = Slots.place(Shard.secondSlot(batch[i], batch[FIRST + i], blockSlots), slotBits);
        }
        for (int i = 0; i < count; i++) {
            batch[THIRD + i] = Slots.place(Shard.thirdSlot(batch[i], batch[FIRST + i], blockSlots), slotBits);
        }
        for (int i = 0; i < count; i++) {
            batch[FIRST + i] = Slots.place(batch[FIRST + i], slotBits);
            batch[i] = Shard.fingerprint(batch[i], width);
        }
    }
}
