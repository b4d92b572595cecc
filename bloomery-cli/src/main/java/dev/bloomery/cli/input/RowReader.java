package dev.bloomery.cli.input;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads chosen columns of a table, or chosen fields of JSON Lines, row by row. Every command opens its rows here.
 *
 * <pre>{@code
 * try (RowReader rows = RowReader.open(input, Dialect.DEFAULT, List.of("email"), terminal::warn)) {
 *     while (rows.next()) {
 *         use(rows.cell(0));
 *     }
 * }
 * }</pre>
 */
public interface RowReader extends Closeable {
    /** Opens the given columns, or all if the list is empty, and takes over the closing of the input. */
    static RowReader open(Input input, Dialect dialect, List<String> columns, Consumer<String> warnings)
            throws IOException {
        try {
            return dialect.separator() == Dialect.NOT_GIVEN && JsonLinesReader.reads(input, dialect)
                    ? new JsonLinesReader(input, dialect, columns, warnings)
                    : new TableReader(input, dialect, columns, warnings);
        } catch (IOException | RuntimeException e) {
            input.close();
            throw e;
        }
    }

    /** The chosen columns, spelled as in the header. A column without a name is called by its number. */
    List<String> columns();

    /** How the rows are written, in words. Rows of two inputs make one table if this and their headers are equal. */
    String format();

    /** The header as {@link #text} would give it, if there is one. */
    Optional<String> header();

    /** Moves to the next row that is not empty. Returns false at the end of the input. */
    boolean next() throws IOException;

    /** Whether the rows so far should be passed on, because {@link #next} may have to wait for a pipe. */
    boolean mayWait();

    /** The current row's text in a chosen column; empty if it has none. */
    String cell(int column);

    /** The whole current row in the input's format, without a line end. */
    String text();

    /** The line that the current row starts on, counted from 1. */
    long line();
}
