package dev.bloomery.guard.internal.read;

import dev.bloomery.guard.spi.CacheKey;
import dev.bloomery.guard.spi.Verdict;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One key on its way through the caches to the database. It belongs to the thread that asks. */
final class Lookup {
    final @Nullable Object key;
    final Verdict verdict;
    /** Null if the key bypasses the caches and shares no load. */
    final @Nullable CacheKey address;

    /** Whether an absence from before this lookup began counts only after a barrier, which it has not passed yet. */
    boolean needsBarrier;

    /** Whether it has met such an absence. */
    boolean metAbsence;

    boolean barrierFailed;

    @Nullable
    Object absenceToken;

    @Nullable
    Object valueToken;

    /** From {@link SingleFlight#arrive}. */
    long arrival;

    long completions;

    boolean answered;
    /** Whether the answer came from this lookup's own loader. */
    boolean loaded;
    /** Null for an absent key. */
    @Nullable
    Object value;

    Lookup(@Nullable Object key, Verdict verdict, @Nullable CacheKey address) {
        this.key = key;
        this.verdict = verdict;
        this.address = address;
    }

    CacheKey cacheKey() {
        return Objects.requireNonNull(address);
    }

    void answer(@Nullable Object found) {
        answered = true;
        value = found;
    }

    void load(@Nullable Object found) {
        loaded = true;
        answer(found);
    }

    /** Takes the result of a load that began before this lookup did, unless that is an absence which needs a barrier. */
    boolean answerFromEarlier(@Nullable Object found) {
        if (found != null || !needsBarrier) {
            answer(found);
        }
        metAbsence = !answered;
        return answered;
    }
}
