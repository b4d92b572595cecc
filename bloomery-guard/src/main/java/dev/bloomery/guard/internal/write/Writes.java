package dev.bloomery.guard.internal.write;

import java.time.Duration;

/** How wrapped writes reach a guard's filters. */
public interface Writes {
    OpenWrite begin();

    /** How long after a successor has begun a write that did not reach it may still commit. */
    default Duration timeToDrain() {
        return Duration.ZERO;
    }
}
