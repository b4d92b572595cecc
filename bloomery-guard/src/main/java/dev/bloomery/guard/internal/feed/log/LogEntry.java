package dev.bloomery.guard.internal.feed.log;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A piece of the change log, as processes apply it.
 *
 * @param position the log has been reported up to here, once the updates are applied
 */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
public record LogEntry(long position, List<TableUpdate> updates) {
    static final long NO_POSITION = Long.MIN_VALUE;

    /**
     * Some rows of one transaction. A table's batches are numbered without gaps.
     *
     * @param added for each filter, the slots of keys that may be new
     * @param touched the other slots whose cache entries are out of date
     */
    public record Batch(long id, long[][] added, long[] touched) {
        int size() {
            return touched.length
                    + Arrays.stream(added).mapToInt(slots -> slots.length).sum();
        }

        List<Long> slots() {
            List<Long> slots = new ArrayList<>(size());
            for (long[] some : added) {
                Arrays.stream(some).forEach(slots::add);
            }
            Arrays.stream(touched).forEach(slots::add);
            return slots;
        }
    }

    /**
     * A table's whole state, so that a process can join at any update, and what is new since the last one.
     *
     * @param fingerprint empty until a scan may begin, and then {@link #READY} and the subscription's fingerprint
     * @param problem empty, or why the epoch has ended
     * @param cacheVersions for each filter, how often all its cached values have become void
     * @param firstBatch the id of the first batch that no earlier update had
     * @param oldestPending every batch with a lower id is visible
     * @param visible the batches that have become visible
     * @param voidsValues whether those were too many to clear one by one, so that the cache versions will rise
     */
    public record TableUpdate(
            String guard,
            String epoch,
            String fingerprint,
            String problem,
            long[] cacheVersions,
            long firstBatch,
            long oldestPending,
            List<Batch> batches,
            long[] visible,
            boolean voidsValues) {
        static final String READY = "ready ";
    }
}
