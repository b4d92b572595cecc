package dev.bloomery.redis.internal.filter;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.bloomery.KeyType;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.internal.runtime.Ticker;
import dev.bloomery.redis.Answer;
import dev.bloomery.redis.RedisUnavailableException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The live generation in this process's memory. Each reading of the log brings it up to date and grants a lease.
 *
 * <p>While the copy is in use, {@link Poller} renews the lease before it ends. Otherwise the copy rests, and reads the
 * log only when {@link HealthCheck} finds a change. A lookup that finds no lease waits for one reading, which it shares
 * with all other lookups. So a late renewal never turns a flood of lookups into a flood of calls to Redis.
 *
 * <p>One <i>step</i> runs at a time: a reading, and then perhaps the load of a few chunks.
 */
final class LocalCopy<T> {
    static final long IDLE_NANOS = Duration.ofSeconds(3).toNanos();

    private static final Duration RETRY = Duration.ofMillis(100);
    private static final Duration RETRY_AFTER_ERROR = Duration.ofSeconds(30);
    private static final int RENEWALS_PER_LEASE = 4;
    private static final int FEW_WAITERS = 8;

    /** An eighth of the log. A copy that rested while puts came this fast could fall behind the log's end. */
    private static final int BUSY_LOG_BYTES = 256 << 10;

    private static final int LOG_ENTRY_BYTES = 128;

    /** Where the copy's content comes from. */
    interface Source {
        /** Reads the log from where the last reading ended. */
        CompletableFuture<LogTail> follow(@Nullable LogTail last);

        /** Adds some chunks to the table, and waits for that. Returns false if one is lost. */
        boolean load(Generation generation, int from, int to, BloomTable table);
    }

    /** The table holds every key whose put returns before {@code until}. */
    record Lease<T>(KeyHasher<T> hasher, BloomTable table, long until) {
        boolean covers(long moment) {
            return moment - until < 0;
        }
    }

    private record Content<T>(Generation generation, KeyHasher<T> hasher, BloomTable table) {}

    private final Source source;
    private final KeyType<T> keyType;
    private final Ticker ticker;
    private final Executor loader;
    private final Executor waker;
    private final Runnable resumeRenewals;

    /** The outcome of the step under way, or null if there is none. */
    private final AtomicReference<@Nullable CompletableFuture<Optional<Lease<T>>>> step = new AtomicReference<>();

    /** It is read before the bits, and published after them. */
    private volatile @Nullable Lease<T> lease;

    /** Cleared now and then, so that one lookup notes the time of use for all. */
    private volatile boolean useNoted = true;

    private volatile boolean resting;
    private volatile boolean closed;
    private long usedAt;

    // Only the step under way writes these.
    private volatile @Nullable LogTail last;
    private volatile @Nullable Content<T> content;
    private volatile boolean loaded;
    private volatile long retryAt;
    private int loadedChunks;
    private long logBytes;

    LocalCopy(
            Source source,
            KeyType<T> keyType,
            Ticker ticker,
            Executor loader,
            Executor waker,
            Runnable resumeRenewals) {
        this.source = source;
        this.keyType = keyType;
        this.ticker = ticker;
        this.loader = loader;
        this.waker = waker;
        this.resumeRenewals = resumeRenewals;
        this.usedAt = ticker.nanos();
        this.retryAt = usedAt;
    }

    /** The answer for one key, or null for {@link #lease}. Reading the clock is slow, and only a "no" needs it. */
    @Nullable
    Answer lookup(T key) {
        Lease<T> held = useNoted ? lease : null;
        if (held == null) {
            return null;
        }
        if (held.table().mightContain(held.hasher().hash(key))) {
            return Answer.MAYBE;
        }
        return held.covers(ticker.nanos()) ? Answer.ABSENT : null;
    }

    /**
     * A lease for a lookup that begins now, or nothing if Redis must be asked for the keys.
     *
     * @param mayWait whether the log may be read for it
     */
    CompletableFuture<Optional<Lease<T>>> lease(boolean mayWait) {
        if (!useNoted) {
            noteUse();
        }
        return leaseAt(ticker.nanos(), mayWait);
    }

    /** The reading under way may be too old for the lookup. The one after it is not, however long it takes. */
    private CompletableFuture<Optional<Lease<T>>> leaseAt(long began, boolean mayWait) {
        Optional<Lease<T>> held = Optional.ofNullable(lease).filter(any -> any.covers(began));
        if (held.isPresent() || !loaded || !mayWait) {
            return completedFuture(held);
        }
        return read().thenCompose(granted ->
                granted.isEmpty() || granted.get().covers(began) ? completedFuture(granted) : leaseAt(began, true));
    }

    private synchronized void noteUse() {
        usedAt = ticker.nanos();
        if (resting) {
            dropEndedLease();
            resting = false;
            resumeRenewals.run();
        }
        useNoted = true;
    }

    private synchronized boolean updateResting(long now) {
        useNoted &= now - usedAt < IDLE_NANOS / 3;
        resting = now - usedAt >= IDLE_NANOS;
        return resting;
    }

    boolean holdsLease() {
        Lease<T> held = lease;
        return held != null && held.covers(ticker.nanos());
    }

    /** Whether the copy is loaded, and has stopped renewing only because nobody asks it. */
    boolean isResting() {
        return resting && loaded;
    }

    /** Returns how soon to call this again, or null if the copy rests. It does not block. */
    @Nullable
    Duration renewIfDue() {
        long now = ticker.nanos();
        if (updateResting(now)) {
            return null;
        }
        LogTail tail = last;
        long pause = tail != null && isCopyable(tail.view())
                ? tail.view().leaseNanos() / RENEWALS_PER_LEASE
                : RETRY.toNanos();
        // Half a pause early is in time, which lets all copies fall into step and share a call.
        if (tail == null || now - tail.askedAt() >= pause / 2) {
            readUnlessFailedLately();
        }
        return Duration.ofNanos(pause);
    }

    /** Keeps a resting copy up with a record and a log that were just seen. It does not block. */
    void catchUp(View view, long sequence) {
        LogTail tail = last;
        boolean upToDate = tail != null
                && tail.sequence() == sequence
                && tail.view().fingerprint().equals(view.fingerprint())
                && loaded == isCopyable(view);
        if (resting && !upToDate) {
            readUnlessFailedLately();
        }
    }

    private static boolean isCopyable(View view) {
        return view.isReady() && view.leaseNanos() > 0;
    }

    private void readUnlessFailedLately() {
        if (!closed && ticker.nanos() - retryAt >= 0) {
            var unused = read();
        }
    }

    /** Starts a step, or joins the one under way. */
    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome is passed on.
    private CompletableFuture<Optional<Lease<T>>> read() {
        CompletableFuture<Optional<Lease<T>>> outcome = new CompletableFuture<>();
        CompletableFuture<Optional<Lease<T>>> running = step.compareAndExchange(null, outcome);
        if (running != null) {
            return running;
        }
        source.follow(last).thenApply(this::apply).whenComplete((tail, failure) -> {
            if (failure != null) {
                dropEndedLease();
                endStep(RETRY);
                outcome.completeExceptionally(failure);
            } else if (!loaded && isCopyable(tail.view()) && !closed) {
                outcome.complete(Optional.empty());
                loader.execute(() -> load(tail.view().requireLive()));
            } else {
                Optional<Lease<T>> granted = grant(tail);
                endStep(Duration.ZERO);
                deliver(outcome, granted);
            }
        });
        return outcome;
    }

    /**
     * Waking thousands of threads takes longer than a lease. On the connection's thread it would hold up the next renewal,
     * so that all of them would soon wait again.
     */
    private void deliver(CompletableFuture<Optional<Lease<T>>> outcome, Optional<Lease<T>> granted) {
        if (outcome.getNumberOfDependents() > FEW_WAITERS) {
            waker.execute(() -> outcome.complete(granted));
        } else {
            outcome.complete(granted);
        }
    }

    private LogTail apply(LogTail tail) {
        Content<T> held = content;
        LogTail before = last;
        byte[] entries = tail.entries();
        if (held == null
                || before == null
                || !isCopyable(tail.view())
                || !tail.view().trusts(held.generation())) {
            dropContent();
            loadedChunks = 0;
        } else if (entries == null) {
            loaded = false;
            loadedChunks = 0;
            noteUse();
        } else {
            long[] hashes = new long[entries.length / Long.BYTES];
            Chunks.asWords(entries).get(hashes);
            held.table().putEach(hashes, hashes.length);
            loaded = loadedChunks == held.generation().chunks();
            logBytes += entries.length + (tail.sequence() - before.sequence()) * LOG_ENTRY_BYTES;
            if (logBytes > BUSY_LOG_BYTES) {
                logBytes = 0;
                noteUse();
            }
        }
        last = new LogTail(tail.view(), tail.askedAt(), tail.sequence(), null);
        return tail;
    }

    private Optional<Lease<T>> grant(LogTail tail) {
        Content<T> held = content;
        if (held == null || !loaded) {
            return Optional.empty();
        }
        long until = tail.askedAt() + FilterRecord.usable(tail.view().leaseNanos());
        Lease<T> granted = new Lease<>(held.hasher(), held.table(), until);
        lease = granted;
        return Optional.of(granted);
    }

    /** Loads a few chunks and reads the log again, so that a long load does not fall behind the log. */
    private void load(Generation live) {
        Duration pause = RETRY_AFTER_ERROR;
        try {
            dropEndedLease();
            Content<T> held = content;
            if (held == null) {
                held = new Content<>(live, Internals.hasher(keyType, live.seed()), live.emptyTable());
                content = held;
            }
            int end = Math.min(live.chunks(), loadedChunks + Chunks.WINDOW);
            if (source.load(live, loadedChunks, end, held.table())) {
                loadedChunks = end;
            }
            pause = Duration.ZERO;
        } catch (RedisUnavailableException e) {
            pause = RETRY;
        } finally {
            endStep(pause);
        }
        readUnlessFailedLately();
    }

    private void endStep(Duration pause) {
        retryAt = ticker.nanos() + pause.toNanos();
        if (closed) {
            dropContent();
        }
        step.set(null);
    }

    /** A lease that has ended could still answer "maybe". */
    private void dropEndedLease() {
        if (!holdsLease()) {
            lease = null;
        }
    }

    private void dropContent() {
        loaded = false;
        lease = null;
        content = null;
    }

    void close() {
        closed = true;
        dropContent();
    }
}
