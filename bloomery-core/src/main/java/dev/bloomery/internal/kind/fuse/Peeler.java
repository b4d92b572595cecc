package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.store.Words;
import java.util.Arrays;

/**
 * Finds the slots' values for one shard at a time, in 23 bytes a key. One thread uses it.
 *
 * <p>A slot that only one key has can always be set to suit that key. So the key is taken out, which may leave other
 * slots with one key. If all keys come out, their slots are set in the reverse order. Otherwise the caller tries another
 * seed. The result depends on the set of hashes alone, not on their order.
 *
 * <p>See Graf and Lemire, "Binary Fuse Filters: Fast and Smaller Than Xor Filters", 2022.
 */
final class Peeler {
    private final int blockBits;
    private final int width;
    private final long[] sources;

    /** For each slot, the exclusive-or of its keys' sources, and in the end its value. */
    private final long[] slots;

    private final byte[] counts;

    /** Slots that have one key left. Those whose keys are taken out gather at its start, in that order. */
    private final int[] queue;

    Peeler(int mostKeys, int mostSlots, int blockBits, int width) {
        this.blockBits = blockBits;
        this.width = width;
        this.sources = new long[mostKeys];
        this.slots = new long[mostSlots];
        this.counts = new byte[mostSlots];
        this.queue = new int[mostSlots + 1];
    }

    static long bytes(long keys, long slots) {
        return keys * Long.BYTES + slots * (Long.BYTES + Byte.BYTES + Integer.BYTES);
    }

    /** The caller puts the distinct hashes here before each {@link #solve}. */
    long[] slots() {
        return slots;
    }

    /** Returns false if this seed has no solution. */
    boolean solve(int keys, int starts, int seed) {
        long shard = Shard.of(0, starts, seed);
        int length = (starts + Shard.TAIL_BLOCKS) << blockBits;
        sortByBlock(keys, shard);
        Arrays.fill(slots, 0, length, 0);
        Arrays.fill(counts, 0, length, (byte) 0);
        if (!addAll(keys, shard) || peel(length, shard) < keys) {
            return false;
        }
        assign(keys, shard);
        return true;
    }

    /** Writes the values to the shard's place. If there are several shards, each starts at a word of its own. */
    void pack(long shard, Words target) {
        int length = (int) (Shard.starts(shard) + Shard.TAIL_BLOCKS) << blockBits;
        int index = (int) ((Shard.firstBlock(shard) << blockBits) * width / Long.SIZE);
        long word = 0;
        int used = 0;
        for (int slot = 0; slot < length; slot++) {
            word |= slots[slot] << used;
            used += width;
            if (used >= Long.SIZE) {
                target.set(index++, word);
                used -= Long.SIZE;
                word = slots[slot] >>> (width - used);
            }
        }
        if (used > 0) {
            target.set(index, word);
        }
    }

    /** In this order, the keys go through the slots three blocks at a time, which stay in the CPU's cache. */
    private void sortByBlock(int keys, long shard) {
        long[] hashes = slots;
        long offset = Shard.offset(shard);
        int[] next = new int[(int) Shard.starts(shard) + 1];
        for (int i = 0; i < keys; i++) {
            hashes[i] = Shard.source(hashes[i] + offset);
        }
        for (int i = 0; i < keys; i++) {
            next[(int) Shard.firstSlot(hashes[i], shard, 0) + 1]++;
        }
        for (int block = 1; block < next.length; block++) {
            next[block] += next[block - 1];
        }
        for (int i = 0; i < keys; i++) {
            sources[next[(int) Shard.firstSlot(hashes[i], shard, 0)]++] = hashes[i];
        }
    }

    /** Returns false if a count has run over. */
    private boolean addAll(int keys, long shard) {
        long blockSlots = 1L << blockBits;
        int overflow = 0;
        for (int i = 0; i < keys; i++) {
            long source = sources[i];
            long first = Shard.firstSlot(source, shard, blockBits);
            overflow |= add((int) first, source)
                    | add((int) Shard.secondSlot(source, first, blockSlots), source)
                    | add((int) Shard.thirdSlot(source, first, blockSlots), source);
        }
        return overflow >= 0;
    }

    private int add(int slot, long source) {
        slots[slot] ^= source;
        return ++counts[slot];
    }

    /** Takes out all keys that it can, and returns their number. It goes block by block, and so stays in the cache. */
    private int peel(int length, long shard) {
        int peeled = 0;
        for (int from = 0; from < length; from += 1 << blockBits) {
            int end = peeled;
            for (int slot = from; slot < from + (1 << blockBits); slot++) {
                queue[end] = slot;
                end += isOne(counts[slot]);
            }
            peeled = drain(peeled, end, shard);
        }
        return peeled;
    }

    /** Works off the queue behind the keys that are out. Each key leaves its source in the slot that it gets. */
    private int drain(int peeled, int end, long shard) {
        long blockSlots = 1L << blockBits;
        for (int next = peeled; next < end; next++) {
            int slot = queue[next];
            if (counts[slot] == 1) {
                long source = slots[slot];
                long first = Shard.firstSlot(source, shard, blockBits);
                end = remove((int) first, source, end);
                end = remove((int) Shard.secondSlot(source, first, blockSlots), source, end);
                end = remove((int) Shard.thirdSlot(source, first, blockSlots), source, end);
                slots[slot] = source;
                queue[peeled++] = slot;
            }
        }
        return peeled;
    }

    /** Returns the new end of the queue. */
    private int remove(int slot, long source, int end) {
        slots[slot] ^= source;
        queue[end] = slot;
        return end + isOne(--counts[slot]);
    }

    /** 1 or 0, without a branch that the CPU could not predict. */
    private static int isOne(int count) {
        return ((count ^ 1) - 1) >>> 31;
    }

    /** A key's other two slots are unused and so zero, or belong to keys that came out later and so are set. */
    private void assign(int keys, long shard) {
        long blockSlots = 1L << blockBits;
        for (int i = keys - 1; i >= 0; i--) {
            int slot = queue[i];
            long source = slots[slot];
            long first = Shard.firstSlot(source, shard, blockBits);
            // One of the three is this slot, which still holds the source.
            slots[slot] = Shard.fingerprint(source, width)
                    ^ source
                    ^ slots[(int) first]
                    ^ slots[(int) Shard.secondSlot(source, first, blockSlots)]
                    ^ slots[(int) Shard.thirdSlot(source, first, blockSlots)];
        }
    }
}
