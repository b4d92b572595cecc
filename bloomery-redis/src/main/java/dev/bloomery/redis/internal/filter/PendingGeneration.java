package dev.bloomery.redis.internal.filter;

import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Deadlines;
import dev.bloomery.redis.internal.link.Futures;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * A generation that is not live yet. It holds the record's lock, under its own id, until it goes live or is thrown away.
 */
public final class PendingGeneration implements AutoCloseable {
    private static final int RENEWALS_PER_TERM = 4;
    private static final long CHECK_NANOS = Duration.ofSeconds(1).toNanos();

    private final FilterRecord record;
    private final Chunks chunks;
    private final Sweeper sweeper;
    private final Generation generation;
    private final long termMillis;
    private final RecurringTask renewals;
    private long expiresAtMillis;
    private long publishedAt;
    private boolean replacesTrusted;
    private int nextChunk;

    /** {@code term} is how long the lock lasts without a renewal. Renewals stop once the filter is closed. */
    PendingGeneration(
            FilterRecord record,
            Chunks chunks,
            Sweeper sweeper,
            Generation generation,
            Duration term,
            TaskQueue queue,
            BooleanSupplier filterIsOpen) {
        this.record = record;
        this.chunks = chunks;
        this.sweeper = sweeper;
        this.generation = generation;
        this.termMillis = term.toMillis();
        Duration pause = term.dividedBy(RENEWALS_PER_TERM);
        this.renewals = queue.task("renewing a replacement's lock", pause, () -> {
            if (!filterIsOpen.getAsBoolean()) {
                return null;
            }
            // If renewals fail for too long the lock expires, which the switch finds out.
            var unused = record.renew("renew", generation.id(), termMillis);
            return pause;
        });
    }

    public Generation generation() {
        return generation;
    }

    /**
     * Takes the lock and makes the generation a target of puts. Returns false if another process has the lock.
     *
     * @param empty whether this is the first generation of a new filter, which will not be filled
     */
    boolean begin(boolean empty) {
        try {
            View view =
                    record.call("lock", empty ? "empty" : "filled", generation.id(), generation.chunks(), termMillis);
            if (!view.lockOwner().equals(generation.id())) {
                renewals.close();
                return false;
            }
            renewals.wake();
            expiresAtMillis = view.expiresAtMillis();
            sweeper.sweep();
            require(chunks.create(generation, expiresAtMillis));
            view = record.call("publish", generation.encode());
            publishedAt = System.nanoTime();
            replacesTrusted = view.isReady();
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
        Deadlines.sleepUntil(published.settledAt());
        // Read only now: a writer raises the stored time before its first put.
        long maxWrite = Duration.ofMillis(requireLock().maxWriteMillis()).toNanos();
        long end = System.nanoTime() + maxWrite + maxWrite / 9;
        while (end - System.nanoTime() > CHECK_NANOS) {
            Deadlines.sleepUntil(System.nanoTime() + CHECK_NANOS);
            requireIntact();
        }
        Deadlines.sleepUntil(end);
    }

    private View requireLock() {
        View view = record.call("read");
        require(view.lockOwner().equals(generation.id()));
        return view;
    }

    /**
     * Throws if the generation can no longer go live, so that its owner need not wait or scan in vain. Each call looks at
     * the lock and at the next few chunks. A failure to reach Redis is no loss, and is left for {@link #goLive} to find.
     */
    public void requireIntact() {
        int from = nextChunk < generation.chunks() ? nextChunk : 0;
        nextChunk = Math.min(generation.chunks(), from + Chunks.STAMP_WINDOW);
        require(Futures.join(record.run("read")
                .thenApply(view -> view.lockOwner().equals(generation.id()))
                .exceptionally(unreachable -> true)
                .thenCombine(
                        chunks.check(generation, from, nextChunk).exceptionally(unreachable -> true),
                        Boolean::logicalAnd)));
    }

    public void merge(BloomTable table) {
        require(chunks.merge(generation, table));
    }

    /**
     * Switches, and returns when no process says no from an earlier generation.
     *
     * @param awaitAnswers whether also to wait, after a repair, until no process answers "unknown"
     */
    public void goLive(boolean awaitAnswers) {
        require(chunks.checkAll(generation));
        View before = record.latest();
        View view = record.call("switch", generation.id());
        long switchedAt = System.nanoTime();
        require(generation.equals(view.live()));
        renewals.close();
        record.reached();
        if (view.expiresAtMillis() != expiresAtMillis) {
            chunks.expire(generation, view.expiresAtMillis());
        }
        sweeper.sweep();
        if (before.isBeingCreated()) {
            return;
        }
        // A filter that could not answer when this generation was published has granted no lease since.
        Deadlines.sleepUntil((replacesTrusted ? switchedAt : publishedAt) + view.leaseNanos());
        if (awaitAnswers && !before.isReady()) {
            Deadlines.sleepUntil(switchedAt + FilterRecord.VIEW_NANOS);
        }
    }

    private static void require(boolean intact) {
        if (!intact) {
            throw new RedisUnavailableException(
                    "the replacement cannot go live: Redis lost a part of it, its lock expired, or the filter was"
                            + " distrusted or deleted; start another",
                    null);
        }
    }

    /** Throws the generation away unless it is live. */
    @Override
    public void close() {
        if (!renewals.isClosed()) {
            renewals.close();
            record.orphans().put(generation.id(), generation.chunks());
            try {
                record.call("abandon", generation.id());
                sweeper.sweep();
            } catch (RedisUnavailableException e) {
                // The lock expires, and then any process sweeps.
            }
        }
    }
}
