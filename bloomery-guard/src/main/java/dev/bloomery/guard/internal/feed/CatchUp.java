package dev.bloomery.guard.internal.feed;

import dev.bloomery.KeyType;
import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.trust.FeedProgress;
import dev.bloomery.guard.internal.trust.RecordClient;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.internal.trust.TrustState;
import dev.bloomery.guard.internal.write.OpenWrite;
import dev.bloomery.guard.internal.write.Writes;
import dev.bloomery.guard.spi.GuardFilter.Successor;
import dev.bloomery.guard.spi.GuardRecord.Content;
import dev.bloomery.guard.spi.GuardRecord.Lock;
import dev.bloomery.guard.spi.GuardRecord.Role;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows that were written behind the guard's back, by a column that increases, and puts them as writes would.
 *
 * <p>Commits arrive out of order, so the highest value seen is no place to resume. But a row that is still uncommitted
 * got its value less than {@code lateness} ago, so it is at least the highest value of that long ago. That is the
 * watermark from which each pass reads.
 *
 * <p>A process takes or extends the leader's lock only <i>after</i> a pass has succeeded, for a term that counts from
 * the start of that pass. So the lock tells every process how far the catch-up has got, and a leader that has lost its
 * database loses the lock. Two processes may then pass at once, which only repeats some puts.
 */
public final class CatchUp implements ChangeFeed {
    private static final int BATCH = 1000;
    private static final int MOST_REMEMBERED_ROWS = 500_000;
    private static final KeyHasher<String> MARKS = Internals.hasher(KeyType.strings(), 0);

    private record Sample(long takenBy, String highest) {}

    private final Source.Cursor cursor;
    private final List<Column> columns;
    private final Writes writes;
    private final RecordClient client;
    private final Trust trust;
    private final Lifecycle lifecycle;
    private final Duration checkInterval;
    private final Duration term;
    private final RecurringTask task;
    private final String id = UUID.randomUUID().toString();
    private final LongAdder rows = new LongAdder();

    private final Deque<Sample> samples = new ArrayDeque<>();
    private volatile @Nullable String mark;
    /** Digests of the rows of the last pass, which the next would otherwise put again. */
    private Set<Long> done = Set.of();

    public CatchUp(Source.Cursor cursor, GuardContext guard, Writes writes, TaskQueue queue) {
        this.cursor = cursor;
        this.columns = guard.columns();
        this.writes = writes;
        this.client = guard.client();
        this.trust = guard.trust();
        this.lifecycle = guard.lifecycle();
        this.checkInterval = guard.settings().checkInterval();
        this.term = cursor.interval().multipliedBy(2).plus(guard.settings().lease());
        Duration soon = Collections.min(List.of(checkInterval, cursor.interval()));
        this.task = lifecycle.task(queue, "the catch-up", soon, () -> pass() ? cursor.interval() : soon);
        trust.update(state -> state.withFeed(new FeedProgress("", lifecycle.now(), 0, "the catch-up has not begun")));
    }

    @Override
    public void start() {
        task.wake();
    }

    @Override
    public void check() {
        TrustState.RecordReading reading = trust.state().record();
        Lock lock = lockIn(reading.content());
        if (lock != null) {
            reached(reading.readAt() - term.minus(lock.term()).toNanos());
        } else if (mark != null
                && reading.content() != null
                && reading.content().mark() == null) {
            task.wake(); // The record was lost.
        }
    }

    private static @Nullable Lock lockIn(@Nullable Content content) {
        Lock lock = content == null ? null : content.locks().get(Role.FEED);
        return lock == null || lock.term().isZero() ? null : lock;
    }

    private void reached(long time) {
        trust.update(state -> state.feed().maxLag() > 0 && time - state.feed().completeAt() <= 0
                ? state
                : state.withFeed(new FeedProgress("", time, term.toNanos(), "no process has run the catch-up lately")));
    }

    /** A first scan waits for a watermark, and then for the rows below it that have yet to commit. */
    @Override
    public Handover join(List<Successor> successors, boolean first) {
        if (!first) {
            return Handover.NONE;
        }
        task.wake();
        return new Handover() {
            private @Nullable Long scanAt;

            @Override
            public Duration timeToScan() {
                Throwable failure = task.failure();
                if (scanAt == null && client.read().mark() != null) {
                    scanAt = lifecycle.now()
                            + cursor.lateness()
                                    .plus(cursor.lateness().dividedBy(10))
                                    .toNanos();
                } else if (scanAt == null && failure != null) {
                    throw GuardException.of("the catch-up cannot start", failure);
                }
                return scanAt == null
                        ? checkInterval.dividedBy(10)
                        : Duration.ofNanos(Math.max(0, scanAt - lifecycle.now()));
            }
        };
    }

    /** Returns false if it is not this process's job. */
    private boolean pass() throws Exception {
        Lock lock = lockIn(trust.content());
        if (trust.state().isOff() || (lock != null && !lock.owner().equals(id))) {
            return stepDown();
        }
        long began = lifecycle.now();
        String highest = cursor.highest();
        samples.add(new Sample(lifecycle.now(), highest));
        String from =
                mark != null ? mark : Objects.requireNonNullElse(client.read().mark(), highest);
        mark = from;
        putRowsFrom(from);

        while (!samples.isEmpty()
                && began - samples.getFirst().takenBy >= cursor.lateness().toNanos()) {
            from = samples.removeFirst().highest;
        }
        mark = from;
        if (!client.record.lock(Role.FEED, new Lock(id, term.minusNanos(lifecycle.now() - began)))) {
            return stepDown();
        }
        client.record.mark(id, from);
        reached(began);
        return true;
    }

    private boolean stepDown() {
        samples.clear();
        mark = null;
        done = Set.of();
        return false;
    }

    private void putRowsFrom(String from) throws Exception {
        Set<Long> seen = new HashSet<>();
        List<List<@Nullable Object>> batch = new ArrayList<>();
        cursor.readFrom(from, (rowMark, keys) -> {
            long digest = MARKS.hash(rowMark);
            for (Column column : columns) {
                Object key = keys.get(column.index);
                digest = 31 * digest + (key == null ? 0 : column.slot(key));
            }
            if (seen.size() < MOST_REMEMBERED_ROWS) {
                seen.add(digest);
            }
            if (!done.contains(digest)) {
                batch.add(keys);
            }
            if (batch.size() == BATCH) {
                put(batch);
            }
        });
        put(batch);
        cursor.confirm();
        done = seen;
    }

    private void put(List<List<@Nullable Object>> batch) {
        try (OpenWrite write = writes.begin()) {
            for (List<@Nullable Object> keys : batch) {
                for (Column column : columns) {
                    Object key = keys.get(column.index);
                    if (key != null) {
                        write.putFolded(column, key);
                    }
                }
            }
            write.putKeys().run();
        }
        rows.add(batch.size());
        batch.clear();
    }

    /** Lets another process take over before lookups notice. */
    @Override
    public void close() {
        try {
            if (mark != null && trust.storeAnswers()) {
                client.record.unlock(Role.FEED, id);
            }
        } catch (RuntimeException e) {
            lifecycle.log(Level.DEBUG, "a lock is left to run out: " + e);
        }
    }

    @Override
    public Optional<FeedStats> stats() {
        FeedProgress progress = trust.state().feed();
        long now = lifecycle.now();
        return Optional.of(new FeedStats(
                FeedStats.Kind.CATCH_UP,
                progress.isCurrent(now) ? null : progress.problem(),
                Duration.ofNanos(Math.max(0, now - progress.completeAt())),
                mark != null && task.failure() == null,
                rows.sum(),
                0,
                0,
                0,
                0));
    }
}
