package dev.bloomery.guard;

import org.jspecify.annotations.Nullable;

/**
 * What one column's guard has done in this process, and its state. Reading it makes no call to any server.
 *
 * <p>Each lookup counts in exactly one of {@code rejections}, {@code cacheHits}, {@code absenceHits}, {@code
 * sharedLoads}, {@code databaseReads} and {@code overloads}.
 *
 * @param problem why the filter does not answer; null when it does
 * @param rejections lookups that the filter answered with no
 * @param cacheHits lookups answered by a cached value
 * @param absenceHits lookups answered by a cached absence
 * @param sharedLoads lookups answered by another thread's load
 * @param databaseReads keys that were given to a loader
 * @param overloads lookups refused with {@link OverloadException}
 * @param falsePositives database reads that the filter let through and that found nothing
 * @param passedThrough database reads that the filter could not judge
 * @param shadowRejections database reads, in shadow mode, that the filter would have rejected
 * @param audits rejections that were checked against the database
 * @param alarms {@linkplain GuardAlarm alarms} raised by this process
 * @param measuredFpp the share of absent keys that the live filter has let through; 0 until it has judged one
 * @param promisedFpp the false-positive rate that was asked for
 * @param filterBytes the size of the live filter, or 0
 * @param rebuilding whether this process is rebuilding
 * @param rebuilds rebuilds that this process finished; all columns of a table share them
 * @param rebuildFailure why this process's last rebuild failed; null if it did not
 */
public record GuardStats(
        State state,
        @Nullable String problem,
        long rejections,
        long cacheHits,
        long absenceHits,
        long sharedLoads,
        long databaseReads,
        long overloads,
        long falsePositives,
        long passedThrough,
        long shadowRejections,
        long audits,
        long alarms,
        double measuredFpp,
        double promisedFpp,
        long filterBytes,
        boolean rebuilding,
        long rebuilds,
        long failedRebuilds,
        @Nullable String rebuildFailure) {

    /** Only a guard that is {@link #LIVE} rejects keys. */
    public enum State {
        /** The filter holds every key, and answers lookups for absent ones. */
        LIVE,
        /** As {@link #LIVE}, but what it would reject still goes to the database. */
        SHADOW,
        /** No scan has finished since the start, since the switch went on, or since the shared store lost all data. */
        LOADING,
        /** An alarm was raised, or part of a shared filter was lost. A rebuild ends this. */
        DISTRUSTED,
        /** The shared store or the switch cannot be read, or other settings are in force there. Writes may fail. */
        UNREACHABLE,
        /** The guard is {@linkplain Guarded#switchOff switched off}. */
        OFF,
        CLOSED,
        /** The change log or the catch-up is behind or broken, so the filter may lack new rows. */
        LAGGING
    }

    public long lookups() {
        return rejections + cacheHits + absenceHits + sharedLoads + databaseReads + overloads;
    }
}
