package dev.bloomery.cli.trial;

import static dev.bloomery.cli.terminal.Numbers.count;
import static dev.bloomery.cli.terminal.Numbers.rate;
import static dev.bloomery.cli.terminal.Numbers.size;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** A report for people: two tables that fit a terminal of 80 columns, and a verdict. */
final class TextReport {
    private static final int WIDEST_NAME = 24;

    /** A column of a printed table, under a heading of two lines. */
    private record Field(String upper, String lower, Function<Report.Line, String> value) {}

    private static final Field NAME = new Field("", "column", line -> shortened(printable(line.column())));

    private static final List<Field> SAVINGS = List.of(
            NAME,
            new Field("", "index", line -> line.indexed() ? "yes" : "no"),
            new Field("reads", "no guard", line -> count(line.lookups())),
            new Field("reads", "guarded", line -> count(line.guard().databaseReads())),
            new Field("time", "no guard", line -> time(line.timeWithout())),
            new Field("time", "guarded", line -> time(line.timeWith())),
            new Field("", "speed-up", TextReport::speedUp));

    private static final List<Field> ACCURACY = List.of(
            NAME,
            new Field("", "found", line -> count(line.found())),
            new Field("filter", "memory", line -> size(line.guard().filterBytes())),
            new Field("false", "positives", line -> count(line.guard().falsePositives())),
            new Field("promised", "rate", line -> rate(line.guard().promisedFpp())),
            new Field("measured", "rate", TextReport::measuredRate),
            new Field("wrong", "answers", line -> count(line.wrongAnswers())));

    private TextReport() {}

    static String of(Report report) {
        List<String> text = new ArrayList<>();
        text.add("Table:   " + printable(report.table()) + ", " + count(report.rows())
                + (report.rows() == 1 ? " row" : " rows"));
        text.add("Filters: one a column, " + (report.shared() ? "in Redis with a local copy, " : "")
                + "filled by one scan in " + time(report.scan()));
        if (report.following()) {
            text.add("Log:     followed; each \"no\" waits for a barrier, which is one small query");
        }
        text.add("Lookups: " + (report.madeUp() ? "made up, nine in ten for absent keys" : "yours")
                + "; the same in both passes");
        addTable(SAVINGS, report.lines(), text);
        addTable(ACCURACY, report.lines(), text);

        long lookups = report.lines().stream().mapToLong(Report.Line::lookups).sum();
        long saved = report.lines().stream()
                .mapToLong(line -> line.lookups() - line.guard().databaseReads())
                .sum();
        text.add("");
        text.add(String.format(
                Locale.ROOT,
                "The guard saved %,d of %,d database reads (%.1f%%). Wrong answers: %,d.",
                saved,
                lookups,
                100.0 * saved / lookups,
                report.wrongAnswers()));
        report.notes().forEach(note -> text.add("Note: " + printable(note)));
        return String.join("\n", text) + "\n";
    }

    private static void addTable(List<Field> fields, List<Report.Line> lines, List<String> text) {
        List<StringBuilder> rows = new ArrayList<>();
        for (Field field : fields) {
            List<String> cells = new ArrayList<>(List.of(field.upper(), field.lower()));
            lines.forEach(line -> cells.add(field.value().apply(line)));
            int width = cells.stream().mapToInt(String::length).max().orElseThrow();
            cells.add(2, "-".repeat(width));
            for (int i = 0; i < cells.size(); i++) {
                String padding = " ".repeat(width - cells.get(i).length());
                if (field.equals(NAME)) {
                    rows.add(new StringBuilder(cells.get(i) + padding));
                } else {
                    rows.get(i).append("  ").append(padding).append(cells.get(i));
                }
            }
        }
        text.add("");
        rows.forEach(row -> text.add(row.toString().stripTrailing()));
    }

    private static String speedUp(Report.Line line) {
        double ratio = (double) line.timeWithout().toNanos()
                / Math.max(1, line.timeWith().toNanos());
        return String.format(Locale.ROOT, "%,.1fx", ratio);
    }

    private static String measuredRate(Report.Line line) {
        boolean anyAbsent = line.guard().rejections() + line.guard().falsePositives() > 0;
        return anyAbsent ? rate(line.guard().measuredFpp()) : "-";
    }

    private static String time(Duration time) {
        double millis = time.toNanos() / 1e6;
        return String.format(Locale.ROOT, millis < 10 ? "%.2f ms" : "%,.0f ms", millis);
    }

    /** Names come from the user's data, and may hold line breaks or terminal controls. */
    static String printable(String name) {
        return name.replaceAll("\\p{Cc}+", " ");
    }

    private static String shortened(String name) {
        return name.codePointCount(0, name.length()) <= WIDEST_NAME
                ? name
                : name.substring(0, name.offsetByCodePoints(0, WIDEST_NAME - 3)) + "...";
    }
}
