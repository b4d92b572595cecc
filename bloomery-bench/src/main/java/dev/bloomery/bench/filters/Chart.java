package dev.bloomery.bench.filters;

import static dev.bloomery.bench.filters.Tables.format;

import dev.bloomery.bench.filters.Tables.Series;
import java.util.List;

/** Draws the lookup times as an SVG: a panel of bars for each size, each on its own scale. */
final class Chart {
    private static final int LABELS = 290;
    private static final int PANEL = 220;
    private static final int LONGEST_BAR = 165;
    private static final int TOP = 66;
    private static final int ROW = 24;

    private Chart() {}

    static String draw(Results results) {
        List<Series> rows = new Tables(results).charted();
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif'"
                        + " font-size='13' fill='#222'>\n<rect width='100%%' height='100%%' fill='#fff'/>\n",
                LABELS + PANEL * Suite.SIZES.size(), TOP + ROW * rows.size() + 8));
        svg.append(text(12, 24, " font-size='15' font-weight='bold'", "Nanoseconds a lookup (shorter is faster)"));
        for (int row = 0; row < rows.size(); row++) {
            svg.append(text(
                    LABELS - 8,
                    TOP + ROW * row + 13,
                    " text-anchor='end'",
                    rows.get(row).label()));
        }
        for (int panel = 0; panel < Suite.SIZES.size(); panel++) {
            svg.append(panel(results, rows, Suite.SIZES.get(panel), LABELS + PANEL * panel));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String panel(Results results, List<Series> rows, int size, int left) {
        List<Double> times = rows.stream()
                .map(series -> results.of(series.at(Case.Job.LOOKUP, size)).nanos())
                .toList();
        double longest = times.stream().max(Double::compare).orElseThrow();
        StringBuilder svg = new StringBuilder(text(left, TOP - 12, " font-weight='bold'", Tables.keys(size)));
        for (int row = 0; row < rows.size(); row++) {
            int length = (int) Math.ceil(LONGEST_BAR * times.get(row) / longest);
            String colour = rows.get(row).label().startsWith("Bloomery") ? "#d9541e" : "#8a94a0";
            svg.append(format(
                    "<rect x='%d' y='%d' width='%d' height='17' fill='%s'/>\n", left, TOP + ROW * row, length, colour));
            svg.append(text(
                    left + length + 5,
                    TOP + ROW * row + 13,
                    "",
                    format(times.get(row) < 20 ? "%.1f" : "%.0f", times.get(row))));
        }
        return svg.toString();
    }

    private static String text(int x, int y, String attributes, String text) {
        return format("<text x='%d' y='%d'%s>%s</text>\n", x, y, attributes, text);
    }
}
