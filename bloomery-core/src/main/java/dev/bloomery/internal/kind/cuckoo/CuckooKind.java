package dev.bloomery.internal.kind.cuckoo;

import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Shape;
import dev.bloomery.internal.store.HeapWords;
import dev.bloomery.internal.table.Kind;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.internal.table.Table;
import java.time.InstantSource;
import java.util.List;

/** A cuckoo filter is one segment of buckets, with the count of its fingerprints. */
public final class CuckooKind implements Kind {
    @Override
    public int code() {
        return 4;
    }

    @Override
    public Plan plan(long keys, double fpp) {
        CuckooShape shape = CuckooShape.of(keys, fpp);
        return new Plan(shape.bytes(), shape.expectedRate(keys), shape.toString());
    }

    @Override
    public boolean accepts(Settings settings, List<Segment.Info> segments) {
        return segments.size() == 1
                && segments.get(0).shape() instanceof CuckooShape shape
                && segments.get(0).count() >= 0
                && segments.get(0).count() <= shape.slots();
    }

    @Override
    public Table open(Settings settings, List<Segment> segments, InstantSource clock) {
        CuckooShape shape = (CuckooShape) segments.get(0).info().shape();
        long count = segments.get(0).info().count();
        Buckets buckets = new Buckets(shape, segments.get(0).words());
        // Puts and removes would take a wrong count out of its range. A mapped table has neither.
        if (buckets.words() instanceof HeapWords && buckets.used() != count) {
            throw new IllegalArgumentException("the header counts " + count + " keys, but there are " + buckets.used());
        }
        return new CuckooTable(settings, shape, buckets.words(), count);
    }

    @Override
    public Shape shape(Shape.Stored stored) {
        return stored.code() == CuckooShape.CODE
                ? new CuckooShape(stored.size(), stored.parameter())
                : Layout.of(stored);
    }
}
