package dev.bloomery.guard.internal.setup;

import dev.bloomery.guard.GuardSwitch;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.trust.RecordClient;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.internal.trust.TrustState;
import dev.bloomery.guard.spi.SharedStore;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import java.util.Optional;

/** Whether a guard runs alone or with other processes: where its record and its switch are, and how they are watched. */
public interface Deployment {
    static Deployment of(Settings settings, Ticker ticker) {
        SharedStore store = settings.store();
        return store == null ? new LocalDeployment(settings, ticker) : new SharedDeployment(settings, store, ticker);
    }

    TrustState.Rules rules(Source source);

    GuardSwitch guardSwitch();

    RecordClient recordClient(Trust trust, Lifecycle lifecycle);

    /** The values that other processes may cache. */
    Optional<Shelf> sharedValues();

    Mode mode();

    /** The queue for work that reads the filters. */
    TaskQueue checks();

    /** Starts to read the switch and the record once a check interval. */
    void start(GuardContext guard);

    /** Called once a check interval, on {@link #checks}. */
    default void check(GuardContext guard) {}

    /** Once off, it returns only when every process's lease from before has run out. */
    void setSwitch(GuardContext guard, boolean off);

    default void close() {}
}
