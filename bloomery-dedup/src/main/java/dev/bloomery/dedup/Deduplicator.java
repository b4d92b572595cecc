package dev.bloomery.dedup;

import dev.bloomery.dedup.DedupStats.State;
import dev.bloomery.dedup.internal.ExactCheck;
import dev.bloomery.dedup.internal.filter.KeyHashes;
import dev.bloomery.dedup.internal.filter.WarmingTask;
import dev.bloomery.dedup.internal.ledger.Ledger;
import dev.bloomery.dedup.spi.Hold;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Verdict;
import dev.bloomery.internal.runtime.RecurringTask;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs each key's work once within a time window. Thread-safe.
 *
 * <pre>{@code
 * Deduplicator dedup = Deduplicator.builder()
 *         .window(Duration.ofHours(24)).expectedKeys(10_000_000)
 *         .confirmWith(orders::exists)
 *         .build();
 * Outcome outcome = dedup.run("order-42", () -> ship(order));
 * }</pre>
 *
 * <p>With an exact check or a ledger, work that was not done is never skipped. Only a {@link JdbcLedger} also promises
 * that no effect is repeated, whatever crashes or pauses.
 */
public final class Deduplicator implements AutoCloseable {
    /** The most keys that can be claimed at once. */
    public static final int MAX_BATCH = 10_000;

    private static final long FIRST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long LONGEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

    private final String name;
    private final KeyHashes hashes;
    private final ExactCheck check;
    private final @Nullable JdbcLedger ledger;
    private final @Nullable WarmingTask warming;
    private final List<RecurringTask> tasks;
    private volatile boolean closed;

    Deduplicator(
            String name,
            KeyHashes hashes,
            ExactCheck check,
            @Nullable JdbcLedger ledger,
            @Nullable WarmingTask warming) {
        this.name = name;
        this.hashes = hashes;
        this.check = check;
        this.ledger = ledger;
        this.warming = warming;
        this.tasks = Stream.concat(
                        Stream.ofNullable(check.ledger()).map(Ledger::purgeTask),
                        Stream.ofNullable(warming).map(it -> it.task))
                .toList();
        tasks.forEach(RecurringTask::wake);
    }

    public static DeduplicatorBuilder builder() {
        return new DeduplicatorBuilder();
    }

    /** As {@link #run(DedupKey, Work)}, in the empty scope. */
    public <X extends Throwable> Outcome run(String key, Work<X> work) throws X {
        return run(DedupKey.of(key), work);
    }

    /**
     * Runs the work on this thread, unless it is done or another copy is at it. A failure of the work or of the exact
     * check is rethrown, and frees the key for a retry.
     *
     * <p>With a ledger, this needs {@linkplain JdbcLedger.Builder#transactions managed transactions}, and the work runs
     * inside one.
     *
     * @throws DedupException if the ledger fails; or if the shared store does and there is only the user's exact check
     */
    public <X extends Throwable> Outcome run(DedupKey key, Work<X> work) throws X {
        try (Claims claims = claim(key, Duration.ZERO)) {
            return claims.run(key, work);
        }
    }

    /** As {@link #runInTransaction(DedupKey, TransactionWork)}, in the empty scope. */
    public <X extends Throwable> Outcome runInTransaction(String key, TransactionWork<X> work) throws X {
        return runInTransaction(DedupKey.of(key), work);
    }

    /** As {@link #run(DedupKey, Work)}, in one transaction with the key's row in the ledger. A failure rolls back. */
    public <X extends Throwable> Outcome runInTransaction(DedupKey key, TransactionWork<X> work) throws X {
        try (Claims claims = claim(key, Duration.ZERO)) {
            return claims.runInTransaction(key, work);
        }
    }

    /** Claims those of the keys that nobody else holds, without waiting. A key may occur more than once. */
    public Claims claim(Collection<DedupKey> keys) {
        if (keys.size() > MAX_BATCH) {
            throw new IllegalArgumentException("A batch has " + keys.size() + " keys; the limit is " + MAX_BATCH);
        }
        Map<DedupKey, Integer> indexes = new HashMap<>();
        for (DedupKey key : keys) {
            if (!key.isNone()) {
                indexes.putIfAbsent(key, indexes.size());
            }
        }
        DedupKey[] distinct = new DedupKey[indexes.size()];
        indexes.forEach((key, index) -> distinct[index] = key);
        return new Claims(check, distinct, indexes, take(distinct));
    }

    /**
     * Claims one key. If it is busy, waits until it is free, the time is up, or the thread is interrupted. Hold no other
     * claim meanwhile, or two threads may wait for each other.
     */
    public Claims claim(DedupKey key, Duration wait) {
        if (key.isNone()) {
            return claim(List.of());
        }
        DedupKey[] keys = {key};
        Hold hold = take(keys);
        if (!wait.isZero()) {
            long start = System.nanoTime();
            for (long pause = FIRST_POLL_NANOS;
                    hold.verdict(0) == Verdict.BUSY && pauseWithin(start, wait, pause);
                    pause = Math.min(2 * pause, LONGEST_POLL_NANOS)) {
                hold.release(new boolean[1]);
                hold = take(keys);
            }
        }
        return new Claims(check, keys, Map.of(), hold);
    }

    private Hold take(DedupKey[] keys) {
        if (closed) {
            throw new IllegalStateException("Deduplicator \"" + name + "\" is closed");
        }
        long[] hashed = new long[keys.length];
        for (int i = 0; i < keys.length; i++) {
            hashed[i] = hashes.of(keys[i]);
        }
        return check.memory().claim(keys, hashed);
    }

    /** Returns whether to go on waiting. */
    private boolean pauseWithin(long start, Duration wait, long nanos) {
        long left = Math.max(0, TimeUnit.NANOSECONDS.convert(wait)) - (System.nanoTime() - start);
        LockSupport.parkNanos(Math.min(nanos, left));
        return left > 0 && !Thread.currentThread().isInterrupted() && !closed;
    }

    /** Waits until the filter is warm, and returns whether it is. Nothing needs this: a cold filter only saves less. */
    public boolean awaitWarm(Duration timeout) {
        long start = System.nanoTime();
        while (stats().state() != State.WARM) {
            if (!pauseWithin(start, timeout, FIRST_POLL_NANOS)) {
                return false;
            }
        }
        return true;
    }

    public String name() {
        return name;
    }

    /** The ledger, if this deduplicator has one. */
    public Optional<JdbcLedger> ledger() {
        return Optional.ofNullable(ledger);
    }

    public DedupStats stats() {
        Memory.Status status = closed
                ? new Memory.Status(State.CLOSED, "it is closed")
                : check.memory().status();
        Throwable failure = warming == null ? null : warming.failure();
        if (status.state() == State.COLD && failure != null) {
            status = new Memory.Status(State.COLD, "the warming failed: " + failure);
        }
        return check.counters().read(status);
    }

    /** Stops the background work, and with them the renewal of claims. Stop the consumers first. */
    @Override
    public void close() {
        closed = true;
        tasks.forEach(RecurringTask::close);
        tasks.forEach(task -> task.awaitIdle(CLOSE_WAIT));
        check.memory().close();
    }
}
