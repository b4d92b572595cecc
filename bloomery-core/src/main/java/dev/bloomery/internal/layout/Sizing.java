package dev.bloomery.internal.layout;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Picks a layout and the smallest size at which it keeps a rate.
 *
 * <p>The rate is promised for the user's filter, not for the average one, so sizes allow for a filter three standard
 * deviations worse than the mean. At 1% that costs 2% of memory with 10,000 keys, and next to nothing with a million.
 */
public final class Sizing {
    private static final double DEVIATIONS = 3;

    /** Aim a little under the promise, so that a large filter does not sit exactly on it. */
    public static final double AIM = 0.99;

    /** What speed may cost in memory. */
    private static final double ALLOWANCE = 1.10;

    /** What the two-word layout may cost, over the textbook size. */
    private static final double TWO_WORD_ALLOWANCE = 1.15;

    /** Below this many keys the textbook size is out of reach, and the allowance counts from the classic layout. */
    private static final long TEXTBOOK_KEYS = 10_000;

    private Sizing() {}

    /** The layout with the fewest cache misses among those within the memory allowance. */
    public static Layout fastest(long keys, double fpp) {
        Layout classic = smallest(keys, fpp);
        double allowedBits = ALLOWANCE * (keys < TEXTBOOK_KEYS ? classic.grid().bits() : textbookBits(keys, fpp));
        for (int linesPerKey = 1; linesPerKey <= LineLayout.MAX_LINES_PER_KEY; linesPerKey++) {
            Layout layout = withLines(keys, fpp, linesPerKey);
            if (layout != null && layout.grid().bits() <= allowedBits) {
                return layout;
            }
        }
        return classic;
    }

    /** The two-word layout if it is within its own allowance, and otherwise the same as {@link #fastest}. */
    public static Layout fastestLookups(long keys, double fpp) {
        Limits.require(keys, fpp);
        Layout layout = search(keys, fpp, TwoWordLayout::new);
        return layout != null && layout.grid().bits() <= TWO_WORD_ALLOWANCE * textbookBits(keys, fpp)
                ? layout
                : fastest(keys, fpp);
    }

    /** The classic layout of least memory. */
    public static Layout smallest(long keys, double fpp) {
        Limits.require(keys, fpp);
        int ideal = (int) Math.round(-Math.log(fpp) / Math.log(2));
        Layout best = null;
        for (int k = Math.max(1, ideal - 2); k <= Math.min(Layout.MAX_PROBES, ideal + 2); k++) {
            int probes = k;
            best = smaller(best, search(keys, fpp, grid -> new ClassicLayout(grid, probes)));
        }
        if (best == null) {
            throw Limits.tooLarge();
        }
        return best;
    }

    /** The cache-line layout of least memory, or null if the hash or the size limit rules the request out. */
    public static @Nullable Layout smallestWithLines(long keys, double fpp) {
        Layout best = null;
        for (int n = 1; n <= LineLayout.MAX_LINES_PER_KEY && fpp >= Limits.lowestRate(keys); n++) {
            best = smaller(best, withLines(keys, fpp, n));
        }
        return best;
    }

    /** The smallest layout with so many lines for each key, or null if there is none. */
    public static @Nullable Layout withLines(long keys, double fpp, int linesPerKey) {
        return search(keys, fpp, grid -> new LineLayout(grid, linesPerKey));
    }

    private static @Nullable Layout smaller(@Nullable Layout first, @Nullable Layout second) {
        return first == null || (second != null && second.words() < first.words()) ? second : first;
    }

    private static @Nullable Layout search(long keys, double fpp, Function<Grid, Layout> layouts) {
        Layout best = null;
        int low = (int) Math.max(1, textbookBits(keys, fpp) / Grid.LINE_BITS);
        int high = Grid.MAX_LINES;
        while (low <= high) {
            // Until some size works, double instead of bisecting: the answer is near the low end.
            int lines = best == null ? (int) Math.min(2L * low, high) : (low + high) >>> 1;
            Layout layout = layouts.apply(Grid.atLeast(lines));
            if (layout.rate((double) keys, DEVIATIONS) <= fpp * AIM) {
                best = layout;
                high = lines - 1;
            } else {
                low = lines + 1;
            }
        }
        return best;
    }

    private static double textbookBits(long keys, double fpp) {
        return -keys * Math.log(fpp) / (Math.log(2) * Math.log(2));
    }
}
