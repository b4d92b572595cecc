package dev.bloomery.guard.internal.feed;

import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.rebuild.AbandonedException;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.spi.CacheKey;
import dev.bloomery.guard.spi.GuardFilter.Successor;
import dev.bloomery.guard.spi.GuardRecord.Build;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A way to learn of rows besides wrapped writes. A feed tells {@link Trust} how far it has got. The default methods
 * describe a guard that has none.
 */
public interface ChangeFeed {
    ChangeFeed NONE = new ChangeFeed() {};

    /** A feed's part in one rebuild. After a gap in the feed, its methods throw {@link AbandonedException}. */
    interface Handover {
        Handover NONE = new Handover() {};

        /** See {@link Build#epoch}. */
        default String epoch() {
            return "";
        }

        /** How much longer the scan must wait, or zero. Once zero, it stays so. */
        default Duration timeToScan() {
            return Duration.ZERO;
        }

        /** Has {@code goLive} switch to the new filters. */
        default void complete(Build build, Runnable goLive) {
            goLive.run();
        }
    }

    /** Call this once, when the guard is complete. */
    default void start() {}

    /** Called once a check interval. */
    default void check() {}

    /** Whether a rebuild can begin. */
    default boolean isReady() {
        return true;
    }

    /** Joins a rebuild whose successors have begun. {@code first} is set if the record has no filters that it renews. */
    default Handover join(List<Successor> successors, boolean first) {
        return Handover.NONE;
    }

    /** After a rebuild, waits until no process says no from older filters. */
    default void awaitReplicas() {}

    /** Whether every empty answer must first pass {@link #awaitBarrier}. */
    default boolean lookupsWait() {
        return false;
    }

    /** Waits until the feed has delivered all that it ever will of the rows committed so far. False if that fails. */
    default boolean awaitBarrier() {
        return true;
    }

    /** Changes whenever all of the column's cached values become void. */
    default String cacheVersion(Column column) {
        return "";
    }

    /** Whether the key's cache entries may be used and filled. Call this after reading them. */
    default boolean mayCache(Column column, CacheKey key) {
        return true;
    }

    default Optional<FeedStats> stats() {
        return Optional.empty();
    }

    default void close() {}
}
