package dev.bloomery.internal.kind.counting;

import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Shape;
import dev.bloomery.internal.layout.Sizing;
import dev.bloomery.internal.table.Kind;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.internal.table.Table;
import java.time.InstantSource;
import java.util.List;

/** A counting filter is a segment of bits and a segment of counters. */
public final class CountingKind implements Kind {
    @Override
    public int code() {
        return 3;
    }

    @Override
    public Plan plan(long keys, double fpp) {
        Layout layout = Sizing.fastest(keys, fpp);
        return new Plan(
                layout.bytes() + CounterShape.of(layout).bytes(),
                layout.expectedRate((double) keys),
                layout.toString());
    }

    @Override
    public boolean accepts(Settings settings, List<Segment.Info> segments) {
        return segments.size() == 2
                && segments.get(0).shape() instanceof Layout layout
                && segments.get(1).shape().equals(CounterShape.of(layout));
    }

    @Override
    public Table open(Settings settings, List<Segment> segments, InstantSource clock) {
        return new CountingTable(
                settings, BitArray.over(segments.get(0)), segments.get(1).words());
    }

    @Override
    public Shape shape(Shape.Stored stored) {
        return stored.code() == CounterShape.CODE ? CounterShape.of(stored) : Layout.of(stored);
    }
}
