package dev.bloomery.internal.kind.fuse;

import dev.bloomery.internal.layout.Shape;
import dev.bloomery.internal.table.Kind;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.internal.table.Table;
import java.time.InstantSource;
import java.util.List;

/** A static filter is a segment that lists its shards, and a segment of slots with the count of its keys. */
public final class FuseKind implements Kind {
    @Override
    public int code() {
        return 6;
    }

    /** Takes the shards to be equal. Real ones differ a little, and so may each have a block more or less. */
    @Override
    public Plan plan(long keys, double fpp) {
        int shards = FuseSizing.shards(keys);
        int blockBits = FuseSizing.blockBits(keys / shards);
        long blocks = (long) shards * (FuseSizing.starts(keys / shards, blockBits) + Shard.TAIL_BLOCKS);
        ShardShape list = new ShardShape(shards, blockBits);
        SlotShape slots = new SlotShape(blocks << blockBits, FuseSizing.width(keys, fpp));
        return new Plan(list.bytes() + slots.bytes(), FuseSizing.rate(keys, slots.width()), slots + ", " + list);
    }

    @Override
    public Shape shape(Shape.Stored stored) {
        return switch (stored.code()) {
            case ShardShape.CODE -> ShardShape.of(stored);
            case SlotShape.CODE -> new SlotShape(stored.size(), stored.parameter());
            default -> throw new IllegalArgumentException("layout " + stored.code() + " is unknown for this kind");
        };
    }

    @Override
    public boolean accepts(Settings settings, List<Segment.Info> segments) {
        return segments.size() == 2
                && segments.get(0).shape() instanceof ShardShape
                && segments.get(1).shape() instanceof SlotShape shape
                && segments.get(1).count() >= 0
                && segments.get(1).count() <= shape.slots()
                && Math.max(1, segments.get(1).count()) == settings.expectedKeys();
    }

    @Override
    public Table open(Settings settings, List<Segment> segments, InstantSource clock) {
        return new FuseTable(settings, segments.get(0), segments.get(1));
    }

    @Override
    public String describe(List<Segment.Info> segments) {
        return segments.get(1).shape() + ", " + segments.get(0).shape();
    }
}
