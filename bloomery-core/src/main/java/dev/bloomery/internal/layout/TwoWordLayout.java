package dev.bloomery.internal.layout;

import static dev.bloomery.internal.layout.Grid.LINE_WORDS;

import dev.bloomery.internal.store.Words;

/**
 * The layout with the fastest single lookups: a key picks one word in each half of a cache line, and sets the three bits
 * of a {@linkplain Masks mask} in each. That is one cache miss, as in {@link LineLayout}, but fewer instructions, so the
 * CPU has more lookups under way at once.
 *
 * <p>Six bits a key suit rates from about 0.5% to 10%. Lower rates need much more memory, because an absent key passes a
 * word in which any key has its mask. {@link TwoWordError} has the formula.
 *
 * <p>The top 36 bits of the {@link #source} pick the first word, and the low 22 everything else, so the choices are independent.
 */
public final class TwoWordLayout extends Layout {
    public static final int CODE = 5;
    private static final int PROBES = 2 * Masks.BITS;
    private static final int HALF = LINE_WORDS / 2;

    public TwoWordLayout(Grid grid) {
        super(grid, PROBES);
    }

    public static TwoWordLayout of(Stored stored) {
        Limits.requireField("probes a key", stored.parameter(), PROBES, PROBES);
        return new TwoWordLayout(storedGrid(stored));
    }

    /**
     * The value from which a key's words and masks are taken. This undoes the last step of XXH3 for eight bytes, so that
     * a lookup of a long can leave out both. The top 28 bits stay, and with them the section.
     */
    public static long source(long hash) {
        return hash ^ (hash >>> 28) ^ (hash >>> 56);
    }

    /** Any of the filter's words. There are under 2^28 lines, so the product fits 64 bits. */
    public static long firstWord(long source, long lines) {
        return ((source >>> 28) * lines) >>> 33;
    }

    /** A word in the other half of the same line. */
    public static int secondWord(long source, int firstWord) {
        return firstWord ^ ((int) source & (HALF - 1)) ^ HALF;
    }

    public static long firstMask(long source) {
        return Masks.get((int) source >>> 2);
    }

    public static long secondMask(long source) {
        return Masks.get((int) source >>> 12);
    }

    @Override
    public long position(long hash, int probe) {
        long source = source(hash);
        int first = (int) firstWord(source, lines);
        long word = probe < Masks.BITS ? first : secondWord(source, first);
        long mask = probe < Masks.BITS ? firstMask(source) : secondMask(source);
        for (int skipped = 0; skipped < probe % Masks.BITS; skipped++) {
            mask &= mask - 1;
        }
        return word * Long.SIZE + Long.numberOfTrailingZeros(mask);
    }

    @Override
    public int probesPerLine() {
        return PROBES;
    }

    @Override
    double sectionRate(double keys, double deviations) {
        return TwoWordError.rate(keys / sectionLines, deviations / Math.sqrt(lines));
    }

    @Override
    double measureSection(Words words, int firstWord, Occupancy.Tally tally) {
        long passing = 0;
        for (int line = 0; line < sectionLines; line++) {
            int at = firstWord + line * LINE_WORDS;
            passing += measureHalf(words, at, tally) * measureHalf(words, at + HALF, tally);
        }
        double choices = HALF * Masks.COUNT;
        return (double) passing / (choices * choices * sectionLines);
    }

    /** Returns how many choices of a word and a mask pass, and adds the set bits to the tally. */
    private static long measureHalf(Words words, int from, Occupancy.Tally tally) {
        long passing = 0;
        for (int at = from; at < from + HALF; at++) {
            long word = words.get(at);
            tally.setBits += Long.bitCount(word);
            passing += Masks.countWithin(word);
        }
        return passing;
    }

    @Override
    long usableBits() {
        return grid().bits();
    }

    @Override
    public Stored stored() {
        return new Stored(CODE, PROBES, lines);
    }

    @Override
    public int formatVersion() {
        return 2;
    }

    @Override
    public String toString() {
        return "two words of a cache line";
    }
}
