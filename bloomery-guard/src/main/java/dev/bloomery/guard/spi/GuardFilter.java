package dev.bloomery.guard.spi;

import dev.bloomery.FilterStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column's filter, through all its generations. It has none until a successor has gone live. Thread-safe. */
public interface GuardFilter extends AutoCloseable {
    /** Never throws for a fault of the store, and says no only if no put of the key has completed. */
    Verdict probe(Object key);

    /** The answer of {@link #probe} for each key, in order. */
    List<Verdict> probeEach(List<Object> keys);

    /**
     * Puts the keys in the live generation and in any successor that was begun before this call, or throws.
     *
     * @return what waits until no process can say no to them
     */
    Runnable putEach(List<Object> keys);

    /** Starts a generation, which every put that begins after this returns will reach. There is one at a time. */
    Successor begin(long expectedKeys, double fpp, long seed);

    /** Says why the live generation is missing or damaged, or returns null. Throws if the store cannot be reached. */
    @Nullable
    String damage();

    /** Measures the live generation, reading all of it. Throws if it cannot. */
    FilterStats measure();

    @Override
    void close();

    /** A generation that is being filled. Closing it before {@link #goLive} throws it away. */
    interface Successor extends AutoCloseable {
        void putEach(List<Object> keys);

        /** Throws if the store has lost part of this generation, so that it could never go live. */
        default void requireIntact() {}

        /** Returns once no process says no from an older generation. Throws if any put into this one was lost. */
        void goLive();

        @Override
        void close();
    }
}
