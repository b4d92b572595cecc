package dev.bloomery.internal.layout;

import java.util.Map;
import java.util.TreeMap;

/**
 * The false-positive rate of {@link TwoWordLayout}.
 *
 * <p>Take a line with {@code i} keys. Each has one of four words in a half, and one of the masks. If a share {@code x}
 * of the masks touches some bits, those bits of a word are all clear with a chance of {@code (1 - x/4)^i}. Inclusion and
 * exclusion over the subsets of an absent key's mask then gives the exact chance that the key passes one half. The two
 * halves are independent, and {@code i} is close to Poisson.
 */
final class TwoWordError {
    /** Past this many keys a line, more than two thirds of absent keys pass. */
    private static final int HOPELESS_LOAD = 250;

    /** By the keys in a line: the mean of the share of absent keys that pass one half, and the mean of its square. */
    private static final double[] PASS = new double[terms(HOPELESS_LOAD)];

    private static final double[] PASS_SQUARED = new double[PASS.length];

    static {
        Map<Double, Double> subsets = subsets();
        subsets.forEach((x, weight) -> addPowers(PASS, weight, 1 - x / 4));
        // The square is the chance that two absent keys both pass. One time in four they ask the same word.
        double[] sameWord = new double[PASS.length];
        subsets.forEach((x, weight) -> subsets.forEach((y, otherWeight) -> {
            addPowers(sameWord, weight * otherWeight / 4, 1 - (x + y - x * y) / 4);
            addPowers(PASS_SQUARED, weight * otherWeight * 3 / 4, 1 - (x + y) / 4);
        }));
        for (int keys = 1; keys < PASS.length; keys++) {
            PASS_SQUARED[keys] += sameWord[keys] * (1 + scatter(keys / 4.0));
        }
    }

    private TwoWordError() {}

    /** The rate at a mean of {@code load} keys a line, plus that many standard deviations of one line's rate. */
    static double rate(double load, double deviations) {
        if (load > HOPELESS_LOAD || load == 0) {
            return load == 0 ? 0 : 1;
        }
        double mean = 0;
        double meanSquare = 0;
        double covariance = 0;
        double chance = Math.exp(-load);
        for (int i = 0; i < terms(load); i++) {
            double pass = PASS[i] * PASS[i];
            mean += chance * pass;
            meanSquare += chance * PASS_SQUARED[i] * PASS_SQUARED[i];
            covariance += chance * pass * (i - load);
            chance *= load / (i + 1);
        }
        // The total of keys is fixed, which takes away the part of the variance that goes with a line's load.
        double variance = Math.max(0, meanSquare - mean * mean - covariance * covariance / load);
        return mean + deviations * Math.sqrt(variance);
    }

    private static int terms(double load) {
        return (int) (load + 10 * Math.sqrt(load) + 30);
    }

    /** For each share of the masks that touches a subset of a mask's bits: the signed number of such subsets a mask. */
    private static Map<Double, Double> subsets() {
        Map<Double, Double> weights = new TreeMap<>(Map.of(0.0, 1.0));
        for (int index = 0; index < Masks.COUNT; index += Long.SIZE) { // All rotations of a mask give the same.
            long mask = Masks.get(index);
            for (long subset = mask; subset != 0; subset = (subset - 1) & mask) {
                double sign = Long.bitCount(subset) % 2 == 0 ? 1 : -1;
                weights.merge(
                        (double) Masks.countTouching(subset) / Masks.COUNT,
                        sign * Long.SIZE / Masks.COUNT,
                        Double::sum);
            }
        }
        return weights;
    }

    private static void addPowers(double[] sums, double weight, double base) {
        double term = weight;
        for (int exponent = 0; exponent < sums.length; exponent++) {
            sums[exponent] += term;
            term *= base;
        }
    }

    /** The relative variance of the share that passes, among words with equally many keys. It goes with fill cubed. */
    private static double scatter(double keys) {
        double oneClear = Math.pow(61.0 / 64, keys);
        double twoClear = Math.pow(61.0 / 64 * 60 / 63, keys);
        double fillVariance = Math.max(0, (oneClear - twoClear) / 64 + twoClear - oneClear * oneClear);
        return Masks.BITS * Masks.BITS * fillVariance / ((1 - oneClear) * (1 - oneClear));
    }
}
