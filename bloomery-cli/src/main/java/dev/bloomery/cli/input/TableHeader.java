package dev.bloomery.cli.input;

import dev.bloomery.cli.input.TableSample.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The row that names a table's columns, and the separator that goes with it. In a table without a header, this is the
 * first row of at least the usual width.
 *
 * <p>The first lines are parsed with each separator. The header is a row that has the wanted names and is not below
 * another row that is as full: that one would be the header, and the names mere values. Titles and notes above a header
 * have fewer cells, or an empty line after them.
 *
 * @param sample the first rows of the table, under this separator
 */
record TableHeader(char separator, Row row, List<Row> sample) {
    static final String USUAL_SEPARATORS = ",;\t|";

    /** A lone name further down than this is taken for a value, unless an empty line comes before it. */
    private static final int LAST_LINE_OF_LONE_NAME = 3;

    private record Guess(TableHeader header, int agreeingRows) {}

    /** Finds the header among the first lines. There is none if they have no rows. */
    static Optional<TableHeader> find(TableSample sample, List<String> columns) throws IOException {
        Dialect dialect = sample.dialect();
        boolean separatorGiven = dialect.separator() != Dialect.NOT_GIVEN;
        List<Guess> guesses = new ArrayList<>();
        for (char separator : (separatorGiven ? String.valueOf(dialect.separator()) : USUAL_SEPARATORS).toCharArray()) {
            if (separator != dialect.comment()) {
                guess(separator, sample.rows(separator), dialect.headerLine()).ifPresent(guesses::add);
            }
        }
        return guesses.stream()
                .max(Comparator.comparing((Guess guess) -> guess.header.width() > 1)
                        .thenComparingInt(Guess::agreeingRows)
                        .thenComparingInt(guess -> guess.header.width()))
                .map(likeliest -> dialect.hasHeader()
                        ? withNames(guesses, likeliest.header, columns, dialect.headerLine())
                        : likeliest.header)
                .map(header -> header.width() > 1 || separatorGiven
                        ? header
                        : new TableHeader(RowParser.NO_SEPARATOR, header.row, header.sample));
    }

    private static TableHeader withNames(List<Guess> guesses, TableHeader likeliest, List<String> columns, int line) {
        // A column's number is no help in finding the header, since any row may hold it as a value.
        List<String> names = columns.stream()
                .filter(column -> number(column) == 0 || number(column) > likeliest.width())
                .toList();
        // Under the wrong separator every row is one cell, and a title could pass for the header.
        boolean severalColumns = guesses.stream()
                .anyMatch(guess -> guess.header.width() > 1 && guess.header.line() == 1 && guess.agreeingRows > 1);
        return guesses.stream()
                .filter(guess -> !names.isEmpty())
                .flatMap(guess -> guess.header.match(names, line).stream())
                .filter(match -> match.width() > 1 || !severalColumns || match.line() == 1)
                .max(Comparator.comparingInt(match -> match.row.filledCells()))
                .orElse(likeliest);
    }

    /** A column as a number from 1, or 0 if it is none. */
    static int number(String column) {
        return column.strip().matches("[1-9]\\d{0,8}") ? Integer.parseInt(column.strip()) : 0;
    }

    int line() {
        return row.line();
    }

    List<String> names() {
        return row.cells();
    }

    int width() {
        return row.cells().size();
    }

    /** The first row of the commonest width. */
    Row usualRow() {
        Map<Integer, List<Row>> byWidth = sample.stream()
                .collect(Collectors.groupingBy(each -> each.cells().size(), TreeMap::new, Collectors.toList()));
        return byWidth.values().stream()
                .max(Comparator.comparingInt(List::size))
                .map(rows -> rows.get(0))
                .orElse(row);
    }

    /** The positions of the cells that have this name: exactly, or else ignoring letter case. */
    int[] placesOf(String column) {
        String name = column.strip();
        List<String> names = names();
        int[] exact = IntStream.range(0, width())
                .filter(i -> names.get(i).equals(name))
                .toArray();
        return exact.length > 0
                ? exact
                : IntStream.range(0, width())
                        .filter(i -> names.get(i).equalsIgnoreCase(name))
                        .toArray();
    }

    private static List<Row> candidates(List<Row> rows, int givenLine) {
        return rows.stream()
                .filter(row -> givenLine == 0 || row.line() == givenLine)
                .toList();
    }

    private Optional<TableHeader> match(List<String> wanted, int givenLine) {
        TableHeader lone = null;
        int fullestAbove = 0;
        int previousLine = 0;
        for (Row candidate : candidates(sample, givenLine)) {
            TableHeader header = new TableHeader(separator, candidate, sample);
            boolean afterGap = candidate.line() > previousLine + 1;
            boolean named = wanted.stream().allMatch(column -> header.placesOf(column).length > 0);
            int filled = candidate.filledCells();
            if (afterGap) {
                fullestAbove = 0;
            }
            if (named && filled > Math.max(1, fullestAbove)) {
                return Optional.of(header);
            }
            if (lone != null && filled > 1) {
                break;
            }
            if (named && lone == null && fullestAbove <= 1 && (afterGap || header.line() <= LAST_LINE_OF_LONE_NAME)) {
                lone = header;
                if (candidate.cells().get(0).isEmpty()) {
                    break; // a title would be in the first cell
                }
            }
            fullestAbove = Math.max(fullestAbove, filled);
            previousLine = candidate.line();
        }
        return Optional.ofNullable(lone);
    }

    /** Without names to go by: the first row that is more than a title, and wide enough for the commonest rows. */
    private static Optional<Guess> guess(char separator, List<Row> sample, int givenLine) {
        List<Row> rows = candidates(sample, givenLine);
        Map<Integer, Integer> rowsOfWidth = new HashMap<>();
        rows.forEach(row -> rowsOfWidth.merge(row.cells().size(), 1, Integer::sum));
        return rowsOfWidth.entrySet().stream()
                .max(Map.Entry.<Integer, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(common -> new Guess(
                        new TableHeader(separator, firstFull(rows, common.getKey()), sample), common.getValue()));
    }

    private static Row firstFull(List<Row> rows, int commonWidth) {
        // Some programs end every row but the header with a separator.
        int width = rows.stream()
                .filter(row -> row.cells().size() == commonWidth)
                .mapToInt(Row::filledWidth)
                .max()
                .orElse(1);
        int fullest = rows.stream().mapToInt(Row::filledCells).max().orElse(1);
        int first = IntStream.range(0, rows.size())
                .filter(i ->
                        rows.get(i).cells().size() >= width && rows.get(i).filledCells() * 2 > Math.min(width, fullest))
                .findFirst()
                .orElse(0);
        HeaderEvidence evidence = HeaderEvidence.of(rows.get(first), rows);
        if (evidence == HeaderEvidence.UNCLEAR) {
            // Export details may be as wide as a narrow table. An empty line and a clear header follow them.
            return IntStream.range(first + 1, rows.size())
                    .filter(i -> rows.get(i).line() > rows.get(i - 1).line() + 1)
                    .limit(1)
                    .mapToObj(rows::get)
                    .filter(row -> HeaderEvidence.of(row, rows) == HeaderEvidence.HEADER)
                    .findFirst()
                    .orElse(rows.get(first));
        }
        // A row of values under a narrower or sparser row is no header; that row is.
        boolean belowHeader = first > 0
                && rows.get(first - 1).line() + 1 == rows.get(first).line()
                && rows.get(first - 1).cells().size() > 1
                && evidence == HeaderEvidence.DATA;
        return rows.get(belowHeader ? first - 1 : first);
    }
}
