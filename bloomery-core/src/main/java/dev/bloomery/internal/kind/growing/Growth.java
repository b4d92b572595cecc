package dev.bloomery.internal.kind.growing;

import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.layout.Sizing;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sizes the stages of a chain. Each stage doubles the chain's capacity, and gets a share of the promised rate; the
 * shares of any number of stages add up to less than one.
 */
public final class Growth {
    private static final int MAX_STAGES = 64;

    /** A stage that is yet to be allocated. */
    public record Step(Layout layout, long capacity) {}

    private final IntToDoubleFunction shares;
    private final double fpp;
    private final Step first;

    /** {@code shares} gives each stage's share of the rate. */
    public Growth(long firstCapacity, double fpp, IntToDoubleFunction shares) {
        this.shares = shares;
        this.fpp = Arguments.fpp(fpp);
        Layout layout = Sizing.smallestWithLines(firstCapacity, fpp * shares.applyAsDouble(0));
        if (layout == null) {
            throw Limits.tooLarge();
        }
        this.first = new Step(layout, firstCapacity);
    }

    /**
     * For a filter that may grow a millionfold. The first twenty stages get equal shares. The usual geometric series
     * would spend most of the rate on the first stages, which are tiny, and make the large ones cost more.
     */
    public static Growth unbounded(long firstCapacity, double fpp) {
        Limits.requireAtLeast(fpp, lowestUnboundedRate(firstCapacity), firstCapacity);
        return new Growth(firstCapacity, fpp, Growth::unboundedShare);
    }

    private static double unboundedShare(int stage) {
        return 0.04 * Math.pow(0.8, Math.max(0, stage - 19));
    }

    /** The lowest rate that {@link #unbounded} accepts. */
    public static double lowestUnboundedRate(long firstCapacity) {
        return lowestRate(firstCapacity, unboundedShare(0));
    }

    /** A hair more than the least, so that rounding cannot make the stated rate fail. */
    public static double lowestRate(long keys, double share) {
        return 1.001 * Limits.lowestRate(keys) / share;
    }

    /** The layout of a chain, in words. */
    public static String describe(int stages) {
        return "cache-line, " + stages + (stages == 1 ? " stage" : " stages");
    }

    public Step first() {
        return first;
    }

    /** The stage that follows others of that total capacity, made smaller if it must be; or null if none fits. */
    public @Nullable Step next(int stages, long capacity, long spareBytes) {
        double rate = fpp * shares.applyAsDouble(stages);
        for (long keys = capacity + first.capacity(); keys >= first.capacity() && stages < MAX_STAGES; keys /= 2) {
            Layout layout = Sizing.smallestWithLines(keys, rate);
            if (layout != null && layout.bytes() <= spareBytes) {
                return new Step(layout, keys);
            }
        }
        return null;
    }
}
