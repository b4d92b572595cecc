package dev.bloomery.redis.dedup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bloomery.internal.runtime.Ticker;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Futures;
import dev.bloomery.redis.internal.link.LazyConnection;
import dev.bloomery.redis.internal.link.Script;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Sends one deduplicator's scripts, and remembers whether the last one failed. */
final class Scripts {
    static final Script CLAIM = Script.onPrimary(Scripts.class, "shard.lua", "claim.lua");
    static final Script RENEW = Script.onPrimary(Scripts.class, "shard.lua", "renew.lua", "put.lua");
    static final Script WARM = Script.onPrimary(Scripts.class, "shard.lua", "warm.lua", "put.lua");

    /** It seldom gets past its first part, which needs neither the replication id nor the time. */
    static final Script RELEASE = Script.of(
            Scripts.class, "release.lua", "/dev/bloomery/redis/internal/link/primary.lua", "shard.lua", "put.lua");

    private static final Script SWEEP = Script.onPrimary(Scripts.class, "shard.lua", "sweep.lua");
    private static final Script LOCK = Script.of(Scripts.class, "lock.lua");

    /** Keeps a call to a few milliseconds of Redis's time. */
    private static final int CALL_KEYS = 128;

    private static final int CALL_SHARDS = 16;

    private final LazyConnection store;
    final Shards shards;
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

    /** Cuts the wanted ones of the hashes into calls, and returns the indexes of each call's hashes. */
    List<int[]> split(long[] hashes, IntPredicate wanted) {
        boolean byShard = isCluster();
        long[] order = new long[hashes.length];
        int count = 0;
        for (int i = 0; i < hashes.length; i++) {
            if (wanted.test(i)) {
                order[count++] = (byShard ? (long) Shards.of(hashes[i]) << 32 : 0) | i;
            }
        }
        Arrays.sort(order, 0, count);
        List<int[]> calls = new ArrayList<>();
        for (int from = 0, to; from < count; from = to) {
            to = from + 1;
            while (to < Math.min(count, from + CALL_KEYS) && order[to] >>> 32 == order[from] >>> 32) {
                to++;
            }
            int[] call = new int[to - from];
            for (int at = 0; at < call.length; at++) {
                call[at] = (int) order[from + at];
            }
            calls.add(call);
        }
        return calls;
    }

    /**
     * Sends one call.
     *
     * @param claims the name of each hash's claim, if the script needs it
     * @param more the arguments after the probes
     */
    CompletableFuture<List<Object>> send(
            Script script, String token, long[] hashes, int[] call, String @Nullable [] claims, List<Object> more) {
        List<Object> keys = new ArrayList<>(2 * call.length);
        ByteBuffer probes =
                ByteBuffer.allocate(call.length * Shards.PROBE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int index : call) {
            keys.add(shards.name(Shards.of(hashes[index])));
            Shards.probes(hashes[index], probes);
        }
        for (int at = 0; claims != null && at < call.length; at++) {
            keys.add(claims[call[at]]);
        }
        List<Object> arguments = new ArrayList<>(3 + more.size());
        Collections.addAll(arguments, shards.settings(), token, probes.array());
        arguments.addAll(more);
        return eval(script, keys, arguments);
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
                .flatMap(call -> Futures.join(call).stream())
                .map(reply -> (List<?>) reply)
                .map(reply -> new Shard(
                        (Long) reply.get(0), (Long) reply.get(1) > 0, new String((byte[]) reply.get(2), US_ASCII)))
                .toList();
    }

    /** Takes or keeps the warming lock, or gives it up with a time of zero. Returns false if another process has it. */
    boolean lock(String token, Duration time) {
        return (Long) Futures.join(eval(LOCK, List.of(shards.warmingLock()), List.of(token, time.toMillis())))
                        .get(0)
                > 0;
    }

    private boolean isCluster() {
        try {
            return store.link().needsOneSlot();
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
                failure = String.valueOf(Futures.cause(failed).getMessage());
                if (first) {
                    onOutage.run();
                }
            } else if (failure != null) {
                failure = null;
            }
        });
    }
}
