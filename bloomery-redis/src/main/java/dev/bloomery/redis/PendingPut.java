package dev.bloomery.redis;

import dev.bloomery.redis.internal.link.Deadlines;
import java.time.Duration;

/**
 * Keys that Redis has taken, but to which another process may still say no. Their time runs from the put, so awaiting
 * several of these in a row takes one lease in all.
 */
public final class PendingPut {
    private final long visibleAt;

    PendingPut(long visibleAt) {
        this.visibleAt = visibleAt;
    }

    /** How long {@link #await} would block. */
    public Duration remaining() {
        return Duration.ofNanos(Math.max(0, visibleAt - System.nanoTime()));
    }

    /**
     * Returns once no process says no to the keys.
     *
     * @throws RedisUnavailableException if the thread is interrupted first
     */
    public void await() {
        Deadlines.sleepUntil(visibleAt);
    }
}
