package dev.bloomery.guard.internal.read;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.OverloadException;
import dev.bloomery.guard.internal.Settings;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Limits the loads that run while no filter shields the database. */
final class LoadLimit {
    private final Settings settings;
    private final Semaphore permits;

    LoadLimit(Settings settings) {
        this.settings = settings;
        this.permits = new Semaphore(settings.maxLoads(), true);
    }

    void enter() {
        try {
            if (!permits.tryAcquire(settings.maxLoadWait().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new OverloadException(("Guard \"%s\" cannot tell whether the key exists, and %s lookups are"
                                + " already at the database. Try again later, or raise maxLoads.")
                        .formatted(settings.name(), settings.maxLoads()));
            }
        } catch (InterruptedException e) {
            throw GuardException.of("Stopped waiting to read the database", e);
        }
    }

    void leave() {
        permits.release();
    }
}
