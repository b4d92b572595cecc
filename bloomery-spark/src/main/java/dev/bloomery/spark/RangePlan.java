package dev.bloomery.spark;

import dev.bloomery.internal.layout.Layout;

/**
 * How a filter is cut up for a build.
 *
 * @param ranges how many equal ranges there are; one task fills each
 * @param rangesPerFetch how many of them the driver fetches and writes at a time
 */
record RangePlan(int ranges, int rangesPerFetch) {
    /** The largest range, and the most that the driver fetches. The largest filter then has 1,024 ranges. */
    static final long MAX_BYTES = 16 << 20;

    /** Every range costs a shuffle block for each input partition, so more cores get no smaller ranges than this. */
    private static final long MIN_BYTES = 1 << 20;

    private static final int MAX_RANGES = 1024;

    static RangePlan of(Layout layout, int cores) {
        long bytes = layout.bytes();
        int ranges = Math.min(2, layout.grid().sections());
        while (bytes / ranges > MAX_BYTES || (ranges < Math.min(cores, MAX_RANGES) && bytes / ranges > 2 * MIN_BYTES)) {
            ranges *= 2;
        }
        long fitting = Long.highestOneBit(MAX_BYTES / (bytes / ranges));
        return new RangePlan(ranges, (int) Math.max(1, Math.min(fitting, ranges / 2)));
    }
}
