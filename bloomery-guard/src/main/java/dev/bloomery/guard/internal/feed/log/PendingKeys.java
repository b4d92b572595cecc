package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.internal.cache.Invalidator;
import dev.bloomery.guard.spi.GuardFilter.Successor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * The keys of one epoch that are in the log, but perhaps not yet visible. A load or a scan could still miss their rows.
 * {@link #isSettled} is thread-safe; the {@link LogFeed} guards the rest.
 *
 * <p>Some batches are not kept: those from before this process joined, and those past a limit on memory. Until they are
 * visible, every key counts as pending.
 */
final class PendingKeys {
    private static final int MOST_SLOTS = 200_000;

    private final Map<Long, LogEntry.Batch> batches = new HashMap<>();
    private final Map<Long, Integer> slots = new ConcurrentHashMap<>();
    private int size;

    /** Every batch that is not kept has a lower id. */
    private volatile long unknownBelow;

    private volatile long oldestPending;

    PendingKeys(long firstBatch) {
        this.unknownBelow = firstBatch;
    }

    /** Marks the batch's keys as pending, and then clears their cache entries. */
    void add(LogEntry.Batch batch, Invalidator caches) {
        if (size + batch.size() > MOST_SLOTS) {
            boolean first = oldestPending >= unknownBelow;
            unknownBelow = batch.id() + 1;
            if (first) {
                caches.clearAllInProcess();
            }
            return;
        }
        List<Long> changed = batch.slots();
        batches.put(batch.id(), batch);
        size += changed.size();
        changed.forEach(slot -> slots.merge(slot, 1, Integer::sum));
        caches.clearInProcess(changed);
    }

    boolean keepsAll(long[] ids) {
        return Arrays.stream(ids).allMatch(batches::containsKey);
    }

    /** Returns the slots of the batches that have become visible. */
    List<Long> release(long[] visible, long oldest) {
        List<Long> released = new ArrayList<>();
        for (long id : visible) {
            LogEntry.Batch batch = batches.remove(id);
            if (batch != null) {
                released.addAll(batch.slots());
            }
        }
        size -= released.size();
        released.forEach(slot -> slots.computeIfPresent(slot, (same, count) -> count == 1 ? null : count - 1));
        oldestPending = oldest;
        return released;
    }

    boolean isSettled(long slot) {
        return oldestPending >= unknownBelow && !slots.containsKey(slot);
    }

    /** Puts the kept keys in new filters. The result tells when all other batches so far are visible. */
    BooleanSupplier carryInto(List<Successor> successors) {
        for (LogEntry.Batch batch : batches.values()) {
            for (int column = 0; column < successors.size(); column++) {
                successors.get(column).putEach(Slot.all(batch.added()[column]));
            }
        }
        long below = unknownBelow;
        return () -> oldestPending >= below;
    }
}
