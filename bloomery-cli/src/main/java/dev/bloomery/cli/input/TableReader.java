package dev.bloomery.cli.input;

import dev.bloomery.cli.terminal.Numbers;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads a CSV, TSV or similar table. The separator and the header are found in the first lines. */
final class TableReader implements RowReader {
    private final Input input;
    private final Consumer<String> warnings;
    private final TableHeader header;
    private final boolean hasHeader;
    private final TableSample.Row usualRow;
    private final int[] places;
    private final int neededWidth;
    private final boolean fenced;
    private final boolean spaceAfterSeparator;
    private final RowParser parser;
    private final Optional<String> headerText;
    private List<String> row = List.of();
    private long unevenRows;
    private long firstUnevenLine;

    TableReader(Input input, Dialect dialect, List<String> columns, Consumer<String> warnings) throws IOException {
        this.input = input;
        this.warnings = warnings;
        hasHeader = dialect.hasHeader();
        BufferedReader text = new BufferedReader(input.characters());
        TableSample sample = TableSample.peek(input, text, dialect);
        fenced = sample.fenced();
        Optional<TableHeader> found = TableHeader.find(sample, columns);
        if (found.isPresent()) {
            header = found.get();
            requireWithinLimits(sample);
            places = new ColumnChoice(input.name(), sample, header).places(columns, warnings);
            // Under another separator, as in user:password, a space is more likely part of a key.
            spaceAfterSeparator = (hasHeader || TableHeader.USUAL_SEPARATORS.indexOf(header.separator()) >= 0)
                    && isSpaced(sample.lines().get(header.line() - 1), header.separator());
        } else if (hasHeader || !sample.content().isEmpty() || sample.cutOff()) {
            throw new InputException(input.name(), noRow(sample));
        } else {
            header = new TableHeader(RowParser.NO_SEPARATOR, new TableSample.Row(1, List.of()), List.of());
            places = new int[columns.size()];
            spaceAfterSeparator = false;
        }
        usualRow = header.usualRow();
        neededWidth = Arrays.stream(places).max().orElse(0) + 1;
        if (header.separator() == RowParser.NO_SEPARATOR && !columns.isEmpty()) {
            LineCheck.advice(sample.content(), dialect)
                    .filter(advice -> !hasHeader || header.placesOf(columns.get(0)).length == 0)
                    .ifPresent(advice -> warnings.accept(input.name() + " was read as one column, but " + advice));
        }
        int linesBefore = hasHeader ? header.line() - 1 : leadingBlanks(sample.lines());
        for (int i = 0; i < linesBefore; i++) {
            text.readLine();
        }
        parser = new RowParser(input.name(), text, header.separator(), dialect.comment(), linesBefore);
        headerText = hasHeader && nextRow() ? Optional.of(parser.text(header.names())) : Optional.empty();
    }

    private static String noRow(TableSample sample) {
        if (sample.content().isEmpty() || sample.dialect().headerLine() > 0) {
            return "has no header row; a table needs one, or --no-header";
        }
        return "has no row that can be read; close any open quote, and double any quote inside a quoted cell";
    }

    private static int leadingBlanks(List<String> lines) {
        return (int) lines.stream().takeWhile(String::isBlank).count();
    }

    private void requireWithinLimits(TableSample sample) throws InputException {
        if (header.width() > RowParser.MOST_CELLS) {
            throw tooManyCells(header.line());
        }
        if (hasHeader && sample.cutOff() && header.line() == sample.lines().size()) {
            throw new InputException(
                    input.name(),
                    header.line(),
                    "the header must end within the first " + Numbers.count(TableSample.MOST_CHARACTERS)
                            + " characters; cut the table to fewer columns");
        }
    }

    private InputException tooManyCells(long line) {
        return new InputException(
                input.name(),
                line,
                "more columns than the limit of " + Numbers.count(RowParser.MOST_CELLS) + "; cut the table to fewer");
    }

    /** Whether the line was typed as {@code id, name, city}; then the space belongs to the separator. */
    private static boolean isSpaced(String line, char separator) {
        String unquoted = line.replaceAll("\"[^\"]*\"", "x");
        return separator != '\t'
                && unquoted.contains(separator + " ")
                && unquoted.replace(separator + " ", "").indexOf(separator) < 0;
    }

    @Override
    public boolean next() throws IOException {
        while (nextRow()) {
            int filledWidth = 0;
            for (int i = 0; i < row.size(); i++) {
                String cell = row.get(i);
                if (cell.indexOf(0) >= 0) {
                    throw input.notText(line());
                }
                filledWidth = cell.isBlank() ? filledWidth : i + 1;
            }
            if (filledWidth > 0
                    && !(fenced && row.size() == 1 && row.get(0).strip().equals(TableSample.FENCE))) {
                checkWidth(filledWidth);
                return true;
            }
        }
        if (unevenRows > 0) {
            warnings.accept(input.name() + " has rows with more or fewer cells than the "
                    + usualRow.cells().size() + " on line "
                    + usualRow.line() + " (" + Numbers.count(unevenRows) + ", first on line " + firstUnevenLine
                    + "); check that their keys are in the chosen column, or skip comments with --comment");
        }
        return false;
    }

    /** A cell too many shifts the ones after it. Lists without a header are often uneven, and only draw a warning. */
    private void checkWidth(int filledWidth) throws InputException {
        if (row.size() > RowParser.MOST_CELLS) {
            throw tooManyCells(line());
        }
        if (hasHeader && filledWidth > header.width()) {
            throw new InputException(
                    input.name(),
                    line(),
                    filledWidth + " cells, but the header on line " + header.line() + " has " + header.width()
                            + (parser.hasQuotes()
                                    ? "; put quotes around a cell that holds the separator"
                                    : "; if that line is no header, use --no-header"));
        }
        if (!hasHeader && (filledWidth > usualRow.cells().size() || row.size() < neededWidth) && unevenRows++ == 0) {
            firstUnevenLine = line();
        }
    }

    private boolean nextRow() throws IOException {
        List<String> cells = parser.next();
        if (cells == null) {
            return false;
        }
        row = spaceAfterSeparator ? cells.stream().map(String::stripLeading).toList() : cells;
        return true;
    }

    @Override
    public List<String> columns() {
        return IntStream.of(places)
                .mapToObj(place -> hasHeader && !header.names().get(place).isEmpty()
                        ? header.names().get(place)
                        : Integer.toString(place + 1))
                .toList();
    }

    @Override
    public String format() {
        return header.separator() == RowParser.NO_SEPARATOR
                ? "one column"
                : "cells separated by '" + header.separator() + "'";
    }

    @Override
    public Optional<String> header() {
        return headerText;
    }

    /** A table is read in blocks, since the parser reads ahead. */
    @Override
    public boolean mayWait() {
        return false;
    }

    @Override
    public String cell(int column) {
        return places[column] < row.size() ? row.get(places[column]) : "";
    }

    @Override
    public String text() {
        return parser.text(row);
    }

    @Override
    public long line() {
        return parser.line();
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
