package dev.bloomery.internal.kind.growing;

import dev.bloomery.FilterFullException;
import dev.bloomery.FilterStats;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scalable Bloom filter (Almeida, Baquero, Preguiça and Hutchison, 2007): a chain that gains a stage whenever its
 * newest is full. A key that some stage already holds is not put again, so repeats cause no growth.
 *
 * <p>A put looks through the chain without the lock. Under the lock it only asks again the stages that can have
 * changed since.
 */
public final class GrowingTable extends ChainTable {
    private final Growth growth;

    /** Set once no further stage fits, so that later refusals are quick. */
    private boolean exhausted;

    public GrowingTable(Settings settings, List<Segment> stored) {
        super(settings, stored);
        this.growth = Growth.unbounded(settings.expectedKeys(), settings.fpp());
        settings.requireRoomFor(growth.first().layout().bytes());
        if (stored.isEmpty()) {
            chain = chain.with(new Chain.Stage(growth.first(), 0));
        }
    }

    @Override
    public boolean mightContain(long hash) {
        return chain.find(hash, 0) >= 0;
    }

    @Override
    public void mightContainEach(long[] hashes, int count, boolean[] answers) {
        chain.containsEach(hashes, count, answers);
    }

    @Override
    public boolean put(long hash) {
        Chain seen = chain;
        if (seen.find(hash, 0) >= 0) {
            return false;
        }
        lock.lock();
        try {
            return addIfAbsent(hash, seen);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void putEach(long[] hashes, int total) {
        long[] batch = new long[Math.min(total, BATCH)];
        boolean[] found = new boolean[batch.length];
        for (int from = 0, count; from < total; from += count) {
            count = Math.min(total - from, BATCH);
            System.arraycopy(hashes, from, batch, 0, count);
            Chain seen = chain;
            seen.containsEach(batch, count, found);
            seen.newest().bits.prefetch(batch, 0, count);
            lock.lock();
            try {
                for (int i = 0; i < count; i++) {
                    if (!found[i]) {
                        addIfAbsent(batch[i], seen);
                    }
                }
            } finally {
                lock.unlock();
            }
        }
    }

    @Override
    public boolean countsRepeats() {
        return false;
    }

    private boolean addIfAbsent(long hash, Chain seen) {
        if (chain.find(hash, seen.length() - 1) >= 0) {
            return false;
        }
        if (chain.newest().isFull()) {
            Growth.Step step = nextStep();
            if (step == null) {
                throw new FilterFullException("the growing filter is full at " + chain.count() + " keys and "
                        + chain.bytes() + " bytes: "
                        + (settings.maxBytes() == Settings.NO_CAP
                                ? "a 64-bit hash cannot keep its rate for more; use a higher rate"
                                : "more would pass its memory cap of " + settings.maxBytes()
                                        + " bytes; raise the cap or the rate"));
            }
            chain = chain.with(new Chain.Stage(step, 0));
        }
        chain.newest().add(hash);
        return true;
    }

    private Growth.@Nullable Step nextStep() {
        Growth.Step step =
                exhausted ? null : growth.next(chain.length(), chain.capacity(), settings.maxBytes() - chain.bytes());
        exhausted = step == null;
        return step;
    }

    @Override
    public FilterStats stats() {
        Chain seen;
        long keys;
        boolean full;
        lock.lock();
        try {
            seen = chain;
            keys = seen.count();
            full = seen.newest().isFull() && nextStep() == null;
        } finally {
            lock.unlock();
        }
        return seen.stats(keys, full, seen.capacity(), settings.fpp());
    }
}
