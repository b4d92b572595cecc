package dev.bloomery;

import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.kind.Kinds;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.table.Kind;

/** The size of a filter, worked out without allocating it. */
public final class FilterPlan {
    private final long keys;
    private final Kind.Plan plan;

    FilterPlan(long keys, Kind.Plan plan) {
        this.keys = keys;
        this.plan = plan;
    }

    /**
     * Plans a filter with default options. A growing filter is planned as it is after growing to that many keys, and a
     * time window for that many keys in each window, arriving evenly. A static filter of over two million keys may differ from its
     * plan by up to 1%.
     *
     * @throws IllegalArgumentException if no such filter can be built
     */
    public static FilterPlan of(FilterKind kind, long expectedKeys, double fpp) {
        long keys = Limits.keysToSizeFor(expectedKeys);
        return new FilterPlan(keys, Kinds.of(kind).plan(keys, Arguments.fpp(fpp)));
    }

    /** The memory in bits, as {@link FilterStats#bits} will report it. */
    public long bits() {
        return bytes() * Byte.SIZE;
    }

    /** The memory in bytes. A file is larger by its header: 132 bytes for most filters; see {@link LocalFilter#fileSize}. */
    public long bytes() {
        return plan.bytes();
    }

    /** The memory in bits for each expected key. */
    public double bitsPerKey() {
        return (double) bits() / keys;
    }

    /** The false-positive rate to expect with all keys in. It is under the rate that was asked for. */
    public double expectedFpp() {
        return plan.expectedRate();
    }

    /** How the memory is organised, in words meant for people. */
    public String layout() {
        return plan.layout();
    }

    @Override
    public String toString() {
        return bytes() + " bytes for " + keys + " keys (" + layout() + ")";
    }
}
