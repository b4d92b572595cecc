package dev.bloomery.redis;

import dev.bloomery.BloomFilter;
import dev.bloomery.Filter;
import dev.bloomery.FilterStats;
import dev.bloomery.KeyType;
import dev.bloomery.MutableFilter;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.key.KeyTypeIds;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.redis.internal.filter.Generation;
import dev.bloomery.redis.internal.filter.Lookups;
import dev.bloomery.redis.internal.filter.PendingGeneration;
import dev.bloomery.redis.internal.filter.Puts;
import dev.bloomery.redis.internal.filter.SharedFilter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;

/**
 * A Bloom filter in Redis, shared by any number of processes. Once a put has returned, none of them says no to the key.
 *
 * <p>Lookups never throw because of Redis: they give {@link Answer#UNKNOWN}, or true, and {@link #status} says why.
 * Every other method that calls Redis throws {@link RedisUnavailableException} when it fails.
 *
 * <p>Futures complete in the common fork-join pool, or at once. Keys must not change until they do, or until a
 * batch call has returned. Only a batch's iterator may reuse a {@code byte[]}.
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
    private final Lookups<T> lookups;
    private final Puts<T> puts;
    private final boolean fastestLookups;

    RedisFilter(RedisStore store, SharedFilter shared, KeyType<T> keyType, boolean localCopy, boolean fastestLookups) {
        this.store = store;
        this.shared = shared;
        this.keyType = keyType;
        this.lookups = shared.start(keyType, localCopy);
        this.puts = new Puts<>(shared, keyType);
        this.fastestLookups = fastestLookups;
    }

    static Generation generation(boolean fastestLookups, long seed, long expectedKeys, double fpp) {
        long keys = Limits.keysToSizeFor(expectedKeys);
        return fastestLookups ? Generation.forFastestLookups(seed, keys, fpp) : Generation.create(seed, keys, fpp);
    }

    /** Asks the local copy if there is one and it is loaded, and Redis otherwise. */
    public Answer lookup(T key) {
        return ifOpen(lookups).lookup(key);
    }

    /** One answer for each key, in order. Up to 4,096 keys take one round trip. */
    public List<Answer> lookupEach(Iterable<? extends T> keys) {
        return ifOpen(lookups).lookupEach(keys);
    }

    /** As {@link #lookup}, without blocking. */
    public CompletableFuture<Answer> lookupAsync(T key) {
        return handOver(ifOpen(lookups).lookupAsync(key));
    }

    /** As {@link #lookupEach}, without blocking. */
    public CompletableFuture<List<Answer>> lookupEachAsync(Iterable<? extends T> keys) {
        return handOver(ifOpen(lookups).lookupEachAsync(keys));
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

    /**
     * Adds a key, and waits out the lease if the filter has one. A damaged filter takes keys too, for its replacement.
     *
     * @return true if the key was certainly new, which it never is in a filter that does not know
     */
    @Override
    public boolean put(T key) {
        return ifOpen(puts).put(key);
    }

    /** Adds each key, and waits out the lease once. */
    @Override
    public void putEach(Iterable<? extends T> keys) {
        putDeferred(keys).await();
    }

    /**
     * As {@link #putEach}, in as few round trips, and says for each key whether it was certainly new. Of all processes
     * that put a key, at most one is told so. No key is new in a filter that does not know.
     */
    @Override
    public boolean[] putEachReportingNew(Iterable<? extends T> keys) {
        return ifOpen(puts).putEachReportingNew(keys);
    }

    /** Adds each key, and leaves the wait for the lease to the caller, who can do other work meanwhile. */
    public PendingPut putDeferred(Iterable<? extends T> keys) {
        return new PendingPut(ifOpen(puts).putDeferred(keys));
    }

    /** As {@link #put}, without blocking. */
    public CompletableFuture<Boolean> putAsync(T key) {
        return handOver(ifOpen(puts).putAsync(key));
    }

    /** As {@link #putEach}, without blocking. */
    public CompletableFuture<Void> putEachAsync(Iterable<? extends T> keys) {
        return handOver(ifOpen(puts).putEachAsync(keys));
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
        Generation next = generation(fastestLookups, seed, expectedKeys, fpp);
        return ifOpen(shared).replace(next).map(pending -> {
            try {
                return new Replacement<>(pending, keyType, next.emptyTable());
            } catch (OutOfMemoryError e) {
                pending.close();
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
        try (PendingGeneration pending = ifOpen(shared)
                .replace(next)
                .orElseThrow(() -> new IllegalStateException(shared.names() + " is already being replaced"))) {
            pending.merge(table);
            pending.goLive(true);
        }
    }

    /** Copies a ready filter to the heap, bit for bit, with every key whose put had returned when this call began. */
    public BloomFilter<T> pull() {
        return ifOpen(shared).pull(keyType);
    }

    /** Has Redis count the set bits of a ready filter, a chunk at a time. */
    @Override
    public FilterStats stats() {
        return ifOpen(shared).stats();
    }

    /** What this process last saw, without a call to Redis. It looks at least once a second. */
    public FilterStatus status() {
        return shared.status();
    }

    /** The status after a look at the record and every chunk. If Redis fails, the status says so. */
    public FilterStatus check() {
        return ifOpen(shared).check();
    }

    /** Makes the whole filter expire after this time from now, replacements included. */
    public void expireAfter(Duration timeToLive) {
        ifOpen(shared).expireAfter(RedisFilterBuilder.requireTimeToLive(timeToLive));
    }

    /** Takes the expiry away. */
    public void persist() {
        ifOpen(shared).expireAfter(Duration.ZERO);
    }

    /**
     * Declares the filter damaged, as when a key has reached its source without a put, and ends any replacement under
     * way. Once this returns, no process says no until the filter is replaced.
     */
    public void distrust(String reason) {
        ifOpen(shared).distrust(Objects.requireNonNull(reason, "reason is null"));
    }

    /** Removes the filter from Redis, for all processes. A small key stays for a minute to tell them it was meant. */
    public void delete() {
        ifOpen(shared).delete();
    }

    /** The name under which the filter was opened. */
    public String name() {
        return shared.names().name();
    }

    @Override
    public KeyType<T> keyType() {
        return keyType;
    }

    private <P> P ifOpen(P part) {
        shared.requireOpen();
        return part;
    }

    /** Stops this process's background work and drops its copy. The filter stays in Redis. */
    @Override
    public void close() {
        shared.close();
        store.openFilters().remove(this);
    }

    @Override
    public String toString() {
        return "shared " + shared.names() + " of " + keyType + " keys";
    }
}
