package dev.bloomery.redis.guard;

import dev.bloomery.FilterStats;
import dev.bloomery.KeyType;
import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.guard.spi.Verdict;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.redis.Answer;
import dev.bloomery.redis.FilterStatus;
import dev.bloomery.redis.FilterStatus.State;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.filter.FilterOptions;
import dev.bloomery.redis.internal.filter.Generation;
import dev.bloomery.redis.internal.filter.KeyNames;
import dev.bloomery.redis.internal.filter.Lookups;
import dev.bloomery.redis.internal.filter.PendingGeneration;
import dev.bloomery.redis.internal.filter.Poller;
import dev.bloomery.redis.internal.filter.Puts;
import dev.bloomery.redis.internal.filter.SharedFilter;
import dev.bloomery.redis.internal.filter.View;
import dev.bloomery.redis.internal.link.Deadlines;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A shared filter as a guard's filter. It is opened when Redis first answers, and never by a lookup. */
final class RedisGuardFilter implements GuardFilter {
    private static final Duration SHORTEST_TAKEOVER = Duration.ofMillis(100);
    private static final Duration LONGEST_TAKEOVER = Duration.ofDays(1);
    private static final int TRIES_A_TAKEOVER = 10;

    private final Supplier<Poller> poller;
    final String name;
    private final KeyType<Object> keyType;
    private final FilterOptions options;

    private volatile @Nullable SharedFilter opened;
    private volatile @Nullable Lookups<Object> lookups;
    private boolean closed;

    /** {@code poller} throws while there is no connection. */
    RedisGuardFilter(Supplier<Poller> poller, String name, KeyType<Object> keyType, Duration lease, Duration takeover) {
        this.poller = poller;
        this.name = name;
        this.keyType = keyType;
        Duration term =
                Collections.min(List.of(Collections.max(List.of(takeover, SHORTEST_TAKEOVER)), LONGEST_TAKEOVER));
        this.options = new FilterOptions(keyType.id(), lease, Duration.ZERO, term);
    }

    private SharedFilter filter() {
        SharedFilter filter = opened;
        return filter != null ? filter : open();
    }

    private synchronized SharedFilter open() {
        if (closed) {
            throw new IllegalStateException("the guard is closed");
        }
        SharedFilter filter = opened;
        if (filter == null) {
            filter = new SharedFilter(poller.get(), new KeyNames(name), options);
            // The name is made from the key type and the lease, so only the layout version can differ.
            View view = filter.createUnfilled(Duration.ZERO);
            if (!view.exists()) {
                throw new RedisUnavailableException("cannot open the filter " + name + ": " + view.reason(), null);
            }
            lookups = filter.start(keyType, !options.lease().isZero());
            opened = filter;
        }
        return filter;
    }

    @Override
    public Verdict probe(Object key) {
        Lookups<Object> open = lookups;
        return open == null ? Verdict.UNKNOWN : verdict(open.lookup(key));
    }

    @Override
    public List<Verdict> probeEach(List<Object> keys) {
        Lookups<Object> open = lookups;
        return open == null
                ? Collections.nCopies(keys.size(), Verdict.UNKNOWN)
                : open.lookupEach(keys).stream().map(RedisGuardFilter::verdict).toList();
    }

    private static Verdict verdict(Answer answer) {
        return answer == Answer.ABSENT ? Verdict.NO : answer == Answer.MAYBE ? Verdict.MAYBE : Verdict.UNKNOWN;
    }

    @Override
    public Runnable putEach(List<Object> keys) {
        long visibleAt = new Puts<>(filter(), keyType).putDeferred(keys);
        return () -> Deadlines.sleepUntil(visibleAt);
    }

    /** The caller is the guard's rebuilder, so a replacement that is in the way was left by one that died or gave up. */
    @Override
    public Successor begin(long expectedKeys, double fpp, long seed) {
        for (int tries = 0; tries < 2 * TRIES_A_TAKEOVER; tries++) {
            Optional<PendingGeneration> replacement = filter().replace(Generation.create(seed, expectedKeys, fpp));
            if (replacement.isPresent()) {
                return new Filling(replacement.get());
            }
            Deadlines.sleepUntil(System.nanoTime() + options.takeoverAfter().toNanos() / TRIES_A_TAKEOVER);
        }
        throw new RedisUnavailableException("another process is still replacing the filter " + name, null);
    }

    private final class Filling implements Successor {
        private final PendingGeneration pending;
        private @Nullable BloomTable table;
        private boolean ended;

        Filling(PendingGeneration pending) {
            this.pending = pending;
        }

        /** It is allocated late, because many rebuilds may be waiting for their turn to scan. */
        private synchronized BloomTable table() {
            if (table == null) {
                table = pending.generation().emptyTable();
            }
            return table;
        }

        @Override
        public synchronized void putEach(List<Object> keys) {
            if (ended) {
                throw new IllegalStateException("this replacement has ended");
            }
            Internals.bloomFilter(keyType, pending.generation().seed(), table()).putEach(keys);
        }

        @Override
        public void requireIntact() {
            pending.requireIntact();
        }

        /** The guard's record tells the other processes when to ask the filter, so their answers are not awaited. */
        @Override
        public void goLive() {
            end();
            pending.merge(table());
            pending.goLive(false);
        }

        @Override
        public void close() {
            end();
            pending.close();
        }

        /** A put that comes later would be lost, so it throws. */
        private synchronized void end() {
            ended = true;
        }
    }

    /**
     * Good news may be a second old, and so costs no call. Damage is checked, since another process may have repaired the
     * filter. An outage is not, because the filter looks for its end ten times a second.
     */
    @Override
    public @Nullable String damage() {
        FilterStatus status = filter().status();
        if (status.state() != State.READY && status.state() != State.UNREACHABLE) {
            status = filter().check();
        }
        return switch (status.state()) {
            case READY -> null;
            case UNREACHABLE -> throw new RedisUnavailableException(String.valueOf(status.problem()), null);
            default -> "the filter " + name + " cannot answer: " + status.problem();
        };
    }

    @Override
    public FilterStats measure() {
        return filter().stats();
    }

    @Override
    public synchronized void close() {
        closed = true;
        SharedFilter filter = opened;
        opened = null;
        lookups = null;
        if (filter != null) {
            filter.close();
        }
    }
}
