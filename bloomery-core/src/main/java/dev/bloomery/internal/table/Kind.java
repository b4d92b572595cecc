package dev.bloomery.internal.table;

import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Shape;
import java.time.InstantSource;
import java.util.List;

/** Describes one kind of filter: how large it is, what its file holds, and how that becomes a table. */
public interface Kind {
    /** The size of a filter that is not allocated yet. */
    record Plan(long bytes, double expectedRate, String layout) {}

    /** The number that stands for this kind in a file. It never changes. */
    int code();

    Plan plan(long keys, double fpp);

    /** Reads a segment's shape from a header. A kind with shapes of its own adds them here. */
    default Shape shape(Shape.Stored stored) {
        return Layout.of(stored);
    }

    /** Whether a filter of this kind can have these segments. They come from a file, so nothing else is checked yet. */
    boolean accepts(Settings settings, List<Segment.Info> segments);

    /** The table over accepted segments. It uses their words, and does not copy them. */
    Table open(Settings settings, List<Segment> segments, InstantSource clock);

    /** The layout of accepted segments, in words meant for people. */
    default String describe(List<Segment.Info> segments) {
        return segments.get(0).shape().toString();
    }
}
