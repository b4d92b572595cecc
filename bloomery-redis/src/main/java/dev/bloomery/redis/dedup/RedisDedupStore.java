package dev.bloomery.redis.dedup;

import dev.bloomery.dedup.spi.DedupStore;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.internal.link.LazyConnection;
import java.util.function.Supplier;

/**
 * Redis as the place where a consumer group's processes share their filter and claims. One serves any number of
 * deduplicators; close it after them.
 *
 * <pre>{@code
 * RedisDedupStore redis = RedisDedupStore.connect("redis://localhost:6379");
 * Deduplicator dedup = Deduplicator.builder()
 *         .name("shipping").window(Duration.ofHours(24)).expectedKeys(10_000_000)
 *         .confirmWith(orders::exists).shared(redis)
 *         .build();
 * }</pre>
 */
public final class RedisDedupStore implements DedupStore, AutoCloseable {
    private static final System.Logger LOG = System.getLogger("dev.bloomery.dedup");

    private final LazyConnection connection;
    private final Ticker ticker;
    /** Renewals never wait for Redis, and nothing else runs on this queue. */
    private final TaskQueue renewals = new TaskQueue("dedup-renewal", 1, LOG);

    private final TaskQueue sweeps = new TaskQueue("dedup-sweep", 2, LOG);

    RedisDedupStore(LazyConnection connection, Ticker ticker) {
        this.connection = connection;
        this.ticker = ticker;
    }

    /**
     * Connects as {@link RedisStore#connect(String)} does. If Redis cannot be reached, this does not throw: deduplicators
     * report {@code UNREACHABLE} until it can.
     */
    public static RedisDedupStore connect(String uri) {
        return connect(() -> RedisStore.connect(uri));
    }

    /** As {@link #connect(String)}, with any way to connect, which is tried until it succeeds. */
    public static RedisDedupStore connect(Supplier<RedisStore> connect) {
        return new RedisDedupStore(LazyConnection.to(connect), Ticker.SYSTEM);
    }

    /** Uses a connection that the application goes on owning. */
    public static RedisDedupStore using(RedisStore store) {
        return new RedisDedupStore(LazyConnection.using(store), Ticker.SYSTEM);
    }

    @Override
    public Memory open(Terms terms) {
        return new RedisMemory(connection, terms, ticker, renewals, sweeps);
    }

    /** Closes the connection, unless it is the application's. */
    @Override
    public void close() {
        connection.close();
    }
}
