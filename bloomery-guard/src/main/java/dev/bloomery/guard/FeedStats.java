package dev.bloomery.guard;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a table's feed of changes is doing, as this process sees it. Reading it makes no call to any server.
 *
 * @param problem why the feed is too far behind for the filters to answer; null when it is not
 * @param lag the feed is known to have delivered every row that was committed at least this long ago. An idle, healthy
 *     feed shows up to one check interval, or one interval of the catch-up.
 * @param leader whether this process reads the feed from the database
 * @param rows changed rows that this process has read from the database
 * @param barriers how often this process has asked the database where its log ends, for this table
 * @param barrierWaits how often a caller has waited for a barrier. Callers that wait together share one.
 * @param barrierTimeouts the waits that failed, so that their lookups passed through
 * @param resyncs gaps in the change log that this process has seen. Each needs a rebuild, or a copy of the filters.
 */
public record FeedStats(
        Kind kind,
        @Nullable String problem,
        Duration lag,
        boolean leader,
        long rows,
        long barriers,
        long barrierWaits,
        long barrierTimeouts,
        long resyncs) {
    public enum Kind {
        /** The guard follows the database's change log. */
        CHANGE_LOG,
        /** The guard polls a column, as {@link GuardedTable.Builder#catchUp} sets up. It has no barriers or resyncs. */
        CATCH_UP
    }
}
