package dev.bloomery.guard;

import dev.bloomery.guard.internal.Engine;
import java.time.Duration;

/**
 * What an operator can do with a guard. A table and the guards of its columns are one: rebuilding, switching or closing
 * any of them does so for all.
 */
public abstract sealed class Guarded implements AutoCloseable permits Guard, GuardedTable {
    final Engine engine;

    Guarded(Engine engine) {
        this.engine = engine;
    }

    /** The name in logs, in Redis keys and on the switch. */
    public final String name() {
        return engine.name();
    }

    /** Waits until the filters answer, and returns false if they do not in time. Lookups need not wait for this. */
    public final boolean awaitLive(Duration timeout) {
        return engine.awaitLive(timeout);
    }

    /**
     * Scans the store into new filters and switches to them, on this thread. Lookups and writes go on meanwhile. When
     * it returns, every process's filters hold every row that was committed before the call.
     *
     * @throws GuardException if that fails; no partial filter has gone live
     */
    public final void rebuild() {
        engine.rebuild();
    }

    /** Has the guard rebuild in the background, and try again until that succeeds. */
    public final void requestRebuild() {
        engine.requestRebuild();
    }

    /**
     * Switches the guard off in every process, and needs no Redis to do so. When this returns, after five check
     * intervals, no process rejects a key or uses a cache. Guarded writes then skip Redis, and rows may be written
     * behind the guard's back.
     *
     * @throws GuardException if the switch cannot be set
     */
    public final void switchOff() {
        engine.setSwitch(true);
    }

    /** Switches the guard on in every process. Lookups pass through until the rebuild that follows has ended. */
    public final void switchOn() {
        engine.setSwitch(false);
    }

    /** Stops the background work. Lookups then pass through, and writes throw. Shared filters stay in Redis. */
    @Override
    public final void close() {
        engine.close();
    }
}
