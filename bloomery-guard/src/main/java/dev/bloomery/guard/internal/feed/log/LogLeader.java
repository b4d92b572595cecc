package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.cache.Invalidator;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.guard.spi.log.Subscription;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one stream of the change log, and publishes it as entries. Any failure stops it for good, so the last position that
 * it published stays true.
 *
 * <p>The stream's thread adds rows and positions. A second finds out which batches are visible. The {@link Follower}'s
 * thread adds and removes tables.
 */
final class LogLeader {
    /** The stream waits for the publishing when it is this many rows ahead, which bounds the memory. */
    private static final int MOST_UNPUBLISHED_ROWS = 4096;

    private static final Duration VISIBILITY_POLL = Duration.ofMillis(50);
    private static final int QUICK_POLLS = 10;
    /** A busy database moves its position far more often than a shared store should be told. */
    private static final Duration LEAST_GAP_BETWEEN_APPENDS = Duration.ofNanos(500_000);

    private static final int MOST_REPEATED_REJECTIONS = 2;

    private record Rejection(String epoch, String fingerprint, int repeats) {}

    private final LogStream stream;
    private final Distribution.Sink sink;
    private final Ticker ticker;
    private final StreamPacing pacing;
    private final Supplier<Duration> interval;
    private final Runnable onChange;
    private final RecurringTask publisher;
    private final RecurringTask visibility;
    private final ReentrantLock publishing = new ReentrantLock();

    private volatile @Nullable String failure;
    private volatile long activeAt;
    private long heartbeatAt;
    private final Map<LogFeed, Rejection> rejections = new WeakHashMap<>();

    // The rest is guarded by this object.
    private final Map<LogFeed, TableCapture> captures = new HashMap<>();
    private final Set<TableCapture> changed = new LinkedHashSet<>();
    private long position = LogEntry.NO_POSITION;
    private long publishedPosition = LogEntry.NO_POSITION;
    private int unpublishedRows;
    private boolean pollingOften;
    private int pollsSinceBatch;

    /** {@code onChange} is told when the stream fails or an epoch ends. */
    LogLeader(LogStream stream, Distribution.Sink sink, Ticker ticker, Supplier<Duration> interval, Runnable onChange) {
        this.stream = stream;
        this.sink = sink;
        this.ticker = ticker;
        this.pacing = new StreamPacing(sink, ticker);
        this.interval = interval;
        this.onChange = onChange;
        this.activeAt = ticker.nanos();
        this.heartbeatAt = activeAt;
        TaskQueue queue = new TaskQueue("change-log", 3, Lifecycle.LOG);
        publisher = task(queue, () -> {
            publish();
            LockSupport.parkNanos(LEAST_GAP_BETWEEN_APPENDS.toNanos());
            return null;
        });
        visibility = task(queue, this::pollVisibility);
        visibility.wake();
        task(queue, () -> {
                    stream.run(this::reached);
                    throw new SQLException("the stream has ended");
                })
                .wake();
    }

    private RecurringTask task(TaskQueue queue, TaskQueue.PacedJob job) {
        return queue.task("Following the change log", Duration.ofDays(1), () -> {
            try {
                return failure == null ? job.run() : null;
            } catch (Throwable e) {
                stop(Objects.requireNonNullElse(e.getMessage(), e.toString()));
                return null;
            }
        });
    }

    /** Ends the stream. Only the first reason counts. */
    void stop(String reason) {
        synchronized (this) {
            if (failure != null) {
                return;
            }
            failure = reason;
        }
        visibility.close();
        publisher.close();
        stream.close();
        onChange.run();
    }

    @Nullable
    String failure() {
        return failure;
    }

    /** When the stream last delivered anything. */
    long activeAt() {
        return activeAt;
    }

    private void reached(long next) {
        synchronized (this) {
            if (next <= position) {
                return;
            }
            position = next;
        }
        activeAt = ticker.nanos();
        pacing.received();
        publishSoon();
        pacing.published();
    }

    private void publishSoon() {
        if (sink.isRemote()) {
            publisher.wake();
        } else {
            publish();
        }
    }

    private void publish() {
        publishing.lock();
        try {
            LogEntry entry = takeEntry();
            if (entry != null) {
                sink.publish(entry);
            }
        } catch (RuntimeException | Error e) {
            stop(Objects.requireNonNullElse(
                    e.getMessage(), e.toString())); // Before another thread can publish past it.
            throw e;
        } finally {
            publishing.unlock();
        }
    }

    private synchronized @Nullable LogEntry takeEntry() {
        if (failure != null || (changed.isEmpty() && position == publishedPosition)) {
            return null;
        }
        LogEntry entry = new LogEntry(
                position, changed.stream().map(TableCapture::takeUpdate).toList());
        changed.clear();
        unpublishedRows = 0;
        publishedPosition = position;
        if (entry.updates().stream().anyMatch(update -> !update.batches().isEmpty())) {
            pollsSinceBatch = 0;
            if (!pollingOften) {
                pollingOften = true;
                visibility.wake();
            }
        }
        return entry;
    }

    private Duration pollVisibility() throws SQLException {
        List<TableCapture> waiting;
        boolean often;
        synchronized (this) {
            waiting =
                    captures.values().stream().filter(TableCapture::hasPending).toList();
            // A prepared transaction can stay invisible for hours.
            often = !waiting.isEmpty() && pollsSinceBatch++ < QUICK_POLLS;
            pollingOften = often;
            if (ticker.nanos() - heartbeatAt >= 0) {
                heartbeatAt = ticker.nanos() + interval.get().toNanos();
                captures.values().forEach(TableCapture::raiseCacheVersions);
                changed.addAll(captures.values());
            }
        }
        if (!waiting.isEmpty()) {
            release(waiting, stream.ended());
        }
        publish();
        return often ? VISIBILITY_POLL : Duration.ofNanos(heartbeatAt - ticker.nanos());
    }

    private void release(List<TableCapture> waiting, Predicate<Object> ended) {
        Map<TableCapture, TableCapture.Visible> found = new HashMap<>();
        synchronized (this) {
            waiting.forEach(capture -> found.put(capture, capture.findVisible(ended)));
        }
        found.values().removeIf(visible -> visible.ids().isEmpty());
        List<CompletableFuture<?>> clearings = new ArrayList<>();
        found.forEach((capture, visible) -> {
            Invalidator caches = capture.feed.guard.caches();
            if (visible.slots() != null) {
                clearings.add(caches.clearOnServers(visible.slots(), caches::isInOwnStore));
            }
        });
        clearings.forEach(CompletableFuture::join);
        synchronized (this) {
            found.forEach(TableCapture::release);
            changed.addAll(found.keySet());
        }
    }

    /** Follows exactly these tables. Returns whether one of them needs another call soon. */
    boolean follow(List<LogFeed> feeds) {
        Set<LogFeed> wanted = Set.copyOf(feeds);
        List<TableCapture> known;
        synchronized (this) {
            known = List.copyOf(captures.values());
        }
        for (TableCapture capture : known) {
            if (!wanted.contains(capture.feed)) {
                end(capture, "the leader has stopped reading this table's changes");
                synchronized (this) {
                    captures.remove(capture.feed);
                }
            } else if (capture.feed.isRejected(capture.epoch)) {
                reject(capture);
            }
        }
        boolean soon = false;
        for (LogFeed feed : feeds) {
            soon |= failure == null && advance(feed);
        }
        publishSoon();
        return soon;
    }

    /** If barriers keep finding a change that the stream's own server does not show, they reach another, as after a failover. */
    private void reject(TableCapture capture) {
        Rejection last = rejections.get(capture.feed);
        if (last == null || !last.epoch.equals(capture.epoch)) {
            int repeats = last != null && last.fingerprint.equals(capture.fingerprint) ? last.repeats + 1 : 0;
            rejections.put(capture.feed, new Rejection(capture.epoch, capture.fingerprint, repeats));
            if (repeats == MOST_REPEATED_REJECTIONS) {
                stop("the stream and the barriers no longer see the same log");
            }
        }
        end(capture, LogFeed.CHANGED);
    }

    /** Takes the table a step toward an epoch in which a scan may begin. Returns whether the next step is due soon. */
    private boolean advance(LogFeed feed) {
        TableCapture capture;
        boolean ended;
        synchronized (this) {
            capture = captures.get(feed);
            ended = capture == null || capture.hasEnded();
            if (capture != null && !ended && !capture.fingerprint.isEmpty()) {
                return false;
            }
        }
        long pause = feed.guard.settings().checkInterval().toNanos();
        if (capture != null && ended) {
            end(capture, LogFeed.CHANGED);
            // A table that was refused, or that keeps losing its epoch, must not keep the server busy.
            boolean refused = capture.subscription == null;
            if (ticker.nanos() - capture.createdAt < (refused ? pause : pause / 10)) {
                return !refused;
            }
        }
        TableCapture current = capture == null || ended ? begin(feed) : capture;
        try {
            Subscription subscription = current.subscription;
            if (subscription == null) {
                subscription = stream.subscribe(feed.settings.table(), new Listener(current));
                current.subscription = subscription;
            }
            if (!subscription.isReady()) {
                return ticker.nanos() - current.createdAt < 2 * pause;
            }
            synchronized (this) {
                current.fingerprint = LogEntry.TableUpdate.READY + subscription.fingerprint();
                changed.add(current);
            }
            publishSoon();
        } catch (SQLException e) {
            end(current, Objects.requireNonNullElse(e.getMessage(), e.toString()));
        }
        return false;
    }

    private synchronized TableCapture begin(LogFeed feed) {
        TableCapture capture = new TableCapture(feed, ticker.nanos());
        captures.put(feed, capture);
        changed.add(capture);
        return capture;
    }

    /** The end is recorded before the rows stop, so no position is published in between. */
    private void end(TableCapture capture, String reason) {
        synchronized (this) {
            if (!capture.hasEnded()) {
                capture.end(reason);
                changed.add(capture);
            }
        }
        if (capture.subscription != null) {
            capture.subscription.close();
        }
    }

    void check() throws SQLException {
        stream.check();
    }

    private final class Listener implements RowListener {
        private final TableCapture capture;

        Listener(TableCapture capture) {
            this.capture = capture;
        }

        @Override
        public void row(Object transaction, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
            pacing.received();
            boolean full;
            synchronized (LogLeader.this) {
                if (capture.hasEnded()) {
                    return;
                }
                changed.add(capture);
                capture.add(transaction, before, after);
                full = ++unpublishedRows >= MOST_UNPUBLISHED_ROWS;
            }
            if (full) {
                activeAt = ticker.nanos();
                publish();
            }
        }

        @Override
        public void lost(String reason) {
            synchronized (LogLeader.this) {
                if (capture.hasEnded()) {
                    return;
                }
                capture.end(reason.isEmpty() ? LogFeed.CHANGED : reason);
                changed.add(capture);
            }
            publishSoon();
            onChange.run();
        }
    }
}
