package dev.bloomery.bench.filters;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Times lookups of several filters in one process. They take turns in short rounds, so that a drift in the machine's
 * speed meets all alike. The keys are those of {@link LongLookup}.
 */
final class Turns {
    private static final int BATCHES = 2048;
    private static final int ROUND_BATCHES = 128;
    private static final int WARM_UP_ROUNDS = 16;
    private static final int ROUNDS = 31;

    private Turns() {}

    /** Returns the median nanoseconds a key of each contender. A contender looks up a batch, and returns any count. */
    static double[] nanosPerLookup(int size, List<ToIntFunction<long[]>> contenders) {
        long[][] batches = IntStream.range(0, BATCHES)
                .mapToObj(batch -> Keys.lookups(size, batch).map(Keys::number).toArray())
                .toArray(long[][]::new);
        double[][] nanos = new double[contenders.size()][ROUNDS];
        int next = 0;
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (int i = 0; i < contenders.size(); i++) {
                long found = 0;
                long start = System.nanoTime();
                for (int batch = 0; batch < ROUND_BATCHES; batch++) {
                    found += contenders.get(i).applyAsInt(batches[next++ % BATCHES]);
                }
                nanos[i][Math.max(0, round)] = (System.nanoTime() - start) / ((double) ROUND_BATCHES * Keys.BATCH);
                if (found == 0) {
                    throw new IllegalStateException("contender " + i + " found no key");
                }
            }
        }
        return Arrays.stream(nanos).mapToDouble(Turns::median).toArray();
    }

    static double median(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return sorted[sorted.length / 2];
    }

    /** The sizes that the arguments name, or the usual three. */
    static List<Integer> sizes(String[] arguments) {
        return arguments.length == 0
                ? List.of(100_000, 10_000_000, 100_000_000)
                : Arrays.stream(arguments).map(Integer::valueOf).toList();
    }
}
