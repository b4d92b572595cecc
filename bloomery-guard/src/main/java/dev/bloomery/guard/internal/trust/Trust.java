package dev.bloomery.guard.internal.trust;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.internal.trust.Status.Cause;
import dev.bloomery.guard.spi.GuardRecord.Content;
import dev.bloomery.internal.runtime.Ticker;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Holds a guard's current {@link TrustState}, with the answer that lookups need worked out beforehand. Thread-safe. */
public final class Trust {
    /** The filters may say no until {@code until}. Reading the clock is slow, so a lease without end skips it. */
    private record Snapshot(TrustState state, Cause cause, boolean endless, long until) {}

    private final Ticker ticker;
    private volatile Snapshot snapshot;
    private volatile Runnable onChange = () -> {};

    public Trust(TrustState first, Ticker ticker) {
        this.ticker = ticker;
        this.snapshot = evaluate(first);
    }

    /** Call this before reading the filter: afterwards, it might vouch for a generation that was not the one read. */
    public boolean maySayNo() {
        Snapshot now = snapshot;
        return now.endless || (now.cause == Cause.NONE && ticker.nanos() - now.until < 0);
    }

    public TrustState state() {
        return snapshot.state;
    }

    public Status status() {
        return state().status(ticker.nanos());
    }

    public long flips() {
        return state().position().flips();
    }

    public @Nullable Content content() {
        return state().record().content();
    }

    /** Whether it is worth a time-out to ask the shared store. */
    public boolean storeAnswers() {
        return state().record().failure() == null;
    }

    /** Throws unless the last reading of the record succeeded, and showed this process's settings. */
    public Content requireAgreement() {
        TrustState state = state();
        Content content = state.record().content();
        String conflict = state.conflict();
        if (state.record().failure() != null || content == null) {
            throw new GuardException(
                    "The shared store cannot be reached: " + state.record().failure());
        } else if (conflict != null) {
            throw new GuardException(conflict);
        }
        return content;
    }

    public void requireOn() {
        if (state().isOff()) {
            throw new GuardException("the guard is switched off");
        }
    }

    /** The listener must not block. It runs when an update changes the status, except to or from being behind. */
    public void onChange(Runnable listener) {
        onChange = listener;
    }

    public synchronized void update(UnaryOperator<TrustState> change) {
        Cause before = snapshot.cause;
        snapshot = evaluate(change.apply(snapshot.state));
        if (snapshot.cause != before && snapshot.cause != Cause.BEHIND && before != Cause.BEHIND) {
            onChange.run();
        }
    }

    private Snapshot evaluate(TrustState state) {
        long now = ticker.nanos();
        long left = state.timeLeft(now);
        return new Snapshot(state, state.status(now).cause(), left > TrustState.FOREVER / 2, now + left);
    }
}
