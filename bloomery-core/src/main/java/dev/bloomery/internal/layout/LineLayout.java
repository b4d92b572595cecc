package dev.bloomery.internal.layout;

import static dev.bloomery.internal.layout.Grid.LINE_WORDS;

import dev.bloomery.internal.store.Words;

/**
 * The fast layout: a key picks a 512-bit cache line and sets one bit in each of its eight words. A lookup then costs
 * one cache miss. Rates below about 0.1% take more lines a key, each picked independently within the key's section.
 *
 * <p>Lines get unequal numbers of keys, which costs 5 to 10% more memory than the classic layout. A line with {@code
 * i} keys lets an absent key pass with a chance of {@code (1 - (63/64)^i)^8}, and {@code i} is close to Poisson.
 */
public final class LineLayout extends Layout {
    static final int CODE = 1;
    public static final int MAX_LINES_PER_KEY = MAX_PROBES / LINE_WORDS;

    /** Past this many keys a line, more than two thirds of absent keys pass. */
    private static final int HOPELESS_LOAD = 200;

    private final int linesPerKey;

    public LineLayout(Grid grid, int linesPerKey) {
        super(grid, linesPerKey * LINE_WORDS);
        this.linesPerKey = linesPerKey;
    }

    public int linesPerKey() {
        return linesPerKey;
    }

    /** The value from which a key's {@code n}th line and its bits there are taken. */
    public static long source(long hash, int n) {
        return n == 0 ? hash : Mixing.remix(hash, n);
    }

    /** The line that a key uses first. It lies in the key's section, because both go by the hash's top bits. */
    public int firstLine(long hash) {
        return (int) Mixing.scale(hash, lines);
    }

    /** A line that a key uses after its first. */
    public int laterLine(long hash, long source) {
        return section(hash) * sectionLines + (int) Mixing.scale(source, sectionLines);
    }

    /** Eight 6-bit numbers, from the top down: the bit to use in each word of a line. */
    public static long pattern(long source) {
        return source * Mixing.GOLDEN;
    }

    @Override
    public long position(long hash, int probe) {
        int n = probe / LINE_WORDS;
        int word = probe % LINE_WORDS;
        long source = source(hash, n);
        long line = n == 0 ? firstLine(hash) : laterLine(hash, source);
        return line * Grid.LINE_BITS + word * 64L + ((pattern(source) >>> (58 - 6 * word)) & 63);
    }

    @Override
    public int probesPerLine() {
        return LINE_WORDS;
    }

    @Override
    double sectionRate(double keys, double deviations) {
        double load = keys * linesPerKey / sectionLines;
        if (load > HOPELESS_LOAD || load == 0) {
            return load == 0 ? 0 : 1;
        }
        double mean = 0;
        double meanSquare = 0;
        double covariance = 0;
        double chance = Math.exp(-load);
        double oneClear = 1;
        double twoClear = 1;
        for (int i = 0; i < load + 10 * Math.sqrt(load) + 30; i++) {
            double fill = 1 - oneClear;
            double pass = eighthPower(fill);
            mean += chance * pass;
            meanSquare += chance * eighthPower((fill + 63 * (1 - 2 * oneClear + twoClear)) / 64);
            covariance += chance * pass * (i - load);
            chance *= load / (i + 1);
            oneClear *= 63.0 / 64;
            twoClear *= 62.0 / 64;
        }
        // The total of keys is fixed, which takes away the part of the variance that goes with a line's load.
        double variance = Math.max(0, meanSquare - mean * mean - covariance * covariance / load);
        return Math.pow(mean + deviations * Math.sqrt(variance / lines), linesPerKey);
    }

    private static double eighthPower(double x) {
        double fourth = x * x * x * x;
        return fourth * fourth;
    }

    @Override
    double measureSection(Words words, int firstWord, Occupancy.Tally tally) {
        double passingPatterns = 0;
        for (int line = 0; line < sectionLines; line++) {
            long patterns = 1;
            for (int word = 0; word < LINE_WORDS; word++) {
                int set = Long.bitCount(words.get(firstWord + line * LINE_WORDS + word));
                tally.setBits += set;
                patterns *= set;
            }
            passingPatterns += (double) patterns;
        }
        return Math.pow(passingPatterns * 0x1p-48 / sectionLines, linesPerKey);
    }

    @Override
    long usableBits() {
        return grid().bits();
    }

    @Override
    public Stored stored() {
        return new Stored(CODE, linesPerKey, lines);
    }

    @Override
    public String toString() {
        return "cache-line, " + linesPerKey + (linesPerKey == 1 ? " line" : " lines") + " a key";
    }
}
