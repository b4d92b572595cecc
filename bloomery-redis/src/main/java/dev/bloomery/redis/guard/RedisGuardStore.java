package dev.bloomery.redis.guard;

import dev.bloomery.KeyType;
import dev.bloomery.guard.spi.Board;
import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.guard.spi.GuardRecord;
import dev.bloomery.guard.spi.RelayStore;
import dev.bloomery.guard.spi.SharedStore;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.filter.Poller;
import dev.bloomery.redis.internal.link.Futures;
import dev.bloomery.redis.internal.link.LazyConnection;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Redis as the place where a service's processes share their guards. One serves any number of guards and caches; close
 * it after them.
 *
 * <pre>{@code
 * RedisGuardStore redis = RedisGuardStore.connect("redis://localhost:6379");
 * GuardedTable users = GuardedTable.builder(dataSource::getConnection, "users")
 *         .columns("id", "email").shared(redis).name("shop.users").build();
 * }</pre>
 *
 * <p>Each process keeps a copy of the filters and rejects keys without a call to Redis. Unless the guard follows a change
 * log, each wrapped transaction waits for one <i>lease</i> before its commit. With a lease of zero there are no copies and no wait, and every
 * lookup asks Redis. All processes must use the same lease.
 */
public final class RedisGuardStore implements SharedStore, AutoCloseable {
    /** The lease of {@link #connect(String)}. */
    public static final Duration DEFAULT_LEASE = Duration.ofMillis(50);

    private static final long SHORTEST_LEASE_MILLIS = 5;
    private static final long LONGEST_LEASE_MILLIS = 5000;

    private final LazyConnection server;
    private final Duration lease;

    /** For each guard, the names of the filters that it opened. */
    private final Map<String, Set<String>> filters = new ConcurrentHashMap<>();

    private @Nullable Poller poller;

    private RedisGuardStore(Supplier<LazyConnection> connect, Duration lease) {
        long millis = lease.toMillis();
        if (!lease.isZero() && (millis < SHORTEST_LEASE_MILLIS || millis > LONGEST_LEASE_MILLIS)) {
            throw new IllegalArgumentException("lease is " + lease + "; it must be zero, or from 5 ms to 5 s");
        }
        this.lease = Duration.ofMillis(millis);
        this.server = connect.get();
    }

    /**
     * Connects as {@link RedisStore#connect(String)} does. If Redis cannot be reached, this does not throw: guards
     * report {@code UNREACHABLE} and pass lookups through until it can.
     */
    public static RedisGuardStore connect(String uri) {
        return connect(() -> RedisStore.connect(uri), DEFAULT_LEASE);
    }

    /** As {@link #connect(String)}, with any way to connect, which is tried until it succeeds. */
    public static RedisGuardStore connect(Supplier<RedisStore> connect, Duration lease) {
        return new RedisGuardStore(() -> LazyConnection.to(connect), lease);
    }

    /** Uses a connection that the application goes on owning. */
    public static RedisGuardStore using(RedisStore store, Duration lease) {
        return new RedisGuardStore(() -> LazyConnection.using(store), lease);
    }

    @Override
    public String settings() {
        return "lease " + lease;
    }

    @Override
    public GuardFilter filter(String guard, String column, KeyType<Object> keyType, Duration takeover) {
        String name = new GuardKeys(guard).filter(column, keyType, lease);
        filters.computeIfAbsent(guard, first -> ConcurrentHashMap.newKeySet()).add(name);
        return new RedisGuardFilter(this::poller, name, keyType, lease, takeover);
    }

    private synchronized Poller poller() {
        if (poller == null) {
            poller = new Poller(server.link());
        }
        return poller;
    }

    @Override
    public void deleteOtherFilters(String guard, List<GuardFilter> inUse) {
        Set<String> unused = new HashSet<>(new GuardDirectory(server)
                .filters()
                .getOrDefault(guard, Map.of())
                .keySet());
        inUse.forEach(filter -> {
            if (filter instanceof RedisGuardFilter shared) {
                unused.remove(shared.name);
            }
        });
        unused.forEach(server.store()::delete);
    }

    @Override
    public Board board(String guard) {
        return new RedisBoard(guard, new RedisRecord(server, new GuardKeys(guard).record()));
    }

    @Override
    public GuardRecord record(String guard) {
        return new RedisRecord(server, new GuardKeys(guard).record());
    }

    @Override
    public List<CompletableFuture<GuardRecord.Content>> exchange(List<GuardRecord.Report> reports) {
        return RedisRecord.exchange(server, reports);
    }

    @Override
    public RelayStore relay() {
        return new RedisRelay(server);
    }

    @Override
    public Shelf absences(String guard, Duration maxWriteTime) {
        return new RedisCache(server, new GuardKeys(guard), RedisCache.Kind.ABSENCES, maxWriteTime);
    }

    @Override
    public Shelf values(String guard) {
        return new RedisCache(server, new GuardKeys(guard), RedisCache.Kind.VALUES, Duration.ZERO);
    }

    /**
     * The guards that have a record or filters in Redis, in order of name. It scans all keys of the database, so do not call
     * it for each request.
     *
     * @throws RedisUnavailableException if Redis fails
     */
    public List<SharedGuardStatus> guards() {
        return new GuardDirectory(server).list();
    }

    /**
     * One of {@link #guards}, or nothing if Redis has no record of it. It scans all keys only if there is one.
     *
     * @throws RedisUnavailableException if Redis fails
     */
    public Optional<SharedGuardStatus> status(String guard) {
        return new GuardDirectory(server).status(guard);
    }

    /**
     * Asks the processes of a guard to rebuild it, and returns at once. One of them begins within two check intervals.
     *
     * @throws RedisUnavailableException if Redis fails, or has no record of the guard
     */
    public void requestRebuild(String guard) {
        record(guard).post(GuardRecord.REBUILD_REQUEST, UUID.randomUUID().toString());
    }

    /**
     * Deletes what a guard keeps in Redis. Call it after every process has closed that guard. Cached answers, and a small key
     * for each filter, are left to expire. If the guard was not built on this store, this scans all keys for its filters.
     *
     * @throws RedisUnavailableException if Redis fails; the call can be repeated
     */
    public void erase(String guard) {
        Set<String> opened = filters.get(guard);
        if (opened == null) {
            deleteOtherFilters(guard, List.of());
        } else {
            opened.forEach(server.store()::delete);
        }
        new GuardKeys(guard).permanent().map(server.link()::unlink).toList().forEach(Futures::join);
        filters.remove(guard);
    }

    /** Closes the connection, unless it is the application's. */
    @Override
    public void close() {
        server.close();
    }
}
