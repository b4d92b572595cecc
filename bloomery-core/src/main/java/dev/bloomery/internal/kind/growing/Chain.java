package dev.bloomery.internal.kind.growing;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.kernel.BitArray;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Bloom filters in a row, of which only the newest takes keys. The row itself is immutable, so a reader works on one
 * consistent view without a lock. Writers hold their table's lock.
 */
public final class Chain {
    /** Far enough from the ends of a long for a window to be added. */
    private static final long MAX_MILLIS = 1L << 62;

    /** One filter of a chain. In a time window, it takes keys until {@code endMillis}. */
    public static final class Stage {
        public final BitArray bits;
        final long capacity;
        public final long endMillis;
        long count;

        public Stage(Growth.Step step, long endMillis) {
            this(BitArray.empty(step.layout()), step.capacity(), 0, endMillis);
        }

        private Stage(BitArray bits, long capacity, long count, long endMillis) {
            this.bits = bits;
            this.capacity = capacity;
            this.count = count;
            this.endMillis = endMillis;
        }

        public boolean isFull() {
            return count >= capacity;
        }

        public void add(long hash) {
            bits.set(hash);
            count++;
        }
    }

    private final Stage[] stages;

    private Chain(Stage[] stages) {
        this.stages = stages;
    }

    static Chain of(List<Segment> segments) {
        return new Chain(segments.stream()
                .map(segment -> new Stage(
                        BitArray.over(segment),
                        segment.info().capacity(),
                        segment.info().count(),
                        segment.info().endMillis()))
                .toArray(Stage[]::new));
    }

    /** Whether stored stages are possible ones, oldest first. */
    public static boolean accepts(List<Segment.Info> stages) {
        long earliest = -MAX_MILLIS;
        for (Segment.Info stage : stages) {
            if (!(stage.shape() instanceof Layout layout)
                    || stage.capacity() < 1
                    || stage.capacity() > layout.grid().bits()
                    || stage.count() < 0
                    || stage.count() > Limits.MAX_KEYS
                    || stage.endMillis() < earliest
                    || stage.endMillis() > MAX_MILLIS) {
                return false;
            }
            earliest = stage.endMillis();
        }
        return true;
    }

    public int length() {
        return stages.length;
    }

    public Stage stage(int index) {
        return stages[index];
    }

    public Stage newest() {
        return stages[stages.length - 1];
    }

    public Chain with(Stage stage) {
        Stage[] longer = Arrays.copyOf(stages, stages.length + 1);
        longer[stages.length] = stage;
        return new Chain(longer);
    }

    /** The chain without its oldest stages. */
    public Chain from(int first) {
        return first == 0 ? this : new Chain(Arrays.copyOfRange(stages, first, stages.length));
    }

    /** The index of the newest stage that holds the hash, looking no further back than {@code first}; or -1. */
    public int find(long hash, int first) {
        for (int i = stages.length - 1; i >= first; i--) {
            if (stages[i].bits.contains(hash)) {
                return i;
            }
        }
        return -1;
    }

    /** Asks the stages in turn, newest first because it is the largest, about the hashes that none has had so far. */
    public void containsEach(long[] hashes, int total, boolean[] answers) {
        long[] open = new long[Math.min(total, Table.BATCH)];
        int[] origins = new int[open.length];
        int[] found = new int[open.length];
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

    /** A lookup reads the first line in every stage, and a put all lines in the newest. */
    public void prefetch(long hash) {
        for (int i = 0; i < stages.length; i++) {
            stages[i].bits.prefetchOne(hash, i == stages.length - 1);
        }
    }

    public boolean isOverfilled() {
        for (Stage stage : stages) {
            if (stage.count > stage.capacity) {
                return true;
            }
        }
        return false;
    }

    long bytes() {
        return Arrays.stream(stages)
                .mapToLong(stage -> stage.bits.layout().bytes())
                .sum();
    }

    public long capacity() {
        return Arrays.stream(stages).mapToLong(stage -> stage.capacity).sum();
    }

    public long count() {
        return Arrays.stream(stages).mapToLong(stage -> stage.count).sum();
    }

    List<Segment> segments() {
        List<Segment> segments = new ArrayList<>();
        for (Stage stage : stages) {
            Segment.Info info = new Segment.Info(stage.bits.layout(), stage.capacity, stage.count, stage.endMillis);
            segments.add(new Segment(info, stage.bits.words()));
        }
        return segments;
    }

    /** Reads every bit. The other figures come from the caller, who has read them under the lock. */
    public FilterStats stats(long keys, boolean saturated, long expectedKeys, double fpp) {
        long setBits = 0;
        double rate = 0;
        for (Stage stage : stages) {
            var occupancy = stage.bits.measure();
            setBits += occupancy.setBits();
            rate += (1 - rate) * occupancy.rate();
        }
        long bits = bytes() * Byte.SIZE;
        return new FilterStats(
                bits, setBits == 0 ? 0 : (double) setBits / bits, keys, rate, saturated, expectedKeys, fpp);
    }
}
