package dev.bloomery.redis.guard;

import dev.bloomery.guard.spi.CacheKey;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.redis.internal.link.Futures;
import dev.bloomery.redis.internal.link.LazyConnection;
import dev.bloomery.redis.internal.link.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A cache in Redis, kept by {@code cache.lua}.
 *
 * <p>A token is the birth of a slot's bucket and the slot's last clearing, so a miss stores nothing and a flood of
 * unknown keys takes no memory. Blocks are kept in the bucket and not with the slot, because a slot that Redis evicted
 * looks like one that was never blocked, whereas a lost bucket shows.
 *
 * @param leastAge how old a bucket must be to deal in absences
 */
record RedisCache(LazyConnection server, GuardKeys keys, Kind kind, Duration leastAge) implements Shelf {
    private static final Script SCRIPT =
            Script.of(RedisCache.class, "hit.lua", "/dev/bloomery/redis/internal/link/primary.lua", "cache.lua");

    /** Calls in flight at once, and slots in one call: few enough for Redis to answer well within its time-out. */
    private static final int AT_ONCE = 500;

    enum Kind {
        ABSENCES("absences", "readAbsence", "fillAbsence"),
        VALUES("values", "readValue", "fillValue");

        final String cache;
        private final String read;
        private final String fill;

        Kind(String cache, String read, String fill) {
            this.cache = cache;
            this.read = read;
            this.fill = fill;
        }
    }

    /** Two tokens for one state of a slot are equal, whenever each was given. */
    private record Token(String state, String givenAt) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Token token && state.equals(token.state);
        }

        @Override
        public int hashCode() {
            return state.hashCode();
        }
    }

    @Override
    public List<Entry> read(List<CacheKey> asked) {
        List<Entry> entries = new ArrayList<>(asked.size());
        for (List<Object> reply : each(asked, key -> onSlot(key, kind.read, leastAge.toMillis()))) {
            Token token = reply.size() == 1 ? null : new Token(Script.text(reply.get(1)), Script.text(reply.get(2)));
            entries.add(new Entry(reply.get(0), token));
        }
        return entries;
    }

    @Override
    public void fill(List<Filling> fills) {
        each(fills, fill -> {
            Token token = (Token) fill.token();
            long lifetime = Math.max(1, fill.lifetime().toMillis());
            return onSlot(fill.key(), kind.fill, token.state, token.givenAt, lifetime, fill.value());
        });
    }

    private CompletableFuture<List<Object>> onSlot(CacheKey key, String operation, Object... more) {
        List<Object> arguments =
                new ArrayList<>(List.of(operation, TOKEN_LIFE.toMillis(), GuardKeys.digest(key.question())));
        arguments.addAll(List.of(more));
        String bucket = keys.bucket(kind.cache, GuardKeys.bucketOf(key.slot()));
        return server.eval(SCRIPT, List.of(bucket, keys.slot(kind.cache, key.slot())), arguments);
    }

    private static <T> List<List<Object>> each(List<T> items, Function<T, CompletableFuture<List<Object>>> call) {
        List<List<Object>> replies = new ArrayList<>(items.size());
        for (int from = 0; from < items.size(); from += AT_ONCE) {
            List<CompletableFuture<List<Object>>> calls = new ArrayList<>();
            items.subList(from, Math.min(items.size(), from + AT_ONCE)).forEach(item -> calls.add(call.apply(item)));
            calls.forEach(reply -> replies.add(Futures.join(reply)));
        }
        return replies;
    }

    @Override
    public CompletableFuture<?> clear(Collection<Long> slots, Duration block) {
        List<Long> sorted = slots.stream()
                .distinct()
                .sorted(Comparator.comparingInt(GuardKeys::bucketOf))
                .toList();
        CompletableFuture<?> done = CompletableFuture.completedFuture(true);
        for (int from = 0; from < sorted.size(); from += AT_ONCE) {
            List<Long> some = sorted.subList(from, Math.min(sorted.size(), from + AT_ONCE));
            done = done.thenCompose(before -> clearAtOnce(some, block));
        }
        return done;
    }

    private CompletableFuture<Void> clearAtOnce(List<Long> slots, Duration block) {
        Map<Integer, List<String>> byBucket = new HashMap<>();
        for (long slot : slots) {
            byBucket.computeIfAbsent(
                            GuardKeys.bucketOf(slot),
                            bucket -> new ArrayList<>(List.of(keys.bucket(kind.cache, bucket))))
                    .add(keys.slot(kind.cache, slot));
        }
        List<Object> arguments = List.of("clear", TOKEN_LIFE.toMillis(), block.toMillis());
        return CompletableFuture.allOf(byBucket.values().stream()
                .map(names -> server.eval(SCRIPT, names, arguments))
                .toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void voidAbsences() {
        each(
                IntStream.range(0, GuardKeys.BUCKETS).boxed().toList(),
                bucket -> server.eval(
                        SCRIPT, List.of(keys.bucket(kind.cache, bucket)), List.of("rename", TOKEN_LIFE.toMillis())));
    }
}
