package dev.bloomery.internal.kind.counting;

import static dev.bloomery.internal.kind.counting.CounterShape.DIGITS;

import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.kind.bloom.BitTable;
import dev.bloomery.internal.kind.bloom.StripedLock;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Sizing;
import dev.bloomery.internal.store.HeapWords;
import dev.bloomery.internal.store.Words;
import dev.bloomery.internal.table.RemovableTable;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.util.List;

/**
 * A counting Bloom filter in two parts: an ordinary bit array that says which counters are above zero, and three more
 * bits a counter that say by how much it is above one. Lookups read only the first part, so they are as fast as the
 * plain filter's, in the four bits a counter that the usual design needs too.
 *
 * <p>A counter that reaches 8 has lost count and stays there. Among distinct keys, about three counters in a million do.
 */
public final class CountingTable extends BitTable implements RemovableTable {
    private final StripedLock stripes;
    private final Layout layout;
    private final Words present;
    private final Words surplus;
    private final StripedLock.Writer adder = (hashes, from, to) -> {
        for (int i = from; i < to; i++) {
            increment(hashes[i]);
        }
    };

    /** An empty table on the heap. */
    public static CountingTable empty(Settings settings) {
        Layout layout = Sizing.fastest(settings.expectedKeys(), settings.fpp());
        HeapWords counters = new HeapWords(CounterShape.of(layout).words());
        return new CountingTable(settings, BitArray.empty(layout), counters);
    }

    CountingTable(Settings settings, BitArray bits, Words surplus) {
        super(settings, bits);
        this.stripes = new StripedLock(bits.layout().grid());
        this.layout = bits.layout();
        this.present = bits.words();
        this.surplus = surplus;
    }

    @Override
    public boolean put(long hash) {
        int stripe = stripes.of(hash);
        stripes.lock(stripe);
        try {
            boolean found = bits.contains(hash);
            increment(hash);
            return !found;
        } finally {
            stripes.unlock(stripe);
        }
    }

    @Override
    public void putEach(long[] hashes, int count) {
        stripes.writeEach(bits, hashes, count, adder);
    }

    @Override
    public boolean remove(long hash) {
        int stripe = stripes.of(hash);
        stripes.lock(stripe);
        try {
            boolean found = bits.contains(hash);
            if (found) {
                decrement(hash);
            }
            return found;
        } finally {
            stripes.unlock(stripe);
        }
    }

    private void increment(long hash) {
        for (int probe = 0; probe < layout.probes(); probe++) {
            long position = layout.position(hash, probe);
            int word = (int) (position >>> 6);
            long bit = 1L << position;
            long before = present.get(word);
            present.set(word, before | bit);
            step(word, bit & before, 0);
        }
    }

    private void decrement(long hash) {
        for (int probe = 0; probe < layout.probes(); probe++) {
            long position = layout.position(hash, probe);
            int word = (int) (position >>> 6);
            long bit = 1L << position;
            int at = word * DIGITS;
            long aboveOne = surplus.get(at) | surplus.get(at + 1) | surplus.get(at + 2);
            present.set(word, present.get(word) & ~(bit & ~aboveOne));
            step(word, bit & aboveOne, -1);
        }
    }

    /** Adds one to the surplus at {@code bit}, or with {@code down} at -1 subtracts one, unless the counter is stuck. */
    private void step(int word, long bit, long down) {
        int at = word * DIGITS;
        long ones = surplus.get(at);
        long twos = surplus.get(at + 1);
        long fours = surplus.get(at + 2);
        long carry = bit & ~(ones & twos & fours);
        surplus.set(at, ones ^ carry);
        carry &= ones ^ down;
        surplus.set(at + 1, twos ^ carry);
        carry &= twos ^ down;
        surplus.set(at + 2, fours ^ carry);
    }

    @Override
    protected long bytes() {
        return layout.bytes() * (1 + DIGITS);
    }

    /** Writers wait: a copy of half a put would lose another key when that put is undone. */
    @Override
    public void save(Sink sink) throws IOException {
        stripes.lockAll();
        try {
            sink.accept(List.of(Segment.of(layout, present), Segment.of(CounterShape.of(layout), surplus)));
        } finally {
            stripes.unlockAll();
        }
    }
}
