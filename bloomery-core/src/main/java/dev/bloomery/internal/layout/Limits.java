package dev.bloomery.internal.layout;

import dev.bloomery.internal.Arguments;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** What can be asked of a filter. Every check runs before anything is allocated. */
public final class Limits {
    public static final long MAX_KEYS = 100_000_000_000L;
    public static final int MAX_WORDS = Grid.MAX_LINES * Grid.LINE_WORDS;

    private Limits() {}

    public static long requireKeys(String argument, long keys) {
        Arguments.require(keys >= 1 && keys <= MAX_KEYS, argument, keys, "from 1 to " + MAX_KEYS);
        return keys;
    }

    /** The keys to size a filter for, given a user's count. A count of an empty source is no mistake. */
    public static long keysToSizeFor(long expectedKeys) {
        Arguments.require(
                expectedKeys >= 0 && expectedKeys <= MAX_KEYS, "expectedKeys", expectedKeys, "from 0 to " + MAX_KEYS);
        return Math.max(1, expectedKeys);
    }

    public static long requireMaxBytes(long maxBytes) {
        return Arguments.atLeast("maxBytes", maxBytes, 1);
    }

    /** The chance that an absent key has the same 64-bit hash as one of {@code keys}. No size lowers it. */
    public static double collisionRate(double keys) {
        return keys * 0x1p-64;
    }

    /** Collisions may use up half of a promised rate. Beyond that, the size needed grows without bound. */
    public static double lowestRate(long keys) {
        return 2 * collisionRate((double) keys);
    }

    public static void require(long keys, double fpp) {
        requireKeys("expectedKeys", keys);
        requireAtLeast(Arguments.fpp(fpp), lowestRate(keys), keys);
    }

    public static void requireAtLeast(double fpp, double lowest, long keys) {
        if (fpp < lowest) {
            double shown = new BigDecimal(lowest)
                    .round(new MathContext(2, RoundingMode.UP))
                    .doubleValue();
            throw new IllegalArgumentException("fpp " + fpp + " is lower than a 64-bit hash allows for " + keys
                    + (keys == 1 ? " key" : " keys") + "; the lowest possible rate is " + shown);
        }
    }

    /** Checks a number that may come from a file's header. */
    public static int requireField(String field, long value, int min, int max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(field + " " + value + " is outside " + min + " to " + max);
        }
        return (int) value;
    }

    public static int requireWords(long words) {
        if (words > MAX_WORDS) {
            throw tooLarge();
        }
        return (int) words;
    }

    public static IllegalArgumentException tooLarge() {
        return new IllegalArgumentException("the filter would pass the limit of 16 GiB; lower expectedKeys, raise fpp,"
                + " or split the keys over several filters");
    }
}
