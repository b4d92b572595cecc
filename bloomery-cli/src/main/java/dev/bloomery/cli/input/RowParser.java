package dev.bloomery.cli.input;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.bloomery.cli.terminal.Numbers;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * Splits text into rows of cells, through FastCSV. Quotes work as in CSV, except between colons or spaces: lists of that
 * kind have no quoting, and a password in one may well start with a quote.
 */
final class RowParser {
    /** Stands in for the separator of a table with one column, whose lines are whole cells. */
    static final char NO_SEPARATOR = '\uFFFF';

    static final int MOST_CELLS = 16_384;

    private static final char NO_QUOTE = '\uFFFE';

    /** A quote that never closes takes all that follows for one cell, and must not use up the heap. */
    private static final int LONGEST_CELL =
            (int) Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 16);

    private static final long LONGEST_ROW = 4L * LONGEST_CELL;

    private final String inputName;
    private final char separator;
    private final char comment;
    private final long linesBefore;
    private final Cells cells = new Cells();
    private final Iterator<List<String>> rows;
    private String wholeLine = "";

    RowParser(String inputName, Reader text, char separator, char comment, long linesBefore) {
        this.inputName = inputName;
        this.separator = separator;
        this.comment = comment;
        this.linesBefore = linesBefore;
        this.rows = CsvReader.builder()
                .fieldSeparator(separator == Dialect.WHITE_SPACE ? NO_SEPARATOR : separator)
                .quoteCharacter(hasQuotes() ? '"' : NO_QUOTE)
                .commentStrategy(comment == Dialect.NOT_GIVEN ? CommentStrategy.NONE : CommentStrategy.SKIP)
                .commentCharacter(comment)
                .trimWhitespacesAroundQuotes(hasQuotes() && separator != '\t')
                .allowUnclosedQuote(false)
                .maxBufferSize(LONGEST_CELL)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .build(cells, text)
                .iterator();
    }

    boolean hasQuotes() {
        return separator != ':' && separator != Dialect.WHITE_SPACE;
    }

    /** The next row, or null at the end. A row over {@link #MOST_CELLS} is cut to one cell more than that. */
    @Nullable
    List<String> next() throws IOException {
        try {
            if (!rows.hasNext()) {
                return null;
            }
            return separator == Dialect.WHITE_SPACE ? words(rows.next().get(0)) : rows.next();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            throw broken(e.getCause());
        }
    }

    private List<String> words(String line) {
        wholeLine = line;
        List<String> words = new ArrayList<>();
        StringTokenizer rest = new StringTokenizer(line, " \t\u00a0");
        while (rest.hasMoreTokens() && words.size() <= MOST_CELLS) {
            String word = rest.nextToken();
            if (comment != Dialect.NOT_GIVEN && word.charAt(0) == comment) {
                break;
            }
            words.add(word);
        }
        return words;
    }

    private InputException broken(@Nullable Throwable cause) {
        long lineOfCell = line()
                + cells.row.stream()
                        .mapToLong(cell -> (cell + ".").lines().count() - 1)
                        .sum();
        String problem;
        if (cells.characters > LONGEST_ROW) {
            problem = "the row is over the limit of " + Numbers.count(LONGEST_ROW) + " characters";
        } else if (cause instanceof OutOfMemoryError || String.valueOf(cause).contains("maximum buffer size")) {
            problem = "a quote is not closed, or a cell is too long (the limit is " + Numbers.count(LONGEST_CELL)
                    + " characters, if the heap has room); close the quote, and double any quote inside it";
        } else {
            problem = "a quoted cell is not closed properly; close the quote, and double any quote inside it";
        }
        return new InputException(inputName, lineOfCell, problem);
    }

    /** The line that the latest row starts on. */
    long line() {
        return linesBefore + cells.line;
    }

    /** Writes the latest row again. */
    String text(List<String> row) {
        if (!hasQuotes()) {
            return separator == ':' ? String.join(":", row) : wholeLine;
        }
        StringWriter text = new StringWriter();
        CsvWriter.builder()
                .fieldSeparator(separator == NO_SEPARATOR ? ',' : separator)
                .commentCharacter(comment != Dialect.NOT_GIVEN ? comment : separator == '#' ? NO_QUOTE : '#')
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(text)
                .writeRecord(row);
        return text.getBuffer().substring(0, text.getBuffer().length() - 1);
    }

    /** Unlike the library's own handlers, this one can say how far a broken row had come. */
    private static final class Cells extends AbstractBaseCsvCallbackHandler<List<String>> {
        List<String> row = new ArrayList<>();
        long line;
        long characters;

        @Override
        protected void handleBegin(long startingLine) {
            row = new ArrayList<>(row.size());
            line = startingLine;
            characters = 0;
        }

        @Override
        protected void handleField(int index, char[] text, int offset, int length, boolean quoted) {
            characters += length;
            if (characters > LONGEST_ROW) {
                throw new CsvParseException("the row is too long");
            }
            if (index <= MOST_CELLS) {
                row.add(new String(text, offset, length));
            }
        }

        @Override
        protected List<String> buildRecord() {
            return row;
        }
    }
}
