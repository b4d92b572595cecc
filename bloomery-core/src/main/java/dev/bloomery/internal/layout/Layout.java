package dev.bloomery.internal.layout;

import dev.bloomery.internal.store.Words;

/** Says which bits a hash sets in a Bloom filter, and what error follows from that. */
public abstract sealed class Layout implements Shape permits LineLayout, TwoWordLayout, ClassicLayout {
    public static final int MAX_PROBES = 64;

    private final Grid grid;
    private final int probes;
    final int lines;
    final int sections;
    final int sectionLines;

    Layout(Grid grid, int probes) {
        this.grid = grid;
        this.probes = Limits.requireField("probes a key", probes, 1, MAX_PROBES);
        this.lines = grid.lines();
        this.sections = grid.sections();
        this.sectionLines = grid.sectionLines();
    }

    public static Layout of(Stored stored) {
        return switch (stored.code()) {
            case LineLayout.CODE ->
                new LineLayout(
                        storedGrid(stored),
                        Limits.requireField("lines a key", stored.parameter(), 1, LineLayout.MAX_LINES_PER_KEY));
            case ClassicLayout.CODE -> new ClassicLayout(storedGrid(stored), stored.parameter());
            default -> throw new IllegalArgumentException("layout " + stored.code() + " is unknown for this kind");
        };
    }

    static Grid storedGrid(Stored stored) {
        return new Grid(Limits.requireField("line count", stored.size(), 1, Grid.MAX_LINES));
    }

    public final Grid grid() {
        return grid;
    }

    /** How many bits a key sets. */
    public final int probes() {
        return probes;
    }

    @Override
    public final int words() {
        return grid.words();
    }

    public final int section(long hash) {
        return (int) Mixing.scale(hash, sections);
    }

    /** The index of one of a key's bits. Bit {@code i} is bit {@code i % 64} of word {@code i / 64}. */
    public abstract long position(long hash, int probe);

    /** How many probes in a row share a cache line. */
    public int probesPerLine() {
        return 1;
    }

    /** The false-positive rate with that many distinct keys, averaged over all sets of keys. */
    public final double expectedRate(double keys) {
        return rate(keys, 0);
    }

    /** The rate of a filter that is unluckier than the average by that many standard deviations. */
    final double rate(double keys, double deviations) {
        // Sections get unequal shares of the keys. Two points of that distribution give the mean to third order.
        double share = keys / sections;
        double spread = Math.min(share, Math.sqrt(share * (1 - 1.0 / sections)));
        double rate = (sectionRate(share - spread, deviations) + sectionRate(share + spread, deviations)) / 2;
        return rate + Limits.collisionRate(keys);
    }

    /** The rate of one section. Deviations are those of the mean over all sections. */
    abstract double sectionRate(double keys, double deviations);

    /** Reads every word, and works out the rate that these very bits give. */
    public final Occupancy measure(Words words) {
        Occupancy.Tally tally = new Occupancy.Tally();
        double rates = 0;
        for (int section = 0; section < sections; section++) {
            rates += measureSection(words, section * sectionLines * Grid.LINE_WORDS, tally);
        }
        // A full array says only "very many"; half a bit less keeps the estimate finite.
        double fill = Math.min((double) tally.setBits, usableBits() - 0.5) / usableBits();
        double keys = Math.log1p(-fill) / Math.log1p(-probes / (double) usableBits());
        return new Occupancy(
                tally.setBits, Math.round(keys), Math.min(1, rates / sections + Limits.collisionRate(keys)));
    }

    /** Returns the section's rate, and adds its set bits to the tally. */
    abstract double measureSection(Words words, int firstWord, Occupancy.Tally tally);

    /** The bits that some key can set. */
    abstract long usableBits();

    @Override
    public final boolean equals(Object other) {
        return other instanceof Layout that && stored().equals(that.stored());
    }

    @Override
    public final int hashCode() {
        return stored().hashCode();
    }
}
