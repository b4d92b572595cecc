package dev.bloomery.redis.internal.filter;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.internal.layout.ClassicLayout;
import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.layout.Sizing;
import dev.bloomery.internal.layout.TwoWordLayout;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.redis.FilterStatus;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;

/** One bit array in Redis: its random id, and the settings that never change. Each section of it is a chunk. */
public record Generation(String id, long seed, Settings settings, Layout layout) {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int STAMP_BYTES = 64;

    public static Generation create(long seed, Settings settings, Layout layout) {
        return new Generation(HexFormat.of().toHexDigits(RANDOM.nextLong()), seed, settings, layout);
    }

    /** A generation in the default layout for the size and rate. */
    public static Generation create(long seed, long expectedKeys, double fpp) {
        return create(seed, new Settings(FilterKind.BLOOM, expectedKeys, fpp), Sizing.fastest(expectedKeys, fpp));
    }

    /** A generation in the two-word layout, if that suits the size and rate. */
    public static Generation forFastestLookups(long seed, long expectedKeys, double fpp) {
        return create(
                seed, new Settings(FilterKind.BLOOM, expectedKeys, fpp), Sizing.fastestLookups(expectedKeys, fpp));
    }

    public static long randomSeed() {
        return RANDOM.nextLong();
    }

    /** Reads what {@link #encode} wrote. */
    static Generation decode(String text) {
        String[] fields = text.split(" ", -1);
        if (fields.length != 7) {
            throw new IllegalArgumentException("a generation has 7 fields, not " + fields.length);
        }
        Grid grid = new Grid(Integer.parseInt(fields[2]));
        int probes = Integer.parseInt(fields[3]);
        Layout layout = switch (fields[1]) {
            case "line" -> new LineLayout(grid, probes / Grid.LINE_WORDS);
            case "two-word" -> new TwoWordLayout(grid);
            case "classic" -> new ClassicLayout(grid, probes);
            default -> throw new IllegalArgumentException("unknown layout " + fields[1] + "; upgrade Bloomery");
        };
        Settings settings = new Settings(FilterKind.BLOOM, Long.parseLong(fields[5]), Double.parseDouble(fields[6]));
        return new Generation(fields[0], Long.parseLong(fields[4]), settings, layout);
    }

    String encode() {
        return id + " " + layoutName() + " "
                + layout.grid().lines() + " " + layout.probes() + " " + seed + " " + settings.expectedKeys() + " "
                + settings.fpp();
    }

    private String layoutName() {
        if (layout instanceof TwoWordLayout) {
            return "two-word";
        }
        return layout instanceof LineLayout ? "line" : "classic";
    }

    public int chunks() {
        return layout.grid().sections();
    }

    int chunkWords() {
        return layout.grid().sectionLines() * Grid.LINE_WORDS;
    }

    /** The offset of the stamp's first byte, which is also the number of bytes before it. */
    int stampStart() {
        return chunkWords() * Long.BYTES;
    }

    int stampEnd() {
        return stampStart() + STAMP_BYTES - 1;
    }

    FilterStatus.Live describe(long liveSinceMillis) {
        return new FilterStatus.Live(
                id,
                Instant.ofEpochMilli(liveSinceMillis),
                settings.expectedKeys(),
                settings.fpp(),
                seed,
                layout.toString(),
                layout.bytes(),
                chunks());
    }

    public BloomTable emptyTable() {
        return new BloomTable(settings, layout);
    }

    /** The rate is the layout's average for the estimated keys, since only the number of set bits is at hand. */
    FilterStats stats(long setBits) {
        double bits = (double) layout.grid().bits();
        double fill = Math.min((double) setBits, bits - 0.5) / bits;
        long keys = Math.round(Math.log1p(-fill) / Math.log1p(-layout.probes() / bits));
        double rate = Math.min(1, layout.expectedRate((double) keys));
        boolean saturated = rate > settings.fpp() && keys > settings.expectedKeys();
        return new FilterStats(
                layout.grid().bits(), setBits / bits, keys, rate, saturated, settings.expectedKeys(), settings.fpp());
    }
}
