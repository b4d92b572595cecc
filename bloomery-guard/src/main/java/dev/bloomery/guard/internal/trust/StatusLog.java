package dev.bloomery.guard.internal.trust;

import dev.bloomery.guard.GuardStats.State;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.trust.Status.Cause;
import java.lang.System.Logger.Level;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Logs each change of status once, with its cause and what users will notice. Thread-safe. */
public final class StatusLog {
    private final Lifecycle lifecycle;
    private final Supplier<Status> current;
    private final boolean shadow;
    private final boolean writesNeedStore;
    private @Nullable Cause last;

    public StatusLog(Lifecycle lifecycle, Supplier<Status> current, boolean shadow, boolean writesNeedStore) {
        this.lifecycle = lifecycle;
        this.current = current;
        this.shadow = shadow;
        this.writesNeedStore = writesNeedStore;
    }

    public synchronized void update() {
        Status status = current.get();
        Cause cause = status.cause();
        if (cause == last || cause == Cause.CLOSED) {
            return;
        }
        boolean wasLive = last == Cause.NONE;
        last = cause;
        if (cause == Cause.NONE) {
            lifecycle.log(
                    Level.INFO,
                    shadow
                            ? "now SHADOW. Lookups of absent keys are counted, and still reach the database."
                            : "now LIVE. Lookups of absent keys stop at the filter.");
            return;
        }
        boolean writesFail = writesNeedStore && (cause == Cause.STORE_UNREACHABLE || cause == Cause.OTHER_SETTINGS);
        lifecycle.log(
                writesFail ? Level.ERROR : cause.state == State.LOADING && !wasLive ? Level.INFO : Level.WARNING,
                "now %s: %s. Lookups pass through to the database.%s"
                        .formatted(
                                cause.state,
                                String.valueOf(status.problem()).replaceFirst("\\.$", ""),
                                writesFail
                                        ? " Guarded inserts and updates are failing until this ends or the guard is switched off."
                                        : ""));
    }
}
