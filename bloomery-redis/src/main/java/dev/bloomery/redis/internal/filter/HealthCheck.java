package dev.bloomery.redis.internal.filter;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices damage that no lookup has met, notices when Redis is back, and finds chunks to delete. While the record stays
 * as it was, a round only adds to the calls that {@link Poller} sends for all filters.
 */
final class HealthCheck {
    private static final int CHUNKS_PER_ROUND = 16;

    /** A process can die and leave chunks that the record does not show, so they are listed at least this often. */
    private static final int ROUNDS_PER_LISTING = 60;

    private final FilterRecord record;
    private final Chunks chunks;
    private final Sweeper sweeper;
    private final ObjLongConsumer<View> onReading;

    /** The last listing, if it left nothing to do. */
    private volatile @Nullable View tidy;

    private volatile boolean running;
    private int round = ThreadLocalRandom.current().nextInt(ROUNDS_PER_LISTING);
    private int nextChunk;

    /** {@code onReading} gets the record and the number of the log's last entry. */
    HealthCheck(FilterRecord record, Chunks chunks, Sweeper sweeper, ObjLongConsumer<View> onReading) {
        this.record = record;
        this.chunks = chunks;
        this.sweeper = sweeper;
        this.onReading = onReading;
    }

    /** Starts a round if one is due or Redis was out of reach, unless one is under way. It does not block. */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the record.
    void start(boolean due) {
        if (running || !(due || record.failure() != null)) {
            return;
        }
        View view = record.latest();
        CompletableFuture<?> both = CompletableFuture.allOf(checkRecord(view), checkSomeChunks(view));
        running = true;
        both.whenComplete((done, failure) -> {
            if (failure == null) {
                record.reached();
            } else {
                record.failed(Futures.cause(failure));
            }
            running = false;
        });
    }

    private CompletableFuture<?> checkRecord(View latest) {
        View known = tidy;
        round = (round + 1) % ROUNDS_PER_LISTING;
        if (known == null
                || round == 0
                || !known.fingerprint().equals(latest.fingerprint())
                || !record.orphans().isEmpty()) {
            return list();
        }
        return record.poll(known, null).thenCompose(unchanged -> {
            unchanged.ifPresent(tail -> onReading.accept(known, tail.sequence()));
            return unchanged.isPresent() ? completedFuture(null) : list();
        });
    }

    private CompletableFuture<Void> list() {
        return record.run("list").thenAccept(view -> {
            boolean garbage = sweeper.sweepLater(view);
            // Only record.lua notices that a lock has expired.
            tidy = garbage || !view.lockOwner().isEmpty() ? null : view;
            onReading.accept(view, view.sequence());
        });
    }

    private CompletableFuture<?> checkSomeChunks(View view) {
        if (!view.isReady()) {
            return completedFuture(null);
        }
        Generation live = view.requireLive();
        int from = nextChunk < live.chunks() ? nextChunk : 0;
        nextChunk = Math.min(live.chunks(), from + CHUNKS_PER_ROUND);
        return chunks.check(live, from, nextChunk)
                .thenCompose(whole -> whole ? completedFuture(view) : record.reportLost(live));
    }

    /** Reads the record and every stamp, and waits for that. */
    void checkAll() {
        try {
            View view = record.call("read");
            if (view.isReady() && !chunks.checkAll(view.requireLive())) {
                Futures.join(record.reportLost(view.requireLive()));
            }
            record.reached();
        } catch (RedisUnavailableException e) {
            record.failed(e);
        }
    }
}
