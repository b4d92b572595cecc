package dev.bloomery.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.bloomery.BloomFilter;
import dev.bloomery.Filter;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.KeyType;
import dev.bloomery.MutableFilter;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.key.KeyTypeIds;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.internal.layout.Sizing;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.redis.internal.filter.Generation;
import dev.bloomery.redis.internal.filter.LocalCopy;
import dev.bloomery.redis.internal.filter.Receipt;
import dev.bloomery.redis.internal.filter.SharedFilter;
import dev.bloomery.redis.internal.filter.Succession;
import dev.bloomery.redis.internal.filter.View;
import dev.bloomery.redis.internal.link.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter in Redis, shared by any number of processes. Once a put has returned, none of them says no to the key.
 *
 * <p>Lookups never throw because of Redis: they give {@link Answer#UNKNOWN}, or true, and {@link #status} says why.
 * Every other method that calls Redis throws {@link RedisUnavailableException} when it fails.
 *
 * <p>Futures complete in the common fork-join pool, or at once. Keys must not change until they do.
 *
 * @param <T> the type of the keys
 */
public final class RedisFilter<T> implements MutableFilter<T>, AutoCloseable {
    /** Keeps callers' stages off Lettuce's threads. Given the pool itself, small machines start a thread a task. */
    @SuppressWarnings("UnnecessaryLambda")
    private static final Executor CALLERS = task -> ForkJoinPool.commonPool().execute(task);

    private final RedisStore store;
    private final SharedFilter shared;
    private final KeyType<T> keyType;
    private final @Nullable LocalCopy<T> copy;
    private volatile boolean closed;

    RedisFilter(RedisStore store, SharedFilter shared, KeyType<T> keyType, @Nullable LocalCopy<T> copy) {
        this.store = store;
        this.shared = shared;
        this.keyType = keyType;
        this.copy = copy;
    }

    /** Asks the local copy if it holds a lease, and Redis otherwise. */
    public Answer lookup(T key) {
        Answer local = copy == null ? null : copy.lookup(key);
        return local != null ? local : await(ask(KeyBatch.of(keyType, key)), 1).get(0);
    }

    /** One answer for each key, in order. Up to 4,096 keys take one round trip. */
    public List<Answer> lookupEach(Iterable<? extends T> keys) {
        List<Answer> answers = new ArrayList<>();
        for (Iterator<? extends T> rest = keys.iterator(); rest.hasNext(); ) {
            KeyBatch<T> batch = KeyBatch.next(keyType, rest);
            answers.addAll(await(ask(batch), batch.keys().size()));
        }
        return answers;
    }

    /** As {@link #lookup}, without blocking. */
    public CompletableFuture<Answer> lookupAsync(T key) {
        return handOver(ask(KeyBatch.of(keyType, key)).thenApply(answers -> answers.get(0)));
    }

    /** As {@link #lookupEach}, without blocking. */
    public CompletableFuture<List<Answer>> lookupEachAsync(Iterable<? extends T> keys) {
        List<Answer> answers = new ArrayList<>();
        CompletableFuture<?> done = completedFuture(true);
        for (KeyBatch<T> batch : KeyBatch.<T>all(keyType, keys)) {
            done = done.thenCompose(previous -> ask(batch)).thenApply(answers::addAll);
        }
        return handOver(done.thenApply(last -> answers));
    }

    /** False only for {@link Answer#ABSENT}. */
    @Override
    public boolean mightContain(T key) {
        return lookup(key) != Answer.ABSENT;
    }

    @Override
    public boolean[] mightContainEach(Iterable<? extends T> keys) {
        List<Answer> answers = lookupEach(keys);
        boolean[] possible = new boolean[answers.size()];
        for (int i = 0; i < possible.length; i++) {
            possible[i] = answers.get(i) != Answer.ABSENT;
        }
        return possible;
    }

    private LocalCopy.@Nullable Lease<T> lease() {
        return copy == null ? null : copy.lease();
    }

    private CompletableFuture<List<Answer>> ask(KeyBatch<T> batch) {
        int count = batch.keys().size();
        LocalCopy.Lease<T> lease = lease();
        if (lease == null) {
            return shared().lookup(batch)
                    .thenApply(found -> found.map(RedisFilter::answers).orElseGet(() -> unknown(count)));
        }
        boolean[] found = new boolean[count];
        lease.table().mightContainEach(batch.hashes(lease.hasher()), count, found);
        return completedFuture(answers(found));
    }

    private static List<Answer> await(CompletableFuture<List<Answer>> answers, int count) {
        try {
            return Waits.join(answers);
        } catch (RedisUnavailableException interrupted) {
            return unknown(count);
        }
    }

    private static List<Answer> answers(boolean[] found) {
        List<Answer> answers = new ArrayList<>(found.length);
        for (boolean one : found) {
            answers.add(answer(one));
        }
        return answers;
    }

    private static Answer answer(boolean found) {
        return found ? Answer.MAYBE : Answer.ABSENT;
    }

    private static List<Answer> unknown(int count) {
        return Collections.nCopies(count, Answer.UNKNOWN);
    }

    /**
     * Adds a key, and waits out the lease if the filter has one. A damaged filter takes keys too, for its replacement.
     *
     * @return true if the key was certainly new, which it never is in a filter that does not know
     */
    @Override
    public boolean put(T key) {
        Receipt receipt = Waits.join(shared().put(KeyBatch.of(keyType, key)));
        Waits.until(receipt.visibleAt());
        return receipt.isNew();
    }

    /** Adds each key, and waits out the lease once. */
    @Override
    public void putEach(Iterable<? extends T> keys) {
        putDeferred(keys).await();
    }

    /** Adds each key, and leaves the wait for the lease to the caller, who can do other work meanwhile. */
    public PendingPut putDeferred(Iterable<? extends T> keys) {
        long visibleAt = System.nanoTime();
        for (Iterator<? extends T> rest = keys.iterator(); rest.hasNext(); ) {
            Receipt receipt = Waits.join(shared().put(KeyBatch.next(keyType, rest)));
            visibleAt = Waits.later(visibleAt, receipt.visibleAt());
        }
        return new PendingPut(visibleAt);
    }

    /** As {@link #put}, without blocking. */
    public CompletableFuture<Boolean> putAsync(T key) {
        return handOver(shared().put(KeyBatch.of(keyType, key))
                .thenCompose(receipt -> at(receipt.visibleAt()).thenApply(now -> receipt.isNew())));
    }

    /** As {@link #putEach}, without blocking. */
    public CompletableFuture<Void> putEachAsync(Iterable<? extends T> keys) {
        CompletableFuture<Long> visibleAt = completedFuture(System.nanoTime());
        for (KeyBatch<T> batch : KeyBatch.<T>all(keyType, keys)) {
            visibleAt = visibleAt.thenCompose(
                    before -> shared().put(batch).thenApply(receipt -> Waits.later(before, receipt.visibleAt())));
        }
        return handOver(visibleAt.thenCompose(RedisFilter::at));
    }

    private static CompletableFuture<Void> at(long moment) {
        long left = moment - System.nanoTime();
        Executor then = left <= 0
                ? Runnable::run
                : CompletableFuture.delayedExecutor(left, TimeUnit.NANOSECONDS, Runnable::run);
        return CompletableFuture.runAsync(() -> {}, then);
    }

    private static <R> CompletableFuture<R> handOver(CompletableFuture<R> future) {
        return future.isDone() ? future : future.whenCompleteAsync((result, failure) -> {}, CALLERS);
    }

    /** As {@link #replace(long, double, long)} with a random seed, which gives other false positives. */
    public Optional<Replacement<T>> replace(long expectedKeys, double fpp) {
        return replace(expectedKeys, fpp, Generation.randomSeed());
    }

    /**
     * Starts a new generation. It returns once all processes' puts reach it and the {@linkplain
     * RedisFilterBuilder#maxWriteTime maximum write time} has passed, so read the keys' source only afterwards.
     *
     * @return nothing if a replacement is already under way, in any process
     */
    public Optional<Replacement<T>> replace(long expectedKeys, double fpp, long seed) {
        Settings settings = new Settings(FilterKind.BLOOM, expectedKeys, fpp);
        Generation next = Generation.create(seed, settings, Sizing.fastest(expectedKeys, fpp));
        return shared().replace(next).map(succession -> {
            try {
                return new Replacement<>(succession, keyType, next.emptyTable());
            } catch (OutOfMemoryError e) {
                succession.close();
                throw e;
            }
        });
    }

    /**
     * Replaces this filter with a Bloom filter from the heap or a mapped file, of any size and seed, bit for bit. Keys
     * that are only in the former content are dropped, so the source must have all that matter; see {@link Replacement}.
     *
     * @throws IllegalArgumentException if the source is of another kind or key type
     * @throws IllegalStateException if a replacement is already under way
     */
    public void push(Filter<T> source) {
        if (source instanceof RedisFilter || !(Internals.table(source) instanceof BloomTable table)) {
            throw new IllegalArgumentException("only a plain Bloom filter can be pushed, not a " + source);
        }
        if (!source.keyType().equals(keyType)) {
            throw new IllegalArgumentException("cannot push to " + shared.names() + ": "
                    + KeyTypeIds.mismatch(keyType.id(), source.keyType().id()));
        }
        Generation next = Generation.create(Internals.hasher(source).seed(), table.settings(), table.layout());
        try (Succession succession = shared().replace(next)
                .orElseThrow(() -> new IllegalStateException(shared.names() + " is already being replaced"))) {
            succession.merge(table);
            succession.goLive();
        }
    }

    /** Copies a ready filter to the heap, bit for bit, with every key whose put had returned when this call began. */
    public BloomFilter<T> pull() {
        return shared().pull(keyType);
    }

    /** Has Redis count the set bits of a ready filter, a chunk at a time. */
    @Override
    public FilterStats stats() {
        return shared().stats();
    }

    /** What this process last saw, without a call to Redis. It looks once a second, and at every lookup. */
    public FilterStatus status() {
        View view = shared.view();
        String failure = shared.failure();
        return new FilterStatus(
                failure == null ? view.state() : FilterStatus.State.UNREACHABLE,
                failure != null || view.state() == FilterStatus.State.READY ? failure : view.reason(),
                Optional.ofNullable(view.live()).map(live -> describe(live, view.liveSinceMillis())),
                !view.claim().isEmpty(),
                Duration.ofNanos(view.leaseNanos()),
                Optional.of(view.expiresAtMillis()).filter(at -> at != 0).map(Instant::ofEpochMilli),
                lease() != null);
    }

    private static FilterStatus.Live describe(Generation live, long sinceMillis) {
        return new FilterStatus.Live(
                live.id(),
                Instant.ofEpochMilli(sinceMillis),
                live.settings().expectedKeys(),
                live.settings().fpp(),
                live.seed(),
                live.layout().toString(),
                live.layout().bytes(),
                live.chunks());
    }

    /** The status after a look at the record and every chunk. If Redis fails, the status says so. */
    public FilterStatus check() {
        shared().check();
        return status();
    }

    /** Makes the whole filter expire after this time from now, replacements included. */
    public void expireAfter(Duration timeToLive) {
        shared().expireAfter(Durations.requireTimeToLive(timeToLive));
    }

    /** Takes the expiry away. */
    public void persist() {
        shared().expireAfter(Duration.ZERO);
    }

    /**
     * Declares the filter damaged, as when a key has reached its source without a put, and ends any replacement under
     * way. Once this returns, no process says no until the filter is replaced.
     */
    public void distrust(String reason) {
        shared().distrust(Objects.requireNonNull(reason, "reason is null"));
    }

    /** Removes the filter from Redis, for all processes. A small key stays for a minute to tell them it was meant. */
    public void delete() {
        shared().delete();
    }

    /** The name under which the filter was opened. */
    public String name() {
        return shared.names().name();
    }

    @Override
    public KeyType<T> keyType() {
        return keyType;
    }

    private SharedFilter shared() {
        if (closed) {
            throw new IllegalStateException(shared.names() + " is closed");
        }
        return shared;
    }

    /** Stops this process's background work and drops its copy. The filter stays in Redis. */
    @Override
    public void close() {
        closed = true;
        shared.close();
        if (copy != null) {
            copy.close();
        }
        store.openFilters().remove(this);
    }

    @Override
    public String toString() {
        return "shared " + shared.names() + " of " + keyType + " keys";
    }
}
