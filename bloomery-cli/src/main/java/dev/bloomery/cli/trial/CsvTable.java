package dev.bloomery.cli.trial;

import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.InputException;
import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.input.RowReader;
import dev.bloomery.cli.sql.Engine;
import dev.bloomery.cli.sql.Table;
import dev.bloomery.cli.trial.Subject.Column;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The user's files as one SQLite table. Cells stay exact text, and blank ones become NULL. Every column is indexed,
 * which is the database at its best. Headers never reach SQL: the columns are {@code c0}, {@code c1} and so on.
 */
final class CsvTable implements ScratchDatabase.Rows, Closeable {
    private static final long MOST_CELLS = 5_000_000;
    private static final long MOST_CHARACTERS = 250_000_000;

    private final KeyFiles files;
    private final Iterator<KeyFiles.Source> rest;
    private final List<String> notes;
    private final String firstName;

    /** The columns to ask later files for, and the place of each column of the table among the reader's. */
    private List<String> wanted;

    private List<Integer> places = List.of();
    private Input input;
    private RowReader reader;
    private long rows;
    private long characters;
    private boolean paddedNoted;

    private CsvTable(KeyFiles files, List<String> notes) throws IOException {
        this.files = files;
        this.rest = files.sources().iterator();
        this.notes = notes;
        wanted = files.columns();
        input = rest.next().open();
        reader = RowReader.open(input, files.dialect(), wanted, notes::add);
        firstName = input.name();
    }

    /** Loads the chosen columns, or else those of the first file. */
    static Subject load(ScratchDatabase scratch, KeyFiles files, List<String> notes) throws IOException, SQLException {
        try (CsvTable table = new CsvTable(files, notes)) {
            return table.load(scratch);
        }
    }

    private Subject load(ScratchDatabase scratch) throws IOException, SQLException {
        boolean chosen = !files.columns().isEmpty();
        List<String> all = reader.columns();
        List<String> labels = all.stream().distinct().toList();
        if (!chosen && labels.size() > Subject.MOST_COLUMNS) {
            labels = labels.subList(0, Subject.MOST_COLUMNS);
            notes.add(Subject.TOO_MANY_COLUMNS);
        }
        if (!chosen && all.size() == 1 && reader.header().isPresent()) {
            notes.add(InputException.quote(labels.get(0)) + " was taken as the column's name, not as a key.");
        }
        wanted = chosen ? wanted : labels;
        places = labels.stream().map(all::indexOf).toList();
        List<Column> columns = new ArrayList<>();
        labels.forEach(label -> columns.add(new Column(label, "c" + columns.size(), KeyForm.TEXT, true)));
        List<String> names = columns.stream().map(Column::name).toList();
        if (!names.isEmpty()) {
            scratch.create("csv", names.stream().map(column -> column + " TEXT").toList(), names, this);
        }
        if (rows == 0) {
            throw new InputException(firstName, "has no rows; a trial needs at least one");
        }
        int others = files.sources().size() - 1;
        String name = firstName + (others > 0 ? " and " + others + " more" : "");
        return new Subject(
                name + " in embedded SQLite", scratch.reader(), Engine.SQLITE, new Table(null, "csv"), columns, chosen);
    }

    @Override
    public boolean next(@Nullable Object[] row) throws IOException {
        while (!reader.next()) {
            if (!rest.hasNext()) {
                return false;
            }
            reader.close();
            input = rest.next().open();
            reader = RowReader.open(input, files.dialect(), wanted, notes::add);
        }
        if (rows * row.length >= MOST_CELLS || characters >= MOST_CHARACTERS) {
            notes.add(String.format(
                    Locale.ROOT,
                    "Only the first %,d rows were loaded. Fewer --column options leave room for more; --jdbc has no limit.",
                    rows));
            return false;
        }
        for (int i = 0; i < row.length; i++) {
            String cell = reader.cell(places.get(i));
            row[i] = cell.isBlank() ? null : cell;
            characters += cell.length();
            if (!paddedNoted && row[i] != null && cell.strip().length() < cell.length()) {
                paddedNoted = true;
                notes.add("Spaces around a cell's value, first on line " + reader.line() + " of " + input.name()
                        + ", are part of the key.");
            }
        }
        rows++;
        return true;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
