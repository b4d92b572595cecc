package dev.bloomery.internal.format;

import dev.bloomery.internal.key.KeyTypeIds;
import dev.bloomery.internal.kind.Kinds;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.util.List;

/** All of a stored filter but its words. Only a header whose parts fit together can be constructed. */
public record Header(String keyTypeId, long seed, Settings settings, List<Segment.Info> segments) {
    public Header {
        if (!KeyTypeIds.isValid(keyTypeId)) {
            throw new IllegalArgumentException("the key type id is not well-formed");
        }
        if (!Kinds.of(settings.kind()).accepts(settings, segments)) {
            throw new IllegalArgumentException("the segments are not those of a " + settings.kind() + " filter");
        }
    }

    /** The oldest version of the format that can hold this filter, so that as many releases as possible read it. */
    int version() {
        return segments.stream()
                .mapToInt(segment -> segment.shape().formatVersion())
                .max()
                .orElse(1);
    }

    public long bodyBytes() {
        return segments.stream().mapToLong(segment -> segment.shape().bytes()).sum();
    }
}
