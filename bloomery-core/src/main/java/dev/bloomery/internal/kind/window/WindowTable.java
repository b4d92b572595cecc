package dev.bloomery.internal.kind.window;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.kind.growing.Chain;
import dev.bloomery.internal.kind.growing.ChainTable;
import dev.bloomery.internal.kind.growing.Growth;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;

/**
 * A filter that forgets. Time is cut into slices of a quarter of the window. A slice takes keys until its end, grows
 * if a burst fills it, and expires one window after its end. So at most five are live, and they share the rate.
 *
 * <p>All slices lie in one chain, oldest first; a slice is a run of stages with the same end. Keys always go to the
 * newest slice, whose end is never before the time of the put, so a clock that steps back only keeps keys longer.
 *
 * <p>Under a memory cap, room for the first stage of five slices is set aside, and only growth competes for the rest. A
 * slice that cannot grow is overfilled: the rate suffers, but no key does.
 */
public final class WindowTable extends ChainTable {
    private final InstantSource clock;
    private final Growth growth;
    private final long reservedBytes;

    /** Whether the current slice has found no room for another stage. */
    private boolean cannotGrow;

    public WindowTable(Settings settings, InstantSource clock, List<Segment> stored) {
        super(settings, stored);
        this.clock = clock;
        this.growth = WindowKind.sliceGrowth(settings.expectedKeys(), settings.fpp());
        this.reservedBytes = WindowKind.LIVE_SLICES * growth.first().layout().bytes();
        settings.requireRoomFor(reservedBytes);
    }

    public long sliceMillis() {
        return (settings.windowMillis() + WindowKind.SLICES - 1) / WindowKind.SLICES;
    }

    public boolean usesSystemClock() {
        return clock.equals(InstantSource.system())
                || (clock instanceof Clock zoned && zoned.equals(Clock.system(zoned.getZone())));
    }

    @Override
    public boolean mightContain(long hash) {
        Chain seen = chain;
        int stage = seen.find(hash, 0);
        // Reading the clock costs more than the lookup, and a key that no stage holds does not need it.
        return stage >= 0 && isLive(seen.stage(stage), clock.millis());
    }

    @Override
    public void mightContainEach(long[] hashes, int count, boolean[] answers) {
        live(chain, clock.millis()).containsEach(hashes, count, answers);
    }

    private boolean isLive(Chain.Stage stage, long now) {
        return now < stage.endMillis + settings.windowMillis();
    }

    private Chain live(Chain all, long now) {
        int first = 0;
        while (first < all.length() && !isLive(all.stage(first), now)) {
            first++;
        }
        return all.from(first);
    }

    @Override
    public boolean put(long hash) {
        lock.lock();
        try {
            int slice = advance();
            int stage = chain.find(hash, 0);
            if (stage < slice) {
                add(hash, slice);
            }
            return stage < 0;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void putEach(long[] hashes, int total) {
        for (int from = 0, to; from < total; from = to) {
            to = from + Math.min(total - from, BATCH);
            lock.lock();
            try {
                int slice = advance();
                chain.newest().bits.prefetch(hashes, from, to);
                for (int i = from; i < to; i++) {
                    if (chain.find(hashes[i], slice) < 0) {
                        add(hashes[i], slice);
                    }
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** Drops expired slices, opens a new one if it is time, and returns the index of the current slice's first stage. */
    private int advance() {
        long now = clock.millis();
        Chain live = live(chain, now);
        if (live != chain) {
            chain = live; // before allocating, so that the expired stages can be collected
            cannotGrow = false;
        }
        if (live.length() == 0 || now >= live.newest().endMillis) {
            live = live.with(new Chain.Stage(growth.first(), now + sliceMillis()));
            chain = live;
            cannotGrow = false;
        }
        int first = live.length() - 1;
        while (first > 0 && live.stage(first - 1).endMillis == live.newest().endMillis) {
            first--;
        }
        return first;
    }

    private void add(long hash, int slice) {
        if (chain.newest().isFull() && !cannotGrow) {
            Chain current = chain.from(slice);
            Growth.Step step = growth.next(current.length(), current.capacity(), spareBytes());
            if (step == null) {
                cannotGrow = true;
            } else {
                chain = chain.with(new Chain.Stage(step, current.newest().endMillis));
            }
        }
        chain.newest().add(hash);
    }

    private long spareBytes() {
        long spare = settings.maxBytes() - reservedBytes;
        for (int i = 1; i < chain.length(); i++) {
            if (chain.stage(i).endMillis == chain.stage(i - 1).endMillis) {
                spare -= chain.stage(i).bits.layout().bytes();
            }
        }
        return spare;
    }

    /** Whether a live stage holds more keys than it was sized for. Unlike {@link #stats}, this reads no bits. */
    public boolean isOverfilled() {
        lock.lock();
        try {
            return live(chain, clock.millis()).isOverfilled();
        } finally {
            lock.unlock();
        }
    }

    /** Starts the cache misses of a lookup and a put of the hash, so that they overlap with the caller's other work. */
    public void prefetch(long hash) {
        chain.prefetch(hash);
    }

    @Override
    public FilterStats stats() {
        Chain live;
        long keys;
        boolean overfilled;
        lock.lock();
        try {
            live = live(chain, clock.millis());
            keys = live.count();
            overfilled = live.isOverfilled();
        } finally {
            lock.unlock();
        }
        return live.stats(keys, overfilled, settings.expectedKeys(), settings.fpp());
    }
}
