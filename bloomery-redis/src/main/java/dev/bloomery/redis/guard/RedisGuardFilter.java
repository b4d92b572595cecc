package dev.bloomery.redis.guard;

import dev.bloomery.FilterStats;
import dev.bloomery.KeyType;
import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.guard.spi.Verdict;
import dev.bloomery.redis.Answer;
import dev.bloomery.redis.FilterStatus;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisFilterBuilder;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.Replacement;
import dev.bloomery.redis.internal.link.LazyConnection;
import dev.bloomery.redis.internal.link.Waits;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A {@link RedisFilter} as a guard's filter. It is opened when Redis first answers, and never by a lookup. */
final class RedisGuardFilter implements GuardFilter {
    private static final Duration SHORTEST_TAKEOVER = Duration.ofMillis(100);
    private static final Duration LONGEST_TAKEOVER = Duration.ofDays(1);
    private static final int TRIES_A_TAKEOVER = 10;

    private final LazyConnection server;
    private final String name;
    private final KeyType<Object> keyType;
    private final Duration lease;
    private final Duration takeover;

    private volatile @Nullable RedisFilter<Object> opened;
    private boolean closed;

    RedisGuardFilter(LazyConnection server, String name, KeyType<Object> keyType, Duration lease, Duration takeover) {
        this.server = server;
        this.name = name;
        this.keyType = keyType;
        this.lease = lease;
        this.takeover =
                Collections.min(List.of(Collections.max(List.of(takeover, SHORTEST_TAKEOVER)), LONGEST_TAKEOVER));
    }

    private RedisFilter<Object> filter() {
        RedisFilter<Object> filter = opened;
        return filter != null ? filter : open();
    }

    private synchronized RedisFilter<Object> open() {
        if (closed) {
            throw new IllegalStateException("the guard is closed");
        }
        RedisFilter<Object> filter = opened;
        if (filter == null) {
            RedisFilterBuilder<Object> builder =
                    server.store().filter(name, keyType).takeoverAfter(takeover);
            filter = (lease.isZero() ? builder : builder.lease(lease).localCopy()).openUnfilled();
            opened = filter;
        }
        return filter;
    }

    @Override
    public Verdict probe(Object key) {
        RedisFilter<Object> filter = opened;
        try {
            return filter == null ? Verdict.UNKNOWN : verdict(filter.lookup(key));
        } catch (IllegalStateException closedMeanwhile) {
            return Verdict.UNKNOWN;
        }
    }

    @Override
    public List<Verdict> probeEach(List<Object> keys) {
        RedisFilter<Object> filter = opened;
        List<Verdict> unknown = Collections.nCopies(keys.size(), Verdict.UNKNOWN);
        try {
            return filter == null
                    ? unknown
                    : filter.lookupEach(keys).stream()
                            .map(RedisGuardFilter::verdict)
                            .toList();
        } catch (IllegalStateException closedMeanwhile) {
            return unknown;
        }
    }

    private static Verdict verdict(Answer answer) {
        return answer == Answer.ABSENT ? Verdict.NO : answer == Answer.MAYBE ? Verdict.MAYBE : Verdict.UNKNOWN;
    }

    @Override
    public Runnable putEach(List<Object> keys) {
        return filter().putDeferred(keys)::await;
    }

    /** The caller is the guard's rebuilder, so a replacement that is in the way was left by one that died or gave up. */
    @Override
    public Successor begin(long expectedKeys, double fpp, long seed) {
        for (int tries = 0; tries < 2 * TRIES_A_TAKEOVER; tries++) {
            Optional<Replacement<Object>> replacement = filter().replace(expectedKeys, fpp, seed);
            if (replacement.isPresent()) {
                return new Filling(replacement.get());
            }
            Waits.until(System.nanoTime() + takeover.toNanos() / TRIES_A_TAKEOVER);
        }
        throw new RedisUnavailableException("another process is still replacing the filter " + name, null);
    }

    private record Filling(Replacement<Object> replacement) implements Successor {
        @Override
        public void putEach(List<Object> keys) {
            replacement.putEach(keys);
        }

        @Override
        public void goLive() {
            replacement.goLive();
        }

        @Override
        public void close() {
            replacement.close();
        }
    }

    /** Good news may be a second old. Bad news is checked, since another process may have repaired the filter. */
    @Override
    public @Nullable String damage() {
        FilterStatus status = filter().status();
        if (status.state() != FilterStatus.State.READY) {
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
        RedisFilter<Object> filter = opened;
        opened = null;
        if (filter != null) {
            filter.close();
        }
    }
}
