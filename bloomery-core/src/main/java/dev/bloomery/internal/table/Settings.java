package dev.bloomery.internal.table;

import dev.bloomery.FilterKind;
import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.layout.Limits;
import java.time.Duration;

/**
 * What a table was asked to be. For a growing filter, {@code expectedKeys} is its first capacity; for a time window,
 * the keys of one window.
 */
public record Settings(FilterKind kind, long expectedKeys, double fpp, long maxBytes, long windowMillis) {
    public static final long NO_CAP = Long.MAX_VALUE;
    public static final Duration MAX_WINDOW = Duration.ofDays(36_500);

    public Settings {
        Limits.requireKeys("expectedKeys", expectedKeys);
        Arguments.fpp(fpp);
        Limits.requireMaxBytes(maxBytes);
        if (kind == FilterKind.WINDOW ? windowMillis < 1 || windowMillis > MAX_WINDOW.toMillis() : windowMillis != 0) {
            throw new IllegalArgumentException("a " + kind + " filter cannot have a window of " + windowMillis + " ms");
        }
    }

    /** The settings of a kind with a fixed size. */
    public Settings(FilterKind kind, long expectedKeys, double fpp) {
        this(kind, expectedKeys, fpp, NO_CAP, 0);
    }

    /** The filter in a few words, for its {@code toString}. */
    public String describe(String keyTypeId) {
        return kind + " filter of " + keyTypeId + " keys at a rate of " + fpp;
    }

    public void requireRoomFor(long bytes) {
        if (bytes > maxBytes) {
            throw new IllegalArgumentException(
                    "maxBytes is " + maxBytes + ", but this filter needs " + bytes + " bytes before it grows at all");
        }
    }
}
