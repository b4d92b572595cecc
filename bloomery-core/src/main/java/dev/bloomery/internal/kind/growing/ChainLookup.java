package dev.bloomery.internal.kind.growing;

import dev.bloomery.internal.table.Table;
import java.util.Arrays;

/** One batch lookup in a chain: each stage in turn is asked about the hashes that are still in question. */
final class ChainLookup {
    private final long[] open;
    private final int[] origins;
    private final int[] found;

    ChainLookup(int count) {
        int size = Math.min(count, Table.BATCH);
        this.open = new long[size];
        this.origins = new int[size];
        this.found = new int[size];
    }

    void run(Chain.Stage[] stages, long[] hashes, int total, boolean[] answers) {
        Arrays.fill(answers, 0, total, false);
        for (int from = 0, size; from < total; from += size) {
            size = Math.min(total - from, open.length);
            int count = size;
            System.arraycopy(hashes, from, open, 0, count);
            Arrays.setAll(origins, i -> i);
            for (int s = stages.length - 1; s >= 0; s--) {
                // The last open hash fills each gap. From the back, it is never one that was found.
                for (int f = stages[s].bits.findFew(open, count, found) - 1; f >= 0; f--) {
                    int gap = found[f];
                    answers[from + origins[gap]] = true;
                    count--;
                    open[gap] = open[count];
                    origins[gap] = origins[count];
                }
            }
        }
    }
}
