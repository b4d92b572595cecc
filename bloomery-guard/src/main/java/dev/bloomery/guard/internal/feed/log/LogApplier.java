package dev.bloomery.guard.internal.feed.log;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Applies one stream's entries to this process's tables, and tells barriers how far that has got. */
public final class LogApplier {
    private record Wait(long position, CompletableFuture<Boolean> reached) {}

    public final String stream;

    private final Runnable onWait;
    private final Map<String, Set<LogFeed>> feeds = new ConcurrentHashMap<>();
    private final List<Wait> waits = new ArrayList<>();
    private boolean wasAwaited;
    private @Nullable Thread paused;
    private volatile long position = LogEntry.NO_POSITION;

    /** {@code onWait} is told when a barrier waits for entries that have not come yet. */
    public LogApplier(String stream, Runnable onWait) {
        this.stream = stream;
        this.onWait = onWait;
    }

    synchronized void add(LogFeed feed) {
        feeds.computeIfAbsent(feed.key, first -> ConcurrentHashMap.newKeySet()).add(feed);
    }

    synchronized void remove(LogFeed feed) {
        feeds.computeIfPresent(feed.key, (same, some) -> some.remove(feed) && some.isEmpty() ? null : some);
    }

    /** One thread at a time calls this. After a failure it must call {@link #reportGap}, or never apply again. */
    public void apply(long number, LogEntry entry) {
        for (LogEntry.TableUpdate update : entry.updates()) {
            feeds.getOrDefault(update.guard(), Set.of()).forEach(feed -> feed.apply(this, number, update));
        }
        List<Wait> over;
        synchronized (this) {
            position = entry.position();
            if (waits.isEmpty()) {
                return;
            }
            over = waits.stream()
                    .filter(wait -> wait.position <= entry.position())
                    .toList();
            waits.removeAll(over);
        }
        over.forEach(wait -> wait.reached.complete(true));
    }

    /** Entries were missed, so no table's filters are complete. */
    public void reportGap(String reason) {
        feeds.values().forEach(some -> some.forEach(feed -> feed.interrupt(reason)));
    }

    long position() {
        return position;
    }

    /** Completes with true once the position has been applied, and with false if it never will be. */
    CompletableFuture<Boolean> whenReached(long target) {
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        synchronized (this) {
            if (position >= target) {
                return CompletableFuture.completedFuture(true);
            }
            waits.add(new Wait(target, reached));
            wasAwaited = true;
            LockSupport.unpark(paused);
        }
        onWait.run();
        return reached;
    }

    /** Returns at once if a barrier has waited since the last call, because the next one will probably wait too. */
    void pauseUntilAwaited(Duration longest) {
        synchronized (this) {
            if (wasAwaited) {
                wasAwaited = !waits.isEmpty();
                return;
            }
            paused = Thread.currentThread();
        }
        LockSupport.parkNanos(longest.toNanos());
        synchronized (this) {
            paused = null;
        }
    }

    public synchronized boolean isAwaited() {
        return !waits.isEmpty();
    }

    public void close() {
        List<Wait> over;
        synchronized (this) {
            over = List.copyOf(waits);
            waits.clear();
        }
        over.forEach(wait -> wait.reached.complete(false));
    }
}
