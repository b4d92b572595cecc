package dev.bloomery.internal;

import java.time.Duration;

/** Checks of what users pass in. Each error gives the argument's name, its value and the rule. */
public final class Arguments {
    private Arguments() {}

    /** {@code rule} completes "it must be". Never pass a secret as the value. */
    public static void require(boolean holds, String name, Object value, String rule) {
        if (!holds) {
            throw new IllegalArgumentException(name + " is " + value + "; it must be " + rule);
        }
    }

    public static long atLeast(String name, long value, long least) {
        require(value >= least, name, value, "at least " + least);
        return value;
    }

    public static double fpp(double fpp) {
        require(fpp > 0 && fpp < 1, "fpp", fpp, "above 0 and below 1, such as 0.01");
        return fpp;
    }

    public static Duration within(String name, Duration value, Duration shortest, Duration longest) {
        require(
                value.compareTo(shortest) >= 0 && value.compareTo(longest) <= 0,
                name,
                value,
                "from " + spell(shortest) + " to " + spell(longest));
        return value;
    }

    private static String spell(Duration time) {
        if (time.toDays() > 0 && time.equals(Duration.ofDays(time.toDays()))) {
            return time.toDays() + (time.toDays() == 1 ? " day" : " days");
        }
        return time.toMillisPart() == 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
    }
}
