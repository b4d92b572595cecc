package dev.bloomery.redis.dedup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bloomery.internal.runtime.Ticker;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.LazyConnection;
import dev.bloomery.redis.internal.link.Script;
import dev.bloomery.redis.internal.link.Waits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Runs the scripts. Each method is one round trip: it cuts its keys into calls, and sends them all at once. */
final class Scripts {
    /** The reply for a key whose call failed. */
    static final int FAILED = -1;

    private static final Script KEYS = Script.trusting(Scripts.class, "shard.lua", "keys.lua");
    private static final Script SWEEP = Script.trusting(Scripts.class, "shard.lua", "sweep.lua");
    private static final Script LOCK = Script.of(Scripts.class, "lock.lua");

    /** Keeps a call to a few milliseconds of Redis's time. */
    private static final int CALL_KEYS = 128;

    private static final int CALL_SHARDS = 16;

    private final LazyConnection store;
    private final Shards shards;
    private final Ticker ticker;
    private final Runnable onOutage;
    private final AtomicLong tokens = new AtomicLong(new SecureRandom().nextLong());
    private volatile @Nullable String failure;
    private volatile long quietUntil;

    /**
     * One shard, as a sweep found it.
     *
     * @param watchedMillis for how long it has held every key, or less than zero if that is a whole window
     */
    record Shard(long watchedMillis, boolean overfilled, String mark) {
        boolean isCold() {
            return watchedMillis >= 0;
        }
    }

    /** {@code onOutage} runs when a call fails after one that did not. */
    Scripts(LazyConnection store, Shards shards, Ticker ticker, Runnable onOutage) {
        this.ticker = ticker;
        this.onOutage = onOutage;
        this.store = store;
        this.shards = shards;
    }

    /** Sixteen characters. */
    String newToken() {
        return HexFormat.of().toHexDigits(tokens.incrementAndGet());
    }

    /** Why the last call failed, or null. */
    @Nullable
    String failure() {
        return failure;
    }

    /** After a failure, messages go without Redis for as long as it took, so that a silent server does not stall all. */
    boolean isQuiet() {
        return failure != null && ticker.nanos() - quietUntil < 0;
    }

    /**
     * Runs an operation of {@code keys.lua} for the wanted ones of the hashes. The future never fails.
     *
     * @param claims the name of each one's claim, if the operation needs it
     * @return a reply for each hash; zero for those that are not wanted
     */
    CompletableFuture<int[]> each(
            String operation,
            String token,
            long[] hashes,
            IntPredicate wanted,
            IntPredicate put,
            @Nullable IntFunction<String> claims) {
        long[] order = new long[hashes.length];
        int count = 0;
        for (int i = 0; i < hashes.length; i++) {
            if (wanted.test(i)) {
                order[count++] = (long) Shards.of(hashes[i]) << 32 | i;
            }
        }
        Arrays.sort(order, 0, count);
        int[] replies = new int[hashes.length];
        List<CompletableFuture<?>> calls = new ArrayList<>();
        for (int from = 0, to; from < count; from = to) {
            to = endOfCall(order, from, count);
            int[] indexes = Arrays.stream(order, from, to)
                    .mapToInt(entry -> (int) entry)
                    .toArray();
            List<Object> keys = new ArrayList<>();
            byte[] entries = entries(hashes, indexes, put, keys);
            for (int at = 0; claims != null && at < indexes.length; at++) {
                keys.add(claims.apply(indexes[at]));
            }
            calls.add(eval(KEYS, keys, List.of(shards.settings(), token, operation, entries))
                    .handle((reply, failed) -> {
                        for (int at = 0; at < indexes.length; at++) {
                            replies[indexes[at]] = failed == null ? ((Long) reply.get(at)).intValue() : FAILED;
                        }
                        return replies;
                    }));
        }
        return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> replies);
    }

    private int endOfCall(long[] order, int from, int count) {
        int limit = Math.min(count, from + CALL_KEYS);
        int to = from + 1;
        while (to < limit && (order[to] >>> 32 == order[from] >>> 32 || !isCluster())) {
            to++;
        }
        return to;
    }

    /** Encodes the keys, and lists their shards. */
    private byte[] entries(long[] hashes, int[] indexes, IntPredicate put, List<Object> shardNames) {
        ByteBuffer entries =
                ByteBuffer.allocate(indexes.length * (2 + Shards.PROBE_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
        int last = -1;
        for (int index : indexes) {
            int shard = Shards.of(hashes[index]);
            if (shard != last) {
                shardNames.add(shards.name(shard));
                last = shard;
            }
            entries.put((byte) shardNames.size()).put((byte) (put.test(index) ? 1 : 0));
            Shards.probes(hashes[index], entries);
        }
        return entries.array();
    }

    /**
     * Visits every shard, and waits for the replies.
     *
     * @param warmed for each shard, the mark under which it was warmed, or an empty one
     */
    List<Shard> sweep(IntFunction<String> warmed) {
        int step = isCluster() ? 1 : CALL_SHARDS;
        List<CompletableFuture<List<Object>>> calls = new ArrayList<>();
        for (int from = 0; from < Shards.COUNT; from += step) {
            List<Object> keys = new ArrayList<>();
            List<Object> arguments = new ArrayList<>(List.of(shards.settings(), newToken()));
            for (int shard = from; shard < from + step; shard++) {
                keys.add(shards.name(shard));
                arguments.add(warmed.apply(shard));
            }
            calls.add(eval(SWEEP, keys, arguments));
        }
        return calls.stream()
                .flatMap(call -> Waits.join(call).stream())
                .map(reply -> (List<?>) reply)
                .map(reply -> new Shard(
                        (Long) reply.get(0), (Long) reply.get(1) > 0, new String((byte[]) reply.get(2), US_ASCII)))
                .toList();
    }

    /** Takes or keeps the warming lock, or gives it up with a time of zero. Returns false if another process has it. */
    boolean lock(String token, Duration time) {
        return (Long) Waits.join(eval(LOCK, List.of(shards.warmingLock()), List.of(token, time.toMillis())))
                        .get(0)
                > 0;
    }

    private boolean isCluster() {
        try {
            return store.link().isCluster();
        } catch (RedisUnavailableException notConnected) {
            return true;
        }
    }

    private CompletableFuture<List<Object>> eval(Script script, List<?> keys, List<?> arguments) {
        long sent = ticker.nanos();
        return store.eval(script, keys, arguments).whenComplete((result, failed) -> {
            if (failed != null) {
                quietUntil = 2 * ticker.nanos() - sent;
                boolean first = failure == null;
                failure = String.valueOf(Waits.cause(failed).getMessage());
                if (first) {
                    onOutage.run();
                }
            } else if (failure != null) {
                failure = null;
            }
        });
    }
}
