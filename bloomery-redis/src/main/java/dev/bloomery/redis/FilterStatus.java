package dev.bloomery.redis;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What this process knows about a shared filter.
 *
 * @param state whether the filter can say no
 * @param problem why it cannot, in words meant for people; null when it is ready
 * @param live the generation that answers lookups, or would if it were trusted
 * @param replacing whether some process is filling a replacement
 * @param lease how much longer a put takes for the sake of local copies; zero if there can be none
 * @param expiresAt when the filter expires, by Redis's clock
 * @param answersLocally whether this process's copy is loaded, and holds a lease or has stopped renewing it only
 *     because nobody asks
 */
public record FilterStatus(
        State state,
        @Nullable String problem,
        Optional<Live> live,
        boolean replacing,
        Duration lease,
        Optional<Instant> expiresAt,
        boolean answersLocally) {

    /** In every state but {@link #READY}, lookups give {@link Answer#UNKNOWN}. */
    public enum State {
        /** The filter answers. */
        READY,
        /** No generation has gone live yet. Puts succeed. */
        UNFILLED,
        /** Keys may have been lost. Puts succeed, and only a replacement ends this state. */
        DAMAGED,
        /** The filter was deleted or has expired. Puts throw. */
        MISSING,
        /** The name now belongs to a filter of another key type or layout version. Puts throw. */
        INCOMPATIBLE,
        /** Redis did not answer in time, or refused. This state ends by itself when Redis is back. */
        UNREACHABLE
    }

    /**
     * A generation of a filter.
     *
     * @param id differs for each replacement
     * @param since when it went live, by Redis's clock
     * @param expectedKeys the number of keys that it is sized for
     * @param fpp the promised false-positive rate
     * @param seed the hash seed
     * @param layout how its memory is organised, in words meant for people
     * @param bytes the size of its bits
     * @param chunks the number of Redis keys that hold them
     */
    public record Live(
            String id,
            Instant since,
            long expectedKeys,
            double fpp,
            long seed,
            String layout,
            long bytes,
            int chunks) {}
}
