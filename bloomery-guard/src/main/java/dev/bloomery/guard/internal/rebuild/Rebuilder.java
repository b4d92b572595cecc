package dev.bloomery.guard.internal.rebuild;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.UnsupportedColumnException;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.feed.ChangeFeed;
import dev.bloomery.guard.internal.write.Writes;
import dev.bloomery.guard.spi.GuardRecord.Content;
import dev.bloomery.guard.spi.GuardRecord.Lock;
import dev.bloomery.guard.spi.GuardRecord.Role;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a guard's rebuilds, one at a time: in the background when the {@link RebuildPolicy} calls for one, and on a caller's
 * thread on request.
 *
 * <p>One process at a time leads, and loses its lock a term after its last report. The lock only saves work: a generation
 * that goes live is complete, whoever made it.
 */
public final class Rebuilder {
    private static final Duration LONGEST_WAIT_FOR_FEED = Duration.ofMinutes(1);

    public final LongAdder rebuilds = new LongAdder();
    public final LongAdder failures = new LongAdder();

    private final GuardContext guard;
    private final Lifecycle lifecycle;
    private final Duration interval;
    private final Health health;
    private final Writes writes;
    private final ChangeFeed feed;
    private final RebuildPolicy policy;
    private final RecurringTask task;

    private final Semaphore oneAtATime = new Semaphore(1, true);
    /** A background rebuild between two steps. Whoever takes it from here must step it or end it. */
    private final AtomicReference<@Nullable Rebuild> paused = new AtomicReference<>();

    private volatile boolean rebuilding;
    private volatile @Nullable String lastFailure;
    private long undercount;

    public Rebuilder(GuardContext guard, Health health, Writes writes, ChangeFeed feed, TaskQueue queue) {
        this.guard = guard;
        this.lifecycle = guard.lifecycle();
        this.interval = guard.settings().checkInterval();
        this.health = health;
        this.writes = writes;
        this.feed = feed;
        this.policy = new RebuildPolicy(guard, health);
        this.task = lifecycle.task(queue, "the rebuild", interval, this::stepInBackground);
    }

    public void request() {
        policy.request();
        wakeIfNeeded();
    }

    public void wakeIfNeeded() {
        Content content = guard.trust().content();
        Lock lock = content == null ? null : content.locks().get(Role.REBUILD);
        if (!rebuilding
                && (lock == null || lock.term().isZero())
                && (health.needsRateCheck() || policy.need() != null)) {
            task.wake();
        }
    }

    public boolean isRebuilding() {
        return rebuilding;
    }

    public @Nullable String lastFailure() {
        return lastFailure;
    }

    private @Nullable Duration stepInBackground() {
        Rebuild rebuild = paused.getAndSet(null);
        if (rebuild == null && health.needsRateCheck()) {
            health.checkRates();
        }
        if (rebuild == null && (policy.need() == null || !oneAtATime.tryAcquire())) {
            return null;
        }
        Duration wait = null;
        try {
            rebuild = rebuild != null ? rebuild : begin(policy::need);
            wait = rebuild == null ? null : step(rebuild);
        } catch (GuardException logged) {
            return policy.need() == null || lifecycle.isClosed() ? null : interval.dividedBy(10);
        } finally {
            if (wait == null) {
                oneAtATime.release();
            }
        }
        if (wait != null) {
            paused.set(rebuild);
            if (lifecycle.isClosed()) {
                close();
            }
        }
        return wait;
    }

    /** Waits for any rebuild in progress, which may have begun too early for the caller, and runs another. */
    public void rebuildNow() {
        oneAtATime.acquireUninterruptibly();
        try {
            awaitFeed();
            Rebuild rebuild;
            while ((rebuild = begin(() -> RebuildPolicy.Need.REQUEST)) == null) {
                lifecycle.sleep(interval);
            }
            for (Duration wait; (wait = step(rebuild)) != null; ) {
                try {
                    lifecycle.sleep(wait);
                } catch (GuardException e) {
                    throw fail(rebuild, e);
                }
            }
        } finally {
            oneAtATime.release();
        }
        feed.awaitReplicas();
    }

    private void awaitFeed() {
        long began = lifecycle.now();
        while (!feed.isReady()
                && !guard.trust().state().isOff()
                && lifecycle.now() - began < LONGEST_WAIT_FOR_FEED.toNanos()) {
            lifecycle.sleep(interval.dividedBy(100));
        }
    }

    /** Returns null if another process leads, or there is no need. That is judged afresh, as one may just have met it. */
    private @Nullable Rebuild begin(Supplier<RebuildPolicy.@Nullable Need> needs) {
        lifecycle.requireOpen();
        Rebuild rebuild = new Rebuild(guard);
        try {
            guard.killSwitch().poll();
            guard.client().read();
            if (!guard.client().lead(Role.REBUILD, rebuild.id)) {
                return null;
            }
            rebuilding = true;
            long flips = guard.trust().flips();
            Content before = guard.client().read();
            health.inspect();
            RebuildPolicy.Need need = needs.get();
            if (need == null) {
                end(rebuild);
                return null;
            }
            rebuild.requested = policy.takeRequest();
            rebuild.begin(need, flips, before, undercount, writes, feed);
            return rebuild;
        } catch (Throwable e) {
            throw fail(rebuild, e);
        }
    }

    /** Returns the time until the next step, or null when the rebuild has finished. */
    private @Nullable Duration step(Rebuild rebuild) {
        try {
            Duration wait = rebuild.timeToScan();
            if (wait.compareTo(Duration.ZERO) > 0) {
                return wait;
            }
            undercount = rebuild.finish();
            policy.succeeded(rebuild.scanTime());
            lastFailure = null;
            rebuilds.increment();
        } catch (Throwable e) {
            throw fail(rebuild, e);
        }
        try {
            rebuild.close();
            guard.client().exchange();
            health.inspect();
        } finally {
            rebuilding = false;
        }
        return null;
    }

    private GuardException fail(Rebuild rebuild, Throwable cause) {
        GuardException failure =
                GuardException.of("The rebuild of guard \"" + guard.settings().name() + "\" failed", cause);
        try {
            if (rebuild.requested) {
                policy.request();
            }
            if (cause instanceof AbandonedException) {
                policy.abandoned(rebuild.scanTime());
            } else {
                policy.failed();
            }
            if (cause instanceof UnsupportedColumnException change) {
                guard.alarms().columnChanged(change);
            }
            if (!lifecycle.isClosed() && !Objects.equals(failure.getMessage(), lastFailure)) {
                Lifecycle.LOG.log(Level.WARNING, failure.getMessage());
            }
            lastFailure = failure.getMessage();
            failures.increment();
        } finally {
            end(rebuild);
        }
        return failure;
    }

    private void end(Rebuild rebuild) {
        try {
            rebuild.close();
        } finally {
            rebuilding = false;
        }
    }

    /** Ends a background rebuild that is waiting. One that is scanning ends by itself. */
    public void close() {
        Rebuild rebuild = paused.getAndSet(null);
        if (rebuild != null) {
            try {
                end(rebuild);
            } finally {
                oneAtATime.release();
            }
        }
    }
}
