package dev.bloomery.guard.internal.write;

import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.internal.trust.TrustState;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The writes to shared filters that are open in this process. */
public final class SharedWrites implements Writes {
    private static final int RENEWALS_A_PUT = 8;

    final GuardContext guard;

    private final Trust trust;
    private final Lifecycle lifecycle;
    private final Set<SharedWrite> prepared = ConcurrentHashMap.newKeySet();
    private final Duration pause;
    private final RecurringTask renewal;
    private final AtomicBoolean renewing = new AtomicBoolean();

    public SharedWrites(GuardContext guard, TaskQueue renewals) {
        this.guard = guard;
        this.trust = guard.trust();
        this.lifecycle = guard.lifecycle();
        this.pause = guard.settings().maxWriteTime().dividedBy(RENEWALS_A_PUT);
        this.renewal = lifecycle.task(renewals, "putting a slow write's keys again", pause, this::renew);
    }

    @Override
    public OpenWrite begin() {
        lifecycle.requireOpen();
        return new SharedWrite(this);
    }

    @Override
    public Duration timeToDrain() {
        long settling = trust.state().timeToSettle(lifecycle.now());
        return Duration.ofNanos(Math.max(guard.settings().maxWriteTime().toNanos(), settling));
    }

    /** Keeps a slow commit's put fresh, for as long as this process runs and reaches the store. */
    void keepFresh(SharedWrite write) {
        prepared.add(write);
        if (!renewing.getAndSet(true)) {
            renewal.wake();
        }
    }

    void forget(SharedWrite write) {
        prepared.remove(write);
    }

    private @Nullable Duration renew() {
        prepared.stream().map(SharedWrite::putKeys).toList().forEach(Runnable::run);
        renewing.set(false);
        return prepared.isEmpty() || renewing.getAndSet(true) ? null : pause;
    }

    /** Returns whether a write must go to the filters, or throws if it can neither do that nor skip them. */
    boolean needFilters() {
        while (true) {
            if (!trust.state().isOff()) {
                refreshRecordIfStale();
                if (!trust.state().isOff()) {
                    trust.requireAgreement();
                    return true;
                }
            }
            TrustState state = trust.state();
            long now = lifecycle.now();
            if (!state.switchIsFresh(now)) {
                guard.killSwitch().poll();
            } else if (state.writesSkipFilters(now)) {
                return false;
            } else if (state.isAgreed(now)) {
                return true;
            } else {
                lifecycle.sleep(guard.settings().checkInterval().dividedBy(10));
            }
        }
    }

    /** After a failure only the background poll tries again, so that writes fail at once and not after a time-out. */
    private void refreshRecordIfStale() {
        if (isRecordStale()) {
            guard.client().awaitExchange();
            if (isRecordStale()) {
                guard.client().exchange();
            }
        }
    }

    private boolean isRecordStale() {
        return trust.storeAnswers() && !trust.state().isAgreed(lifecycle.now());
    }
}
