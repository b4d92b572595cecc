package dev.bloomery.redis.dedup;

import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.DedupStats.State;
import dev.bloomery.dedup.spi.Hold;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.dedup.Calls.Shard;
import dev.bloomery.redis.internal.link.LazyConnection;
import dev.bloomery.redis.internal.link.Waits;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One process's side of a shared filter and its claims. Only one thread tends it. */
final class RedisMemory implements Memory {
    private static final String NO_MARK = "";
    private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long EAGER_SWEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Under steady eviction, warming takes at most a fifth of the source's time. */
    private static final int REST_PER_WARMING = 4;

    private final Terms terms;
    private final Shards shards;
    private final Calls calls;
    private final Set<RedisHold> holds = ConcurrentHashMap.newKeySet();
    private final Thread renewer;
    private volatile Status status = new Status(State.COLD, "the filter has not been read yet");
    private volatile boolean closed;
    private long sweptAt = System.nanoTime() - SWEEP_NANOS;
    private long restUntil = System.nanoTime();

    RedisMemory(LazyConnection store, Terms terms) {
        this.terms = terms;
        this.shards = new Shards(terms);
        this.calls = new Calls(store, shards);
        this.renewer = Waits.startDaemon("bloomery-claims-" + terms.name(), this::renew);
    }

    private void renew() {
        while (!closed) {
            holds.forEach(RedisHold::renewIfDue);
            LockSupport.parkNanos(terms.claimTime().toNanos() / 8);
        }
    }

    @Override
    public Hold claim(DedupKey[] keys, long[] hashes) {
        String[] claims = new String[keys.length];
        Arrays.setAll(claims, i -> shards.claim(keys[i], hashes[i]));
        RedisHold hold = new RedisHold(calls, terms, hashes, claims, holds::remove);
        holds.add(hold);
        if (status.state() == State.WARM && hold.metColdShard()) {
            status = new Status(State.COLD, "part of the filter was lost");
        }
        return hold;
    }

    @Override
    public @Nullable Warming tend(@Nullable Duration settle) {
        boolean eager = calls.failure() != null || (settle != null && status.state() == State.COLD);
        long pause =
                eager ? EAGER_SWEEP_NANOS : Math.min(SWEEP_NANOS, terms.window().toNanos() / 4);
        if (System.nanoTime() - sweptAt < pause) {
            return null;
        }
        sweptAt = System.nanoTime();
        List<Shard> found = note(calls.sweep(shard -> NO_MARK));
        if (settle == null || System.nanoTime() - restUntil < 0 || !isDue(found, settle.toMillis())) {
            return null;
        }
        String token = calls.newToken();
        return calls.turn(token, terms.claimTime()) ? new Fill(found, settle.toMillis(), token) : null;
    }

    /** One reading of the source should serve all cold shards, but one that keeps being lost must not put it off. */
    private static boolean isDue(List<Shard> found, long settle) {
        var watched = found.stream()
                .filter(Shard::isCold)
                .mapToLong(Shard::watchedMillis)
                .summaryStatistics();
        return watched.getCount() > 0 && (watched.getMin() >= settle || watched.getMax() >= 2 * settle);
    }

    private List<Shard> note(List<Shard> found) {
        long cold = found.stream().filter(Shard::isCold).count();
        long overfilled = found.stream().filter(Shard::overfilled).count();
        String of = " of " + Shards.COUNT + " shards ";
        status = overfilled > 0 && (cold == 0 || !terms.putFirst())
                ? new Status(State.SATURATED, overfilled + of + "are overfilled; raise expectedKeys")
                : cold > 0
                        ? new Status(State.COLD, cold + of + "have not watched a whole window yet")
                        : new Status(State.WARM, null);
        return found;
    }

    @Override
    public Status status() {
        String failure = calls.failure();
        return failure == null ? status : new Status(State.UNREACHABLE, failure);
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(renewer);
    }

    /** Warms the shards that were cold and settled when it began. The turn only spares other processes the work. */
    private final class Fill implements Warming {
        private final String[] marks = new String[Shards.COUNT];
        private final String token;
        private final long began = System.nanoTime();

        Fill(List<Shard> found, long settle, String token) {
            Arrays.setAll(
                    marks,
                    i -> found.get(i).watchedMillis() >= settle ? found.get(i).mark() : NO_MARK);
            this.token = token;
        }

        @Override
        public void put(long[] hashes, int count) {
            calls.turn(token, terms.claimTime());
            int[] replies = calls.each(
                            "put",
                            token,
                            hashes,
                            i -> i < count && !marks[Shards.of(hashes[i])].isEmpty(),
                            i -> true,
                            null)
                    .join();
            if (Arrays.stream(replies).anyMatch(reply -> reply == Calls.FAILED)) {
                throw new RedisUnavailableException("Redis did not take the keys: " + calls.failure(), null);
            }
        }

        @Override
        public void finish() {
            note(calls.sweep(shard -> marks[shard]));
        }

        @Override
        public void close() {
            long now = System.nanoTime();
            restUntil = now + REST_PER_WARMING * (now - began);
            calls.turn(token, Duration.ZERO);
        }
    }
}
