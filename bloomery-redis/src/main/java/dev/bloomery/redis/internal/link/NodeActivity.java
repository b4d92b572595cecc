package dev.bloomery.redis.internal.link;

/**
 * How long one server has been silent. Only the first call to a silent server waits the whole timeout, so a caller who
 * makes several calls in a row, as a guarded read does, does not wait that long for each. Thread-safe.
 */
final class NodeActivity {
    /** Lettuce keeps every unanswered command, so a silent server is sent only this many. */
    private static final int MAX_UNANSWERED = 1000;

    /** A call to a silent server gets this fraction of the timeout, in case the server is back. */
    private static final int GRACE_DIVISOR = 10;

    private final long timeoutNanos;
    private int unanswered;
    private long silentSince;

    NodeActivity(long timeoutNanos) {
        this.timeoutNanos = timeoutNanos;
    }

    /** Counts a call and returns how long it may take. Zero means that it must not be sent, and is not counted. */
    synchronized long begin(long now) {
        long left = timeoutNanos - silentFor(now);
        if (left <= 0 && unanswered >= MAX_UNANSWERED) {
            return 0;
        }
        if (unanswered++ == 0) {
            silentSince = now;
        }
        return Math.max(left, timeoutNanos / GRACE_DIVISOR);
    }

    /** A call got its reply, however late, or its connection was closed. */
    synchronized void end(long now) {
        unanswered--;
        silentSince = now;
    }

    synchronized long silentFor(long now) {
        return unanswered == 0 ? 0 : Math.max(0, now - silentSince);
    }
}
