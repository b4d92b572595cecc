package dev.bloomery.internal.runtime;

/** A clock that never goes back. Only differences between its readings have a meaning. Tests supply their own. */
@FunctionalInterface
public interface Ticker {
    Ticker SYSTEM = System::nanoTime;

    long nanos();
}
