package dev.bloomery.redis.internal.filter;

import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Waits;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Takes one generation from its claim to going live, or to being thrown away. Its id is the owner's token. */
public final class Succession implements AutoCloseable {
    private static final int RENEWALS_PER_CLAIM = 4;

    private final FilterRecord record;
    private final Chunks chunks;
    private final Upkeep upkeep;
    private final Generation generation;
    private final long claimMillis;
    private final CountDownLatch ended = new CountDownLatch(1);
    private long expiresAtMillis;

    Succession(FilterRecord record, Chunks chunks, Upkeep upkeep, Generation generation, Duration takeoverAfter) {
        this.record = record;
        this.chunks = chunks;
        this.upkeep = upkeep;
        this.generation = generation;
        this.claimMillis = takeoverAfter.toMillis();
    }

    public Generation generation() {
        return generation;
    }

    /**
     * Claims the record and makes the generation a target of puts. Returns false if the claim is not to be had.
     *
     * @param empty whether this is the first generation of a new filter, which will not be filled
     */
    boolean begin(boolean empty) {
        try {
            View view =
                    record.call("claim", empty ? "empty" : "filled", generation.id(), generation.chunks(), claimMillis);
            if (!view.claim().equals(generation.id())) {
                ended.countDown();
                return false;
            }
            Waits.startDaemon("bloomery-redis-claim", this::renew);
            expiresAtMillis = view.expiresAtMillis();
            upkeep.sweep();
            require(chunks.create(generation, expiresAtMillis));
            view = record.call("publish", generation.encode());
            require(view.targets().contains(generation));
            if (!empty) {
                awaitWriters(view);
            }
            return true;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns when every put reaches the generation, and the writes whose puts did not have had time to commit. */
    private void awaitWriters(View published) {
        Generation live = published.live();
        if (live != null) {
            chunks.mark(live, published.epoch());
        }
        Waits.until(published.settledAt());
        // Read only now: a writer raises the stored time before its first put.
        View view = record.call("read");
        require(view.claim().equals(generation.id()));
        long maxWrite = Duration.ofMillis(view.maxWriteMillis()).toNanos();
        Waits.until(System.nanoTime() + maxWrite + maxWrite / 9);
    }

    private void renew() {
        try {
            while (!ended.await(claimMillis / RENEWALS_PER_CLAIM, TimeUnit.MILLISECONDS) && !upkeep.isStopped()) {
                // If renewals fail for too long the claim lapses, which the switch finds out.
                var unused = record.run("renew", generation.id(), claimMillis);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public void merge(BloomTable table) {
        require(chunks.merge(generation, table));
    }

    /** Switches, and returns when no process answers from an earlier generation. */
    public void goLive() {
        require(chunks.check(generation, 0, generation.chunks()));
        View before = record.latest();
        View view = record.call("switch", generation.id());
        long switchedAt = System.nanoTime();
        require(generation.equals(view.live()));
        ended.countDown();
        record.reached();
        if (view.expiresAtMillis() != expiresAtMillis) {
            chunks.expire(generation, view.expiresAtMillis());
        }
        upkeep.sweep();
        // After a repair, also wait until the others have stopped answering "unknown".
        long wait = Math.max(view.leaseNanos(), before.isReady() ? 0 : FilterRecord.VIEW_NANOS);
        if (!before.isBeingCreated()) {
            Waits.until(switchedAt + wait);
        }
    }

    private static void require(boolean intact) {
        if (!intact) {
            throw new RedisUnavailableException(
                    "the replacement cannot go live: Redis lost a part of it, its claim lapsed, or the filter was"
                            + " distrusted or deleted; start another",
                    null);
        }
    }

    /** Throws the generation away unless it is live. */
    @Override
    public void close() {
        if (ended.getCount() > 0) {
            ended.countDown();
            record.strays().put(generation.id(), generation.chunks());
            try {
                record.call("abandon", generation.id());
                upkeep.sweep();
            } catch (RedisUnavailableException e) {
                // The claim lapses, and then any process sweeps.
            }
        }
    }
}
