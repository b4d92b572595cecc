package dev.bloomery.dedup.internal.filter;

import dev.bloomery.KeyType;
import dev.bloomery.WindowFilter;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.DedupStats.State;
import dev.bloomery.dedup.spi.Hold;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.dedup.spi.Verdict;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.kind.window.WindowTable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A filter and claims on the heap. A claim needs no expiry, because it ends with its process. */
public final class LocalMemory implements Memory {
    private final ConcurrentHashMap<DedupKey, Hold> claims = new ConcurrentHashMap<>();
    private final WindowTable filter;
    private final InstantSource clock;
    private final long watchedAt;
    private final boolean putFirst;
    private volatile boolean warm;

    /** A time that has passed, and under load the present one. It spares each claim a reading of the clock. */
    private volatile long recentMillis;

    public LocalMemory(Terms terms, long maxBytes, @Nullable InstantSource given) {
        // If the wall clock stepped forward, a filter on it would forget keys early.
        long origin = System.nanoTime();
        this.clock = given != null ? given : () -> Instant.ofEpochMilli((System.nanoTime() - origin) / 1_000_000);
        WindowFilter<String> window = WindowFilter.builder(KeyType.strings())
                .window(terms.window())
                .expectedKeys(terms.expectedKeys())
                .fpp(terms.fpp())
                .maxBytes(maxBytes)
                .clock(clock)
                .build();
        this.filter = (WindowTable) Internals.table(window);
        this.recentMillis = clock.millis();
        this.watchedAt = recentMillis + window.window().toMillis();
        this.putFirst = terms.putFirst();
    }

    @Override
    public Hold claim(DedupKey[] keys, long[] hashes) {
        LocalHold hold = new LocalHold(keys, hashes);
        try {
            for (int i = 0; i < keys.length; i++) {
                filter.prefetch(hashes[i]);
                hold.results[i] = claims.putIfAbsent(keys[i], hold) == null ? lookUp(hashes[i]) : Verdict.BUSY;
            }
            return hold;
        } catch (OutOfMemoryError cannotGrow) {
            hold.release(new boolean[keys.length]);
            throw cannotGrow;
        }
    }

    private Verdict lookUp(long hash) {
        // Read first: a miss from before the warming ended proves nothing.
        boolean complete = isWarm();
        if (putFirst ? filter.put(hash) : !filter.mightContain(hash)) {
            return complete ? Verdict.NEW : Verdict.UNKNOWN;
        }
        // The hit may have come from an overfilled stage that has expired since, so the key is looked up again.
        return !putFirst && (filter.isOverfilled() || !filter.mightContain(hash)) ? Verdict.UNKNOWN : Verdict.MAYBE;
    }

    private boolean isWarm() {
        if (!warm && clock.millis() >= watchedAt) {
            warm = true;
        }
        return warm;
    }

    private boolean hasTimePassedSince(long millis) {
        long now = clock.millis();
        if (now == millis) {
            return false;
        }
        recentMillis = now;
        return true;
    }

    /** No work can be under way that this filter has not seen, so there is nothing to wait for. */
    @Override
    public @Nullable Warming tend(@Nullable Duration settle) {
        if (settle == null || isWarm()) {
            return null;
        }
        return new Warming() {
            @Override
            public void put(long[] hashes, int count) {
                filter.putEach(hashes, count);
            }

            @Override
            public void finish() {
                warm = true;
            }
        };
    }

    @Override
    public Status status() {
        if (filter.isOverfilled()) {
            return new Status(State.SATURATED, "the filter cannot grow; raise maxBytes or expectedKeys");
        }
        return isWarm()
                ? new Status(State.WARM, null)
                : new Status(State.COLD, "the filter has not watched a whole window yet");
    }

    private final class LocalHold implements Hold {
        private final DedupKey[] keys;
        private final long[] hashes;
        private final Verdict[] results;
        private final long claimedNoEarlierThan = recentMillis;

        LocalHold(DedupKey[] keys, long[] hashes) {
            this.keys = keys;
            this.hashes = hashes;
            this.results = new Verdict[keys.length];
        }

        @Override
        public Verdict verdict(int index) {
            return results[index];
        }

        @Override
        public int release(boolean[] done) {
            try {
                // The window starts when the work ends, so a key that was put with its claim may need another put.
                boolean put = !putFirst || hasTimePassedSince(claimedNoEarlierThan);
                for (int i = 0; put && i < keys.length; i++) {
                    if (done[i]) {
                        filter.put(hashes[i]);
                    }
                }
            } finally {
                for (DedupKey key : keys) {
                    claims.remove(key, this);
                }
            }
            return 0;
        }
    }
}
