package dev.bloomery.cli.input;

import dev.bloomery.cli.input.TableSample.Row;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Turns {@code --column} options into positions: by name first, and then by number. A row that is wrongly taken for the
 * header loses its key, so wherever no name confirms the header, doubt is an error or a warning.
 */
final class ColumnChoice {
    private final String inputName;
    private final TableSample sample;
    private final TableHeader header;
    private final Dialect dialect;

    ColumnChoice(String inputName, TableSample sample, TableHeader header) {
        this.inputName = inputName;
        this.sample = sample;
        this.header = header;
        this.dialect = sample.dialect();
    }

    /** The positions of the columns, or of all that have a name if the list is empty. */
    int[] places(List<String> columns, Consumer<String> warnings) throws InputException {
        int[] places = columns.isEmpty() ? all() : new int[columns.size()];
        for (int i = 0; i < columns.size(); i++) {
            places[i] = place(columns.get(i));
        }
        if (dialect.hasHeader() && dialect.headerLine() == 0) {
            checkHeader(columns, places, warnings);
        }
        return places;
    }

    private int[] all() throws InputException {
        if (!dialect.hasHeader()) {
            return IntStream.range(0, widestRow()).toArray();
        }
        Set<String> seen = new HashSet<>();
        for (String name : header.names()) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw ambiguous(name);
            }
        }
        return IntStream.range(0, header.width())
                .filter(place -> !header.names().get(place).isEmpty())
                .toArray();
    }

    private int widestRow() {
        return header.sample().stream().mapToInt(Row::filledWidth).max().orElse(0);
    }

    private int place(String column) throws InputException {
        int[] named = dialect.hasHeader() ? header.placesOf(column) : new int[0];
        if (named.length > 1) {
            throw ambiguous(column);
        }
        if (named.length == 1) {
            return named[0];
        }
        int number = TableHeader.number(column);
        int width = dialect.hasHeader() ? header.width() : Math.max(header.width(), widestRow());
        if (number > 0 && number <= width) {
            return number - 1;
        }
        String problem = "no column " + InputException.quote(column) + "; ";
        if (dialect.hasHeader()) {
            problem += "the header on line " + header.line() + " has "
                    + InputException.list(header.names().stream()
                            .filter(name -> !name.isEmpty())
                            .toList());
        } else {
            problem += "with --no-header, give a number from 1 to " + width;
        }
        Optional<String> otherwise = width == 1 ? LineCheck.advice(sample.content(), dialect) : Optional.empty();
        if (otherwise.isPresent()) {
            problem += "; it " + otherwise.get();
        } else if (width == 1 && number > 1) {
            problem += "; if its lines have several cells, say what separates them with --separator";
        } else if (dialect.hasHeader() && evidence() != HeaderEvidence.HEADER) {
            problem += "; if that line is data, use --no-header --column NUMBER";
        }
        throw new InputException(inputName, problem);
    }

    private InputException ambiguous(String column) {
        int[] places = header.placesOf(column);
        return new InputException(
                inputName,
                header.line(),
                "columns " + (places[0] + 1) + " and " + (places[1] + 1) + " are both named "
                        + InputException.quote(column) + "; choose one by its number");
    }

    private HeaderEvidence evidence() {
        return HeaderEvidence.of(header.row(), header.sample());
    }

    private void checkHeader(List<String> columns, int[] places, Consumer<String> warnings) throws InputException {
        List<String> names = columns.stream()
                .filter(column -> header.placesOf(column).length > 0)
                .toList();
        if (!names.stream().allMatch(HeaderEvidence::isValue)) {
            if (header.width() == 1
                    && header.line() > 1
                    && sample.lines().get(header.line() - 2).matches("\\w+")) {
                warnings.accept(
                        inputName + ": line " + header.line() + " was taken as the header, and the lines above it were"
                                + " skipped; if every line is a key, leave out --column, and if not, give --header-line "
                                + header.line());
            }
            return;
        }
        String line = InputException.quote(sample.lines().get(header.line() - 1));
        String remedy = "; if it is data, use --no-header" + (columns.isEmpty() ? "" : " --column " + (places[0] + 1))
                + ", and if it is the header, --header-line " + header.line();
        HeaderEvidence evidence = evidence();
        boolean byNumber = names.isEmpty() && !columns.isEmpty();
        if (byNumber && evidence == HeaderEvidence.DATA) {
            throw new InputException(inputName, header.line(), line + " looks like data, not like a header" + remedy);
        }
        boolean doubtful = byNumber
                ? evidence == HeaderEvidence.UNCLEAR
                : evidence == HeaderEvidence.DATA && (columns.isEmpty() || startsWithValue());
        if (doubtful) {
            warnings.accept(inputName + ", line " + header.line() + ": " + line + " was taken as the header" + remedy);
        } else if (names.isEmpty()) {
            header.sample().stream()
                    .filter(row -> row.line() < header.line() && row.filledCells() > 1)
                    .findFirst()
                    .ifPresent(row -> warnings.accept(inputName + ": line " + header.line()
                            + " was taken as the header, and the rows above it were skipped; name another line with"
                            + " --header-line"));
        }
    }

    /** A header such as {@code country,2023,2024} does not. */
    private boolean startsWithValue() {
        return HeaderEvidence.isValue(header.names().get(0));
    }
}
