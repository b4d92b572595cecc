package dev.bloomery.bench.guard;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs rivals in turn, so that a machine whose speed drifts treats them alike. */
public final class Rounds {
    private Rounds() {}

    /** Returns the median result of each rival, after leaving out the first {@code warmUps} rounds. */
    public static double[] medians(int warmUps, int rounds, List<Callable<Double>> rivals) throws Exception {
        double[][] results = new double[rivals.size()][rounds];
        for (int round = -warmUps; round < rounds; round++) {
            for (int rival = 0; rival < rivals.size(); rival++) {
                results[rival][Math.max(0, round)] = rivals.get(rival).call();
            }
        }
        return Arrays.stream(results)
                .mapToDouble(all -> Arrays.stream(all).sorted().toArray()[rounds / 2])
                .toArray();
    }
}
