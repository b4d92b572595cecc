package dev.bloomery.internal.layout;

import dev.bloomery.internal.store.Words;

/**
 * The layout of least memory: k independent probes. Each probe has its own slice of the key's section, so no two can
 * fall on one bit, and the rate is exactly the product of the slices' fills, however small the filter is.
 */
public final class ClassicLayout extends Layout {
    static final int CODE = 2;

    private final int sectionBits;
    private final int sliceBits;

    public ClassicLayout(Grid grid, int probes) {
        super(grid, probes);
        this.sectionBits = sectionLines * Grid.LINE_BITS;
        this.sliceBits = sectionBits / probes;
    }

    @Override
    public long position(long hash, int probe) {
        return (long) section(hash) * sectionBits
                + (long) probe * sliceBits
                + Mixing.scale(Mixing.remix(hash, probe + 1), sliceBits);
    }

    @Override
    double sectionRate(double keys, double deviations) {
        double fill = -Math.expm1(keys * Math.log1p(-1.0 / sliceBits));
        if (fill == 0) {
            return 0;
        }
        double oneClear = 1 - fill;
        double twoClear = Math.exp(keys * Math.log1p(-2.0 / sliceBits));
        double fillVariance = Math.max(0, (oneClear - twoClear) / sliceBits + twoClear - oneClear * oneClear);
        double relativeVariance = Math.expm1(probes() * Math.log1p(fillVariance / (fill * fill)));
        return Math.pow(fill, probes()) * (1 + deviations * Math.sqrt(relativeVariance / sections));
    }

    @Override
    double measureSection(Words words, int firstWord, Occupancy.Tally tally) {
        double rate = 1;
        for (int probe = 0; probe < probes(); probe++) {
            int from = probe * sliceBits;
            int to = from + sliceBits;
            int set = 0;
            for (int bit = from; bit < to; ) {
                int width = Math.min(64 - bit % 64, to - bit);
                set += Long.bitCount(words.get(firstWord + bit / 64) >>> bit << (64 - width));
                bit += width;
            }
            tally.setBits += set;
            rate *= (double) set / sliceBits;
        }
        return rate;
    }

    @Override
    long usableBits() {
        return (long) sections * sliceBits * probes();
    }

    @Override
    public Stored stored() {
        return new Stored(CODE, probes(), lines);
    }

    @Override
    public String toString() {
        return "classic, " + probes() + (probes() == 1 ? " probe" : " probes") + " a key";
    }
}
