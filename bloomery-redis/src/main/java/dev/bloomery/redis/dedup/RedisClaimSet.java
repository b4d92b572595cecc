package dev.bloomery.redis.dedup;

import dev.bloomery.dedup.spi.ClaimResult;
import dev.bloomery.dedup.spi.ClaimSet;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.runtime.Ticker;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The claims of one call, under one token. Waits for Redis are not interrupted: they end with its timeout, and an
 * interrupted worker must still record its work and free its keys.
 */
final class RedisClaimSet implements ClaimSet {
    private static final int NEW = 0;
    private static final int MAYBE = 1;
    private static final int COLD = 2;
    private static final int BUSY = 3;
    private static final int SATURATED = 4;

    private final Scripts scripts;
    private final Terms terms;
    private final Ticker ticker;
    private final long[] hashes;
    private final String[] claims;
    private final String token;
    private final int[] replies;
    private final Consumer<RedisClaimSet> onRelease;

    private final boolean[] lost;
    private long renewedAt;
    private boolean released;

    /** Takes the claims. */
    RedisClaimSet(
            Scripts scripts,
            Terms terms,
            Ticker ticker,
            long[] hashes,
            String[] claims,
            Consumer<RedisClaimSet> onRelease) {
        this.scripts = scripts;
        this.terms = terms;
        this.ticker = ticker;
        this.hashes = hashes;
        this.claims = claims;
        this.onRelease = onRelease;
        this.token = scripts.newToken();
        this.lost = new boolean[hashes.length];
        this.renewedAt = ticker.nanos();
        if (scripts.isQuiet()) {
            this.replies = new int[hashes.length];
            Arrays.fill(replies, Scripts.FAILED);
        } else {
            this.replies =
                    call("claim", index -> true, index -> terms.putFirst()).join();
        }
    }

    private CompletableFuture<int[]> call(String operation, IntPredicate wanted, IntPredicate put) {
        return scripts.each(operation, token, hashes, wanted, put, index -> claims[index]);
    }

    boolean metColdShard() {
        return Arrays.stream(replies).anyMatch(reply -> reply == COLD);
    }

    /** A claim whose call failed may have been taken all the same. */
    private boolean mayHold(int index) {
        return replies[index] != BUSY && (terms.putFirst() || replies[index] != MAYBE);
    }

    private boolean holds(int index) {
        return mayHold(index) && replies[index] != Scripts.FAILED;
    }

    @Override
    public synchronized ClaimResult result(int index) {
        if (holds(index)
                && (lost[index]
                        || ticker.nanos() - renewedAt > terms.claimTime().toNanos())) {
            return ClaimResult.BUSY;
        }
        return switch (replies[index]) {
            case NEW -> ClaimResult.NEW;
            case MAYBE -> ClaimResult.MAYBE;
            case COLD, SATURATED -> ClaimResult.UNKNOWN;
            case BUSY -> ClaimResult.BUSY;
            default -> ClaimResult.UNREACHABLE;
        };
    }

    /** Sends a renewal if a quarter of the claim's time has passed. The lock keeps it from following the release. */
    @SuppressWarnings("FutureReturnValueIgnored") // A renewal that fails is followed by the next.
    synchronized void renewIfDue() {
        long now = ticker.nanos();
        if (!released && now - renewedAt >= terms.claimTime().toNanos() / 4) {
            call("renew", this::holds, index -> terms.putFirst()).thenAccept(renewed -> note(renewed, now));
        }
    }

    private synchronized void note(int[] renewed, long sent) {
        boolean all = true;
        for (int i = 0; i < renewed.length; i++) {
            lost[i] |= renewed[i] > 0;
            all &= renewed[i] != Scripts.FAILED;
        }
        if (all && sent - renewedAt > 0) {
            renewedAt = sent;
        }
    }

    @Override
    public int release(boolean[] done) {
        synchronized (this) {
            released = true;
        }
        onRelease.accept(this);
        CompletableFuture<int[]> reply = call("release", this::mayHold, index -> terms.putFirst() || done[index]);
        int[] freed = scripts.isQuiet() ? new int[hashes.length] : reply.join();
        synchronized (this) {
            return (int) IntStream.range(0, freed.length)
                    .filter(index -> holds(index) && (lost[index] || freed[index] > 0))
                    .count();
        }
    }
}
