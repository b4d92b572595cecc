package dev.bloomery.redis.dedup;

import dev.bloomery.dedup.spi.DedupStore;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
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
    private final LazyConnection connection;

    private RedisDedupStore(LazyConnection connection) {
        this.connection = connection;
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
        return new RedisDedupStore(LazyConnection.to(connect));
    }

    /** Uses a connection that the application goes on owning. */
    public static RedisDedupStore using(RedisStore store) {
        return new RedisDedupStore(LazyConnection.using(store));
    }

    @Override
    public Memory open(Terms terms) {
        return new RedisMemory(connection, terms);
    }

    /** Closes the connection, unless it is the application's. */
    @Override
    public void close() {
        connection.close();
    }
}
