package dev.bloomery.internal.kind.bloom;

import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Shape;
import dev.bloomery.internal.layout.Sizing;
import dev.bloomery.internal.layout.TwoWordLayout;
import dev.bloomery.internal.table.Kind;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.internal.table.Table;
import java.time.InstantSource;
import java.util.List;

/** A Bloom filter is one segment of bits. */
public final class BloomKind implements Kind {
    @Override
    public int code() {
        return 1;
    }

    @Override
    public Plan plan(long keys, double fpp) {
        return plan(Sizing.fastest(keys, fpp), keys);
    }

    public static Plan plan(Layout layout, long keys) {
        return new Plan(layout.bytes(), layout.expectedRate((double) keys), layout.toString());
    }

    @Override
    public Shape shape(Shape.Stored stored) {
        return stored.code() == TwoWordLayout.CODE ? TwoWordLayout.of(stored) : Layout.of(stored);
    }

    @Override
    public boolean accepts(Settings settings, List<Segment.Info> segments) {
        return segments.size() == 1 && segments.get(0).shape() instanceof Layout;
    }

    @Override
    public Table open(Settings settings, List<Segment> segments, InstantSource clock) {
        return new BloomTable(settings, BitArray.over(segments.get(0)));
    }
}
