package dev.bloomery.guard.spi;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A cache that a slow reader cannot fill with what a writer has just changed: a miss gives a token, a fill needs one,
 * and clearing a slot voids its tokens. Every call ends in bounded time, and fails if the store cannot be reached.
 */
public interface Shelf {
    /**
     * The result of a read. A miss has no token while its slot is blocked. Two tokens are equal only if the slot was
     * not cleared between the two reads, provided that those were less than {@link #TOKEN_LIFE} apart.
     */
    record Entry(@Nullable Object value, @Nullable Object token) {
        public static final Entry NOTHING = new Entry(null, null);
    }

    /** A value that was loaded after its token was given. */
    record Filling(CacheKey key, Object token, Object value, Duration lifetime) {}

    /** A cache may refuse an older token. */
    Duration TOKEN_LIFE = Duration.ofSeconds(30);

    /** Returns an entry for each key, in order. */
    List<Entry> read(List<CacheKey> keys);

    /** Stores each value whose token is still good. */
    void fill(List<Filling> fills);

    /** Empties the slots, voids their tokens, and blocks them for the given time, which may be zero. */
    CompletableFuture<?> clear(Collection<Long> slots, Duration block);

    /**
     * Voids every absence and token, and keeps the blocks. It also sets up whatever would otherwise delay the first
     * tokens.
     */
    void voidAbsences();
}
