package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.internal.runtime.Ticker;
import java.time.Duration;

/**
 * Lets commits collect in the socket once a stream has caught up. Waking for each commit takes a core from the writers.
 * Only the stream's thread calls this.
 */
final class StreamPacing {
    private static final Duration PAUSE = Duration.ofMillis(5);

    /** A transaction that begins this long after the last one was waited for, so there is no backlog. */
    private static final long WAITED_NANOS = 100_000;

    private final Distribution.Sink sink;
    private final Ticker ticker;
    private long resumedAt;
    private boolean inTransaction;
    private boolean waited;

    StreamPacing(Distribution.Sink sink, Ticker ticker) {
        this.sink = sink;
        this.ticker = ticker;
        this.resumedAt = ticker.nanos();
    }

    /** Only the time until a transaction's first row counts, or a backlog of large ones would look like waiting. */
    void received() {
        if (!inTransaction) {
            inTransaction = true;
            waited = ticker.nanos() - resumedAt > WAITED_NANOS;
        }
    }

    void published() {
        if (waited) {
            sink.pause(PAUSE);
        }
        inTransaction = false;
        resumedAt = ticker.nanos();
    }
}
