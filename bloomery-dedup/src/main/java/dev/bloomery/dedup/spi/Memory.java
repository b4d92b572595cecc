package dev.bloomery.dedup.spi;

import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.DedupStats;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A time-window filter and claims. Thread-safe. */
public interface Memory {
    /** Claims and looks up distinct keys, each in one atomic step. Never throws because of a server. */
    Hold claim(DedupKey[] keys, long[] hashes);

    /**
     * Is called about twice a second, for any background work. It must be cheap while the filter is warm.
     *
     * @param settle how long a cold part must have been receiving keys before the source is read; null if there is no
     *     source
     * @return null unless the caller is to warm the filter now
     */
    @Nullable
    Warming tend(@Nullable Duration settle);

    /** Makes no call to any server. */
    Status status();

    default void close() {}

    /** The state, and why it is not warm. */
    record Status(DedupStats.State state, @Nullable String problem) {}

    /** One reading of the source. */
    interface Warming extends AutoCloseable {
        void put(long[] hashes, int count);

        /** Declares that every key of the last window was put. */
        void finish();

        @Override
        default void close() {}
    }
}
