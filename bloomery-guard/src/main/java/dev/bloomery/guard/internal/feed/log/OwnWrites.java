package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.write.OpenWrite;
import dev.bloomery.guard.internal.write.Writes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Wrapped writes on a following guard. The log brings their keys, so they make no call to any server and never fail. They only
 * let this process read its own writes: inside the transaction, under a stated staleness, and past a cache on a server.
 */
public final class OwnWrites implements Writes {
    private static final int MOST_HELD_SLOTS = 100_000;

    private record Held(long closedAt, List<Long> slots) {}

    private final GuardContext guard;
    private final Deque<Held> held = new ArrayDeque<>();
    private final Map<Long, Integer> slots = new ConcurrentHashMap<>();
    private int size;

    public OwnWrites(GuardContext guard) {
        this.guard = guard;
    }

    @Override
    public OpenWrite begin() {
        return new OpenWrite() {
            @Override
            public void refuse(RuntimeException mistake) {}

            @Override
            public boolean confirm() {
                return true;
            }

            @Override
            protected void finish(List<Long> written, long deletedRows) {
                putInFilters(added()).forEach(Runnable::run);
                guard.caches().clearInProcess(written);
                if (guard.caches().hasReaderOnServer()) {
                    hold(written);
                }
            }
        };
    }

    /** Keeps lookups away from the slots' cache entries, until the log has had them cleared. */
    private synchronized void hold(List<Long> written) {
        if (!written.isEmpty() && size + written.size() <= MOST_HELD_SLOTS) {
            size += written.size();
            held.add(new Held(guard.lifecycle().now(), written));
            written.forEach(slot -> slots.merge(slot, 1, Integer::sum));
        }
    }

    boolean holds(long slot) {
        return !slots.isEmpty() && slots.containsKey(slot);
    }

    synchronized void releaseBefore(long time) {
        while (!held.isEmpty() && time - held.getFirst().closedAt > 0) {
            List<Long> released = held.removeFirst().slots;
            size -= released.size();
            released.forEach(slot -> slots.computeIfPresent(slot, (same, count) -> count == 1 ? null : count - 1));
        }
    }
}
