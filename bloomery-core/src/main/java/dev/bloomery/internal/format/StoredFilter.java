package dev.bloomery.internal.format;

import dev.bloomery.FilterFormatException;
import dev.bloomery.internal.kind.Kinds;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.internal.table.Table;
import java.time.InstantSource;
import java.util.List;

/** A whole stored filter. The segments are those that the header lists. */
public record StoredFilter(Header header, List<Segment> segments) {
    public static StoredFilter of(String keyTypeId, long seed, Settings settings, List<Segment> segments) {
        List<Segment.Info> infos = segments.stream().map(Segment::info).toList();
        return new StoredFilter(new Header(keyTypeId, seed, settings, infos), segments);
    }

    /** The table over the segments' words. {@code source} names the input in messages. */
    public Table open(InstantSource clock, String source) throws FilterFormatException {
        try {
            return Kinds.of(header.settings().kind()).open(header.settings(), segments, clock);
        } catch (IllegalArgumentException e) {
            throw HeaderCodec.damaged(source, "it is not a possible filter: " + e.getMessage());
        }
    }
}
