package dev.bloomery.guard.internal.write;

import dev.bloomery.guard.GuardAlarm;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.internal.GuardContext;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A write to shared filters. Before the commit it puts its keys in the live filters and any successors, and blocks their
 * absences. That put is good for {@code maxWriteTime} from when it <i>began</i>, because a scan waits so long.
 */
final class SharedWrite extends OpenWrite {
    private final SharedWrites writes;
    private final GuardContext guard;
    private final long maxWriteTime;

    /** The first so many added keys were in a put that began at {@code putAt}. */
    private int put;

    private long putAt;
    private boolean prepared;

    SharedWrite(SharedWrites writes) {
        this.writes = writes;
        this.guard = writes.guard;
        this.maxWriteTime = guard.settings().maxWriteTime().toNanos();
    }

    /** Does nothing if it was done a moment ago. The result waits for the filters' lease. */
    @Override
    public Runnable putKeys() {
        if (isGoodFor(maxWriteTime * 3 / 4)) {
            return () -> {};
        }
        List<Key> keys = added();
        long began = guard.lifecycle().now();
        List<Runnable> waits = new ArrayList<>();
        orRefuse(() -> {
            if (writes.needFilters()) {
                Duration block = Duration.ofNanos(maxWriteTime + maxWriteTime / 4);
                CompletableFuture<?> blocked = guard.caches()
                        .absences
                        .clear(keys.stream().map(Key::slot).toList(), block);
                waits.add(blocked::join);
                waits.addAll(putInFilters(keys));
            }
        });
        return () -> {
            orRefuse(() -> waits.forEach(Runnable::run));
            done(keys.size(), began);
        };
    }

    private void orRefuse(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            throw GuardException.of(
                    "The write must not commit, because guard \""
                            + guard.settings().name() + "\" cannot take its keys",
                    e instanceof CompletionException ? Objects.requireNonNullElse(e.getCause(), e) : e);
        }
    }

    private synchronized void done(int count, long began) {
        if (count > put || (count == put && began - putAt > 0)) {
            put = count;
            putAt = began;
        }
    }

    private synchronized boolean isGoodFor(long nanos) {
        return put == addedCount() && (put == 0 || guard.lifecycle().now() + nanos - putAt < maxWriteTime);
    }

    /** At least half of the put's time must be left. */
    @Override
    public boolean confirm() {
        guard.lifecycle().requireOpen();
        boolean enough = isGoodFor(maxWriteTime / 2);
        if (enough) {
            prepared = true;
            writes.keepFresh(this);
        }
        return enough;
    }

    @Override
    protected void finish(List<Long> slots, long deletedRows) {
        writes.forget(this);
        if (prepared && !isGoodFor(0)) {
            repair();
        }
        guard.caches().clear(slots);
        guard.client().countDeletes(deletedRows);
    }

    /** The commit may have missed a scan, so the keys are put once more, or else the filters are distrusted. */
    private void repair() {
        try {
            putKeys().run();
            guard.lifecycle().log(Level.WARNING, "a write outlasted maxWriteTime; its keys were put again");
        } catch (GuardException e) {
            guard.alarms().raise(added().get(0).column(), GuardAlarm.Cause.LATE_COMMIT, null);
        }
    }
}
