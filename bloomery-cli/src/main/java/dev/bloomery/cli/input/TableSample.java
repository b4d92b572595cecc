package dev.bloomery.cli.input;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;

/**
 * A table's first lines, in which its separator and header are found.
 *
 * @param lines the lines, where those that only mark the format are blank: a fence, and Excel's {@code sep=;}
 * @param fenced whether the table was copied from Markdown with its fence
 * @param cutOff whether the last line is only the start of a very long one
 */
record TableSample(List<String> lines, Dialect dialect, boolean fenced, boolean cutOff) {
    static final String FENCE = "```";
    static final int MOST_CHARACTERS = 1 << 20;

    /** Not counting comments and empty lines. */
    private static final int MOST_LINES = 100;

    /** A row of the sample that is not empty, with the spaces around its cells taken off. */
    record Row(int line, List<String> cells) {
        int filledCells() {
            return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        /** The number of cells without the empty ones at the end. */
        int filledWidth() {
            int width = cells.size();
            while (width > 0 && cells.get(width - 1).isEmpty()) {
                width--;
            }
            return width;
        }
    }

    /** Leaves the text at its start, past any byte-order mark. */
    static TableSample peek(Input input, BufferedReader text, Dialect dialect) throws IOException {
        do {
            text.mark(MOST_CHARACTERS + 1);
        } while (text.read() == '\uFEFF');
        text.reset();
        StringBuilder start = new StringBuilder();
        long linesLeft = (long) dialect.headerLine() + MOST_LINES;
        int lineStart = 0;
        int c;
        while (linesLeft > 0 && start.length() < MOST_CHARACTERS && (c = text.read()) >= 0) {
            start.append((char) c);
            if (c == '\n' || c == '\r') {
                linesLeft -= start.length() > lineStart + 1 && start.charAt(lineStart) != dialect.comment() ? 1 : 0;
                lineStart = start.length();
            }
        }
        text.reset();
        List<String> lines = start.toString().lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).indexOf(0) >= 0) {
                throw input.notText(i + 1L);
            }
        }
        return new TableSample(
                lines.stream()
                        .map(line -> line.matches(FENCE + "\\w*\\s*|sep=.") ? "" : line)
                        .toList(),
                dialect,
                lines.stream().filter(line -> !line.isBlank()).limit(1).anyMatch(line -> line.startsWith(FENCE)),
                start.length() == MOST_CHARACTERS && lineStart < MOST_CHARACTERS);
    }

    /** The lines that are neither blank nor comments. */
    List<String> content() {
        return lines.stream()
                .filter(line -> !line.isBlank() && !dialect.isComment(line))
                .toList();
    }

    /** The rows under a separator. Lines that do not parse, as a title may not, are left out. */
    List<Row> rows(char separator) throws IOException {
        List<Row> rows = new ArrayList<>();
        int skipped = 0;
        while (skipped < lines.size()) {
            String text = String.join("\n", lines.subList(skipped, lines.size()));
            RowParser parser = new RowParser("", new StringReader(text), separator, dialect.comment(), skipped);
            try {
                for (List<String> cells = parser.next(); cells != null; cells = parser.next()) {
                    rows.add(new Row(
                            (int) parser.line(),
                            cells.stream().map(String::strip).toList()));
                }
                break;
            } catch (InputException titleOrOtherSeparator) {
                skipped = (int) parser.line();
            }
        }
        rows.removeIf(row -> row.filledCells() == 0);
        return rows;
    }
}
