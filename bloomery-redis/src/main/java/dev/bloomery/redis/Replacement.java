package dev.bloomery.redis;

import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.redis.internal.filter.PendingGeneration;
import java.lang.invoke.VarHandle;

/**
 * A new generation of a shared filter, being filled while the old one serves. It receives every put that begins, in any
 * process, after {@link RedisFilter#replace} has returned. <b>All earlier keys must come from its owner.</b>
 *
 * <pre>{@code
 * try (Replacement<String> next = filter.replace(20_000_000, 0.01).orElseThrow()) {
 *     users.forEachName(next::put);
 *     next.goLive();
 * }
 * }</pre>
 *
 * <p>The owner's keys are collected on its heap, in a filter of the new size, and sent when it goes live. Several
 * threads may put at once; a put that has not ended when {@link #goLive} begins throws {@link IllegalStateException}.
 *
 * @param <T> the type of the keys
 */
public final class Replacement<T> implements AutoCloseable {
    private final PendingGeneration pending;
    private final BloomTable table;
    private final BloomFilter<T> keys;
    private volatile boolean ended;

    Replacement(PendingGeneration pending, KeyType<T> keyType, BloomTable table) {
        this.pending = pending;
        this.table = table;
        this.keys = Internals.bloomFilter(keyType, pending.generation().seed(), table);
    }

    /** Adds a key, without a call to Redis. */
    public void put(T key) {
        requireOpen();
        keys.put(key);
        requireInTime();
    }

    /** Adds each key, without a call to Redis. */
    public void putEach(Iterable<? extends T> each) {
        requireOpen();
        keys.putEach(each);
        requireInTime();
    }

    /**
     * Sends the keys, and switches all processes to this generation in one step. This ends any damage.
     *
     * @throws RedisUnavailableException if Redis failed or lost a part of the replacement, or this process was silent
     *     for so long that its lock expired; the filter is then either the former one or the whole new one
     */
    public void goLive() {
        requireOpen();
        ended = true;
        try (pending) {
            pending.merge(table);
            pending.goLive(true);
        }
    }

    /** Either {@link #goLive} sees the bits that this thread has just set, or this thread sees that it has begun. */
    private void requireInTime() {
        VarHandle.fullFence();
        requireOpen();
    }

    private void requireOpen() {
        if (ended) {
            throw new IllegalStateException("this replacement has ended; put further keys into the filter itself");
        }
    }

    /** Throws the replacement away, unless it has gone live. */
    @Override
    public void close() {
        ended = true;
        pending.close();
    }
}
