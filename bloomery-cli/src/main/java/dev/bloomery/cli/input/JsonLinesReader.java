package dev.bloomery.cli.input;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import dev.bloomery.cli.terminal.Numbers;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one JSON object a line. A column is a field's name, or a path such as {@code user.email}. */
final class JsonLinesReader implements RowReader {
    /** An object, or an array of them. A UUID in braces is neither. */
    static final Pattern START = Pattern.compile("(?s)\\s*(\\[\\s*|(\\[\\s*)?\\{\\s*([\"}].*)?)");

    private final Input input;
    private final Dialect dialect;
    private final Consumer<String> warnings;
    private final LineReader lines;
    private final KeyBatch batch = new KeyBatch();
    private final List<String> firstFields = new ArrayList<>();
    private final List<String> columns;
    private final String[] cells;
    private final long[] rowsWithout;
    private final long[] firstLineWithout;
    private int place = -1;
    private String text = "";
    private long rows;

    /** The first row, which is read early for the names of its fields, until {@link #next} has given it. */
    private @Nullable JsonObject first;

    JsonLinesReader(Input input, Dialect dialect, List<String> wanted, Consumer<String> warnings) throws IOException {
        this.input = input;
        this.dialect = dialect;
        this.warnings = warnings;
        lines = new LineReader(input, Dialect.NOT_GIVEN);
        first = nextObject();
        if (first != null) {
            listFields("", first);
        }
        columns = wanted.isEmpty() ? firstFields : wanted;
        cells = new String[columns.size()];
        rowsWithout = new long[columns.size()];
        firstLineWithout = new long[columns.size()];
    }

    /** Whether the input starts as JSON does, or is named as JSON Lines. */
    static boolean reads(Input input, Dialect dialect) throws IOException {
        return input.hasExtension("jsonl|ndjson")
                || input.start()
                        .lines()
                        .filter(line -> !line.isBlank() && !isSkipped(line, dialect))
                        .limit(1)
                        .anyMatch(START.asMatchPredicate());
    }

    private static boolean isSkipped(String line, Dialect dialect) {
        return line.startsWith(TableSample.FENCE) || dialect.isComment(line);
    }

    private void listFields(String path, JsonObject object) {
        object.asMap().forEach((name, value) -> {
            if (value.isJsonObject()) {
                listFields(path + name + ".", value.getAsJsonObject());
            } else if (!value.isJsonArray()) {
                firstFields.add(path + name);
            }
        });
    }

    @Override
    public boolean next() throws IOException {
        JsonObject object = first != null ? first : nextObject();
        first = null;
        if (object == null) {
            reportMissingFields();
            return false;
        }
        rows++;
        for (int column = 0; column < cells.length; column++) {
            JsonElement value = find(object, columns.get(column));
            if (value == null && rowsWithout[column]++ == 0) {
                firstLineWithout[column] = line();
            }
            if (value != null && (value.isJsonObject() || value.isJsonArray())) {
                throw new InputException(
                        input.name(),
                        line(),
                        InputException.quote(columns.get(column))
                                + (value.isJsonObject()
                                        ? " is an object, not a key; name a field in it, as in --column user.email"
                                        : " is an array, not a key; put its values on lines, as jq -r '.tags[]' does"));
            }
            cells[column] = value == null || value.isJsonNull() ? "" : value.getAsString();
        }
        return true;
    }

    /** A name that has a dot in it wins over a path. */
    private static @Nullable JsonElement find(JsonObject object, String path) {
        JsonElement value = object.get(path);
        for (int dot = path.indexOf('.'); value == null && dot >= 0; dot = path.indexOf('.', dot + 1)) {
            JsonElement parent = object.get(path.substring(0, dot));
            if (parent instanceof JsonObject inner) {
                value = find(inner, path.substring(dot + 1));
            } else if (parent != null && !parent.isJsonPrimitive()) {
                value = parent;
            }
        }
        return value;
    }

    private @Nullable JsonObject nextObject() throws IOException {
        do {
            if (++place >= batch.count()) {
                place = 0;
                if (!lines.read(batch)) {
                    return null;
                }
            }
            text = batch.text(place);
        } while (isSkipped(text, dialect));
        JsonReader json = new JsonReader(new StringReader(text));
        json.setStrictness(Strictness.STRICT);
        try {
            if (JsonParser.parseReader(json) instanceof JsonObject object && json.peek() == JsonToken.END_DOCUMENT) {
                return object;
            }
        } catch (JsonParseException | MalformedJsonException e) {
            if (e.getCause() instanceof OutOfMemoryError outOfMemory) {
                throw outOfMemory;
            }
        }
        throw new InputException(
                input.name(),
                line(),
                InputException.quote(text) + " is not one whole JSON object, as each line of JSON Lines must be; "
                        + (text.stripLeading().startsWith("[")
                                ? "convert an array with jq -c '.[]'"
                                : "correct the line, or if objects span lines, join them with jq -c ."));
    }

    private void reportMissingFields() throws InputException {
        for (int column = 0; column < cells.length; column++) {
            String field = InputException.quote(columns.get(column));
            if (rows > 0 && rowsWithout[column] == rows) {
                throw new InputException(
                        input.name(),
                        "no line has the field " + field + "; the first has " + InputException.list(firstFields));
            }
            if (rowsWithout[column] > 0) {
                warnings.accept(input.name() + " lacks the field " + field + " on "
                        + Numbers.count(rowsWithout[column]) + " of its lines, first on line "
                        + firstLineWithout[column]);
            }
        }
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public String format() {
        return "JSON Lines";
    }

    @Override
    public Optional<String> header() {
        return Optional.empty();
    }

    @Override
    public boolean mayWait() {
        return place + 1 >= batch.count();
    }

    @Override
    public String cell(int column) {
        return cells[column];
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public long line() {
        return batch.line(place);
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
