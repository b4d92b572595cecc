package dev.bloomery.internal.kind.window;

import dev.bloomery.internal.kind.growing.Chain;
import dev.bloomery.internal.kind.growing.Growth;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.table.Kind;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.internal.table.Table;
import java.time.InstantSource;
import java.util.List;

/** A time window is a segment for each stage of each slice. It is planned for keys that arrive evenly. */
public final class WindowKind implements Kind {
    static final int SLICES = 4;
    static final int LIVE_SLICES = SLICES + 1;

    @Override
    public int code() {
        return 5;
    }

    @Override
    public Plan plan(long keys, double fpp) {
        Growth.Step slice = sliceGrowth(keys, fpp).first();
        return new Plan(
                LIVE_SLICES * slice.layout().bytes(),
                LIVE_SLICES * slice.layout().expectedRate((double) slice.capacity()),
                Growth.describe(LIVE_SLICES));
    }

    @Override
    public boolean accepts(Settings settings, List<Segment.Info> segments) {
        return Chain.accepts(segments);
    }

    @Override
    public Table open(Settings settings, List<Segment> segments, InstantSource clock) {
        return new WindowTable(settings, clock, segments);
    }

    @Override
    public String describe(List<Segment.Info> segments) {
        return Growth.describe(segments.size());
    }

    /**
     * A slice grows only in a burst: half of the slice's rate goes to its first stage. The rate must be high enough for
     * a third stage of full size; with the smaller ones after it, a tenfold burst fits.
     */
    static Growth sliceGrowth(long windowKeys, double fpp) {
        long capacity = (windowKeys + SLICES - 1) / SLICES;
        Limits.requireAtLeast(fpp, Growth.lowestRate(4 * capacity, sliceShare(2)), windowKeys);
        return new Growth(capacity, fpp, WindowKind::sliceShare);
    }

    private static double sliceShare(int stage) {
        return 1.0 / (stage + 1) / (stage + 2) / LIVE_SLICES;
    }
}
