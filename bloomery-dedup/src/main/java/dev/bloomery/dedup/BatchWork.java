package dev.bloomery.dedup;

import java.util.List;

/** What is to be done for several keys at once. They all count as done when it returns. */
@FunctionalInterface
public interface BatchWork<X extends Throwable> {
    /** Gets the positions, in ascending order, of the keys that need their work. */
    void run(List<Integer> positions) throws X;
}
