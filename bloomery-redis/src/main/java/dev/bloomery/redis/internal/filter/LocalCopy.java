package dev.bloomery.redis.internal.filter;

import dev.bloomery.KeyType;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.redis.Answer;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Waits;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The live generation in this process's memory, and the thread that keeps it up with the log. */
public final class LocalCopy<T> implements AutoCloseable {
    private static final long IDLE_NANOS = Duration.ofMillis(100).toNanos();
    private static final int RENEWALS_PER_LEASE = 4;

    /** The table holds every key whose put returns before {@code until}, by {@link System#nanoTime}. */
    public record Lease<T>(KeyHasher<T> hasher, BloomTable table, long until) {
        public boolean isValid() {
            return System.nanoTime() - until < 0;
        }
    }

    private final FilterRecord record;
    private final Chunks chunks;
    private final KeyType<T> keyType;
    private volatile @Nullable Lease<T> lease;
    private volatile boolean closed;

    // Only the follower's thread uses these.
    private @Nullable Content<T> content;
    private long position;
    private int loadedChunks;

    private record Content<T>(Generation generation, KeyHasher<T> hasher, BloomTable table) {}

    LocalCopy(FilterRecord record, Chunks chunks, KeyType<T> keyType) {
        this.record = record;
        this.chunks = chunks;
        this.keyType = keyType;
    }

    /** The lease, if it is valid. It is read before the bits, and published after them. */
    public @Nullable Lease<T> lease() {
        Lease<T> held = lease;
        return held != null && held.isValid() ? held : null;
    }

    /** The answer for one key, or null if Redis must be asked. Reading the clock is slow, and only a "no" needs it. */
    public @Nullable Answer lookup(T key) {
        Lease<T> held = lease;
        if (held == null) {
            return null;
        }
        if (held.table().mightContain(held.hasher().hash(key))) {
            return Answer.MAYBE;
        }
        return held.isValid() ? Answer.ABSENT : null;
    }

    void follow() {
        while (!closed) {
            long pause;
            try {
                pause = catchUp();
            } catch (RedisUnavailableException e) {
                // The lease is kept only until it runs out. Upkeep reports the failure.
                lease = lease();
                pause = IDLE_NANOS;
            }
            LockSupport.parkNanos(pause);
        }
        lease = null;
    }

    /** Applies the log, then loads a few chunks, so that a long load does not fall behind the log. Returns a pause. */
    private long catchUp() {
        View view = record.call("follow", position);
        if (!view.isReady() || view.leaseNanos() == 0) {
            lease = null;
            content = null;
            return IDLE_NANOS;
        }
        Generation live = view.requireLive();
        byte[] entries = view.entries();
        if (content == null || !content.generation().equals(live)) {
            lease = null;
            content = null; // Lets the former table go before the next is allocated.
            content = new Content<>(live, Internals.hasher(keyType, live.seed()), live.emptyTable());
            entries = null;
        }
        BloomTable table = content.table();
        if (entries == null) {
            loadedChunks = 0;
        } else {
            long[] hashes = new long[entries.length / Long.BYTES];
            Chunks.asWords(entries).get(hashes);
            table.putEach(hashes, hashes.length);
        }
        position = view.sequence();

        int end = Math.min(live.chunks(), loadedChunks + Chunks.WINDOW);
        if (!chunks.load(live, loadedChunks, end, table)) {
            Waits.join(record.reportLost(live));
            return 0;
        }
        loadedChunks = end;
        if (end < live.chunks()) {
            return 0;
        }
        lease = new Lease<>(content.hasher(), table, view.askedAt() + FilterRecord.usable(view.leaseNanos()));
        return view.askedAt() + view.leaseNanos() / RENEWALS_PER_LEASE - System.nanoTime();
    }

    @Override
    public void close() {
        closed = true;
        lease = null;
    }
}
