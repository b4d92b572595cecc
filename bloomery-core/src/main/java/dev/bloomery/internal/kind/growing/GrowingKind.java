package dev.bloomery.internal.kind.growing;

import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.table.Kind;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.internal.table.Table;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A growing filter is a segment for each stage. It is planned as it is after growing to the number of keys. */
public final class GrowingKind implements Kind {
    public static final long FIRST_CAPACITY = 1024;

    /** Rates are searched in steps of a thousandth. */
    private static final double RATE_STEPS = 1000;

    @Override
    public int code() {
        return 2;
    }

    @Override
    public Plan plan(long keys, double fpp) {
        Plan plan = grownTo(keys, fpp);
        if (plan == null) {
            Limits.requireAtLeast(fpp, lowestRate(keys, fpp), keys);
            throw Limits.tooLarge();
        }
        return plan;
    }

    @Override
    public boolean accepts(Settings settings, List<Segment.Info> segments) {
        return !segments.isEmpty()
                && segments.get(0).capacity() == settings.expectedKeys()
                && Chain.accepts(segments)
                && segments.stream().allMatch(stage -> stage.endMillis() == 0 && stage.count() <= stage.capacity());
    }

    @Override
    public Table open(Settings settings, List<Segment> segments, InstantSource clock) {
        return new GrowingTable(settings, segments);
    }

    @Override
    public String describe(List<Segment.Info> segments) {
        return Growth.describe(segments.size());
    }

    /** Null if the rate is too low for the filter to get that far. */
    private static @Nullable Plan grownTo(long keys, double fpp) {
        if (fpp < Growth.lowestUnboundedRate(FIRST_CAPACITY)) {
            return null;
        }
        Growth growth = Growth.unbounded(FIRST_CAPACITY, fpp);
        int stages = 0;
        long capacity = 0;
        long bytes = 0;
        double rate = 0;
        while (capacity < keys) {
            Growth.Step step = growth.next(stages++, capacity, Long.MAX_VALUE);
            if (step == null) {
                return null;
            }
            rate += step.layout().expectedRate((double) Math.min(step.capacity(), keys - capacity));
            capacity += step.capacity();
            bytes += step.layout().bytes();
        }
        return new Plan(bytes, rate, Growth.describe(stages));
    }

    /** Stages shrink to fit their share of the rate, so there is no formula for this. */
    private static double lowestRate(long keys, double tooLow) {
        int low = (int) Math.floor(RATE_STEPS * Math.log(tooLow));
        int high = -1;
        while (high - low > 1) {
            int middle = (low + high) / 2;
            if (grownTo(keys, Math.exp(middle / RATE_STEPS)) == null) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return Math.exp(high / RATE_STEPS);
    }
}
