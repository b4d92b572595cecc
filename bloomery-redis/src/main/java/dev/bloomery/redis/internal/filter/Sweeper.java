package dev.bloomery.redis.internal.filter;

import dev.bloomery.redis.RedisUnavailableException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** Deletes the chunks of every generation that is neither live nor being filled. Such a one never goes live again. */
final class Sweeper {
    private final FilterRecord record;
    private final Chunks chunks;
    private final Executor background;
    private final AtomicBoolean queued = new AtomicBoolean();

    Sweeper(FilterRecord record, Chunks chunks, Executor background) {
        this.record = record;
        this.chunks = chunks;
        this.background = background;
    }

    /** The orphans are read first. Otherwise one of them could be newer than the listing, and be in use. */
    void sweep() {
        Map<String, Integer> orphans = Map.copyOf(record.orphans());
        View listing = record.call("list");
        Map<String, Integer> known = new HashMap<>(orphans);
        known.putAll(listing.chunkCounts());
        known.forEach((id, count) -> {
            if (!listing.needs(id)) {
                chunks.delete(id, count);
                record.call("swept", id);
            }
            record.orphans().remove(id);
        });
    }

    /** Has {@link #sweep} run in the background if there may be something to delete, and returns whether there may. */
    boolean sweepLater(View listing) {
        boolean garbage = !record.orphans().isEmpty()
                || !listing.chunkCounts().keySet().stream().allMatch(listing::needs);
        if (garbage && queued.compareAndSet(false, true)) {
            background.execute(() -> {
                try {
                    sweep();
                } catch (RedisUnavailableException e) {
                    // Lookups do not depend on it, and the next round tries again.
                } finally {
                    queued.set(false);
                }
            });
        }
        return garbage;
    }
}
