package dev.bloomery.redis.dedup;

import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.DedupStats.State;
import dev.bloomery.dedup.spi.Hold;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import dev.bloomery.redis.dedup.Scripts.Shard;
import dev.bloomery.redis.internal.link.Futures;
import dev.bloomery.redis.internal.link.LazyConnection;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One process's side of a shared filter and its claims. */
final class RedisMemory implements Memory {
    private static final String NO_MARK = "";
    private static final Duration SWEEP_PAUSE = Duration.ofSeconds(10);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(500);
    private static final Duration SHORTEST_SWEEP_PAUSE = Duration.ofMillis(250);

    /** Under steady eviction, warming takes at most a fifth of the source's time. */
    private static final int REST_PER_WARMING = 4;

    private final Terms terms;
    private final Shards shards;
    private final ClaimPlans plans;
    private final Scripts scripts;
    private final Ticker ticker;
    private final Set<RedisHold> held = ConcurrentHashMap.newKeySet();
    private final RecurringTask renewal;
    private final RecurringTask sweep;
    private volatile Status status = new Status(State.COLD, "the filter has not been read yet");
    private long restUntil;

    RedisMemory(LazyConnection connection, Terms terms, Ticker ticker, TaskQueue renewals, TaskQueue sweeps) {
        this.terms = terms;
        this.ticker = ticker;
        this.shards = new Shards(terms);
        this.plans = new ClaimPlans(shards, terms.putFirst());
        this.restUntil = ticker.nanos();
        String title = "Deduplicator \"" + terms.name() + "\": the ";
        Duration pause =
                Collections.min(List.of(SWEEP_PAUSE, terms.window().dividedBy(4).plus(SHORTEST_SWEEP_PAUSE)));
        this.sweep = sweeps.task(title + "sweep of Redis", PAUSE_AFTER_FAILURE, () -> {
            sweep(shard -> NO_MARK);
            return pause;
        });
        this.scripts = new Scripts(connection, shards, ticker, sweep::wake);
        this.renewal = renewals.repeat(
                title + "renewal of claims", terms.claimTime().dividedBy(8), () -> held.forEach(RedisHold::renewIfDue));
        sweep.wake();
    }

    @Override
    public Hold claim(DedupKey[] keys, long[] hashes) {
        String[] claims = new String[keys.length];
        Arrays.setAll(claims, i -> shards.claim(keys[i], hashes[i]));
        RedisHold hold = new RedisHold(scripts, plans, terms, ticker, hashes, claims, held::remove);
        held.add(hold);
        if (status.state() == State.WARM && hold.metColdShard()) {
            status = new Status(State.COLD, "part of the filter was lost");
        }
        return hold;
    }

    @Override
    public @Nullable Warming tend(@Nullable Duration settle) {
        if (settle == null || status().state() != State.COLD || ticker.nanos() - restUntil < 0) {
            return null;
        }
        List<Shard> found = sweep(shard -> NO_MARK);
        String token = scripts.newToken();
        return isDue(found, settle.toMillis()) && scripts.lock(token, terms.claimTime())
                ? new RedisWarming(found, settle.toMillis(), token)
                : null;
    }

    /** One reading of the source should serve all cold shards, but one that keeps being lost must not put it off. */
    private static boolean isDue(List<Shard> found, long settle) {
        var watched = found.stream()
                .filter(Shard::isCold)
                .mapToLong(Shard::watchedMillis)
                .summaryStatistics();
        return watched.getCount() > 0 && (watched.getMin() >= settle || watched.getMax() >= 2 * settle);
    }

    /** One at a time, so that an older state never replaces a newer one. */
    private synchronized List<Shard> sweep(IntFunction<String> warmed) {
        List<Shard> found = scripts.sweep(warmed);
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
        String failure = scripts.failure();
        return failure == null ? status : new Status(State.UNREACHABLE, failure);
    }

    @Override
    public void close() {
        renewal.close();
        sweep.close();
    }

    /** Warms the shards that were cold and settled when it began. The lock only spares other processes the work. */
    private final class RedisWarming implements Warming {
        private final String[] marks = new String[Shards.COUNT];
        private final String token;
        private final long began = ticker.nanos();

        RedisWarming(List<Shard> found, long settle, String token) {
            Arrays.setAll(
                    marks,
                    i -> found.get(i).watchedMillis() >= settle ? found.get(i).mark() : NO_MARK);
            this.token = token;
        }

        @Override
        public void put(long[] hashes, int count) {
            scripts.lock(token, terms.claimTime());
            scripts.split(hashes, i -> i < count && !marks[Shards.of(hashes[i])].isEmpty()).stream()
                    .map(call -> scripts.send(Scripts.WARM, token, hashes, call, null, List.of()))
                    .toList()
                    .forEach(Futures::join);
        }

        @Override
        public void finish() {
            sweep(shard -> marks[shard]);
        }

        @Override
        public void close() {
            long now = ticker.nanos();
            restUntil = now + REST_PER_WARMING * (now - began);
            scripts.lock(token, Duration.ZERO);
        }
    }
}
