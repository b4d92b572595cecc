package dev.bloomery.guard.internal.trust;

import org.jspecify.annotations.Nullable;

/**
 * How far a feed of changes has got.
 *
 * @param epoch names an unbroken reading of the change log; null while the log is not read, and empty for other feeds
 * @param completeAt the feed has delivered every row that was committed before this time
 * @param maxLag for how long after {@code completeAt} the filters may say no
 * @param problem why the feed is not moving on, if that is known
 */
public record FeedProgress(
        @Nullable String epoch,
        long completeAt,
        long maxLag,
        @Nullable String problem) {
    /** For a guard that learns of rows only from wrapped writes. */
    public static FeedProgress none(long now) {
        return new FeedProgress("", now, TrustState.FOREVER, null);
    }

    public boolean isChangeLog() {
        return epoch == null || !epoch.isEmpty();
    }

    public boolean isCurrent(long now) {
        return epoch != null && now - completeAt < maxLag;
    }
}
