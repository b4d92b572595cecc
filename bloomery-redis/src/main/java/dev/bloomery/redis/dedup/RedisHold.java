package dev.bloomery.redis.dedup;

import dev.bloomery.dedup.spi.Hold;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.dedup.spi.Verdict;
import dev.bloomery.internal.runtime.Ticker;
import dev.bloomery.redis.internal.link.Script;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The claims of one call, under one token. Waits for Redis are not interrupted: they end with its timeout, and an
 * interrupted worker must still record its work and free its keys.
 */
final class RedisHold implements Hold {
    private static final int FAILED = -1;
    private static final int NEW = 0;
    private static final int MAYBE = 1;
    private static final int COLD = 2;
    private static final int BUSY = 3;
    private static final int SATURATED = 4;
    private static final byte NO_PUT = -1;

    private final Scripts scripts;
    private final ClaimPlans plans;
    private final Terms terms;
    private final Ticker ticker;
    private final long[] hashes;
    private final String[] claims;
    private final String token;
    private final int[] replies;
    private final @Nullable PreparedPut[] prepared;
    private final Consumer<RedisHold> onRelease;
    private final long sentAt;

    /** Redis's time when it took the claims, which is not before {@link #sentAt}. */
    private long claimedAtMillis;

    private final boolean[] lost;
    private long renewedAt;
    private boolean released;

    /** Takes the claims. */
    RedisHold(
            Scripts scripts,
            ClaimPlans plans,
            Terms terms,
            Ticker ticker,
            long[] hashes,
            String[] claims,
            Consumer<RedisHold> onRelease) {
        this.scripts = scripts;
        this.plans = plans;
        this.terms = terms;
        this.ticker = ticker;
        this.hashes = hashes;
        this.claims = claims;
        this.onRelease = onRelease;
        this.token = scripts.newToken();
        this.lost = new boolean[hashes.length];
        this.replies = new int[hashes.length];
        this.prepared = new PreparedPut[hashes.length];
        this.sentAt = ticker.nanos();
        this.renewedAt = sentAt;
        Arrays.fill(replies, FAILED);
        if (!scripts.isQuiet()) {
            long claimMillis = terms.claimTime().toMillis();
            await(
                    send(Scripts.CLAIM, index -> true, call -> List.of(plans.of(hashes, call), claimMillis)),
                    this::noteClaims);
        }
    }

    /** The indexes of the keys that went in one call, and its reply. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Call(int[] indexes, CompletableFuture<List<Object>> reply) {}

    private List<Call> send(Script script, IntPredicate wanted, Function<int[], List<Object>> arguments) {
        List<Call> calls = new ArrayList<>();
        for (int[] call : scripts.split(hashes, wanted)) {
            calls.add(new Call(call, scripts.send(script, token, hashes, call, claims, arguments.apply(call))));
        }
        return calls;
    }

    /** Passes over the calls that fail. */
    private static void await(List<Call> calls, BiConsumer<int[], List<Object>> reader) {
        for (Call call : calls) {
            reader.accept(
                    call.indexes, call.reply.exceptionally(failure -> List.of()).join());
        }
    }

    private void noteClaims(int[] call, List<Object> reply) {
        for (int at = 1, key = 0; at < reply.size(); key++) {
            claimedAtMillis = Math.max(claimedAtMillis, (Long) reply.get(0));
            int number = ((Long) reply.get(at++)).intValue();
            replies[call[key]] = number % 8;
            plans.noteStages(hashes[call[key]], number / 8);
            int strings = at;
            while (at < reply.size() && reply.get(at) instanceof byte[]) {
                at++;
            }
            prepared[call[key]] = at == strings ? null : new PreparedPut(hashes[call[key]], reply.subList(strings, at));
        }
    }

    private synchronized void noteLosses(int[] call, List<Object> numbers) {
        for (Object number : numbers) {
            lost[call[((Long) number).intValue() - 1]] = true;
        }
    }

    boolean metColdShard() {
        for (int reply : replies) {
            if (reply == COLD) {
                return true;
            }
        }
        return false;
    }

    /** A claim whose call failed may have been taken all the same. */
    private boolean mayHold(int index) {
        return replies[index] != BUSY && (terms.putFirst() || replies[index] != MAYBE);
    }

    private boolean holds(int index) {
        return mayHold(index) && replies[index] != FAILED;
    }

    @Override
    public synchronized Verdict verdict(int index) {
        if (holds(index)
                && (lost[index]
                        || ticker.nanos() - renewedAt > terms.claimTime().toNanos())) {
            return Verdict.BUSY;
        }
        return switch (replies[index]) {
            case NEW -> Verdict.NEW;
            case MAYBE -> Verdict.MAYBE;
            case COLD, SATURATED -> Verdict.UNKNOWN;
            case BUSY -> Verdict.BUSY;
            default -> Verdict.UNREACHABLE;
        };
    }

    /** Sends a renewal if a quarter of the claim's time has passed. The lock keeps it from following the release. */
    @SuppressWarnings("FutureReturnValueIgnored") // A renewal that fails is followed by the next.
    synchronized void renewIfDue() {
        long now = ticker.nanos();
        if (!released && now - renewedAt >= terms.claimTime().toNanos() / 4) {
            CompletableFuture.allOf(send(Scripts.RENEW, this::holds, call -> List.of()).stream()
                            .map(call -> call.reply.thenAccept(numbers -> noteLosses(call.indexes, numbers)))
                            .toArray(CompletableFuture<?>[]::new))
                    .thenRun(() -> noteRenewal(now));
        }
    }

    private synchronized void noteRenewal(long sent) {
        if (sent - renewedAt > 0) {
            renewedAt = sent;
        }
    }

    @Override
    public int release(boolean[] done) {
        synchronized (this) {
            released = true;
        }
        onRelease.accept(this);
        List<Call> calls = send(Scripts.RELEASE, this::mayHold, call -> puts(call, done));
        if (!scripts.isQuiet()) {
            await(calls, this::noteLosses);
        }
        return countLost();
    }

    private List<Object> puts(int[] call, boolean[] done) {
        // This errs on the late side, which at worst costs a put in Lua.
        long nowMillis = claimedAtMillis + TimeUnit.NANOSECONDS.toMillis(ticker.nanos() - sentAt) + 2;
        byte[] writes = new byte[call.length];
        List<Object> arguments = new ArrayList<>();
        arguments.add(writes);
        Map<Integer, PreparedPut> lastPuts = new HashMap<>();
        for (int at = 0; at < call.length; at++) {
            PreparedPut put = prepared[call[at]];
            int shard = Shards.of(hashes[call[at]]);
            if (!terms.putFirst() && !done[call[at]]) {
                writes[at] = NO_PUT;
            } else if (put != null && put.isOpenAt(nowMillis) && put.follow(lastPuts.get(shard))) {
                writes[at] = (byte) put.addTo(arguments, scripts.shards.lines);
                lastPuts.put(shard, put);
            } else {
                arguments.add("");
            }
        }
        return arguments;
    }

    private synchronized int countLost() {
        int count = 0;
        for (int i = 0; i < lost.length; i++) {
            count += holds(i) && lost[i] ? 1 : 0;
        }
        return count;
    }
}
