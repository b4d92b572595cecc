package dev.bloomery.cli.input;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Notices lines that hold more than a key: rows of a table, JSON, hashes with counts, hosts files. They would pass for
 * keys, and every real key would get a "no".
 */
public final class LineCheck {
    /** Block lists start with long licences in comments, which do not count. */
    private static final int SAMPLED_LINES = 30;

    private static final int MOST_LINES = 1000;
    private static final int LONGEST_SAMPLE = 20_000;
    private static final int FEWEST_ROWS = 3;
    private static final String WHOLE_LINES = ", or take whole lines with --lines";
    private static final String NAME_THE_COLUMN = "name the keys' column with --column";

    private static final String ADDRESS = "(\\d{1,3}(\\.\\d{1,3}){3}|::1?)";
    private static final Predicate<String> HOST = matches(ADDRESS + "\\s+\\w.*");
    private static final Predicate<String> HASH_AND_NAME = matches("\\p{XDigit}{32,} +\\S.*");
    private static final Predicate<String> COUNT_AND_KEY = matches(" +\\d+ \\S.*");
    private static final Predicate<String> KEY_AND_COUNT = matches("\\S+ +\\d+");
    private static final Predicate<String> HASH_OR_EMAIL_FIRST = matches("(\\p{XDigit}{16,}|[^\\s:@]+@[^\\s:]+):.+");
    private static final Predicate<String> PAIR = matches("(?!\\d{1,2}:\\d\\d)[^\\s:]+:(?!//)[^:]+");
    private static final Predicate<String> COMMENT = matches("#+([\\s=-].*)?");
    private static final Predicate<String> TRAILING_COMMENT = matches("\\S+\\s+#\\s.*");

    private final Input input;
    private final Dialect dialect;
    private final Consumer<String> warnings;
    private final boolean namedAsTable;
    private final List<String> sample = new ArrayList<>();
    private int sampledRows;
    private boolean looksLikeTable;
    private boolean warned;

    public LineCheck(Input input, Dialect dialect, Consumer<String> warnings) {
        this.input = input;
        this.dialect = dialect;
        this.warnings = warnings;
        this.namedAsTable = input.hasExtension("csv|tsv");
    }

    private static Predicate<String> matches(String regex) {
        return Pattern.compile(regex).asMatchPredicate();
    }

    /**
     * Looks at the first batches of lines that are to be keys. A file that is named as a table and looks like one is
     * refused. Anything else might be keys with such characters in them, and draws a warning.
     */
    public void checkKeys(KeyBatch batch) throws InputException {
        if (warned || !sample(batch)) {
            return;
        }
        if (namedAsTable) {
            for (String line : sample) {
                if (line.startsWith("\"")
                        || line.strip().chars().anyMatch(c -> TableHeader.USUAL_SEPARATORS.indexOf(c) >= 0)) {
                    throw new InputException(
                            input.name(),
                            "is a table, with rows like " + InputException.quote(line) + "; " + NAME_THE_COLUMN
                                    + WHOLE_LINES);
                }
            }
        }
        advice(sample, dialect).ifPresent(advice -> warn("each whole line is taken as one key, but it " + advice));
    }

    /** Looks at every batch of lines that are only compared. A table's row is as good as any line, unless it spans two. */
    public void checkRows(KeyBatch batch) throws IOException {
        if (!looksLikeTable && sample(batch)) {
            looksLikeTable = namedAsTable || (!isJson(sample) && isTable(sample));
        }
        for (int key = 0; looksLikeTable && !warned && key < batch.count(); key++) {
            if (hasOddQuotes(batch, key) && endsInQuotedCell(batch.text(key))) {
                String problem = "a table, and a quoted cell on line " + batch.line(key) + " goes on in the next line; "
                        + NAME_THE_COLUMN;
                if (namedAsTable) {
                    throw new InputException(input.name(), "is " + problem + WHOLE_LINES);
                }
                warn("lines are compared, but it looks like " + problem);
            }
        }
    }

    private void warn(String problem) {
        warned = true;
        warnings.accept(input.name() + ": " + problem + WHOLE_LINES);
    }

    /** Adds lines to the sample, and says whether it had room for any. */
    private boolean sample(KeyBatch batch) {
        int key = 0;
        for (; key < batch.count() && sampledRows < SAMPLED_LINES && sample.size() < MOST_LINES; key++) {
            String line = batch.text(key);
            sample.add(line.substring(0, Math.min(line.length(), LONGEST_SAMPLE)));
            sampledRows += line.startsWith("#") ? 0 : 1;
        }
        return key > 0;
    }

    /** Whether the first of these lines look like rows, or like anything else but keys. */
    public static boolean holdMoreThanKeys(List<String> lines, Dialect dialect) {
        return advice(lines.subList(0, Math.min(lines.size(), SAMPLED_LINES)), dialect)
                .isPresent();
    }

    /** What the lines look like and which options read them, as the end of a sentence; empty if they look like keys. */
    static Optional<String> advice(List<String> lines, Dialect dialect) {
        boolean comments =
                dialect.comment() == Dialect.NOT_GIVEN && lines.stream().anyMatch(COMMENT.or(TRAILING_COMMENT));
        List<String> rows = lines.stream()
                .filter(line -> !comments || !line.startsWith("#"))
                .toList();
        String comment = comments ? " --comment '#'" : "";
        String spaced = "pick the key with --separator space --no-header --column ";
        String advice;
        if (isJson(rows)) {
            advice = "looks like JSON; name the keys' field with --column";
        } else if (most(rows, HOST)) {
            advice = "looks like a hosts file; " + spaced + 2 + comment;
        } else if (most(rows, HASH_OR_EMAIL_FIRST) || isPairs(rows, PAIR, ':')) {
            advice = "looks like cells separated by ':'; pick the key with --separator : --no-header --column 1"
                    + comment;
        } else if (isTable(rows)) {
            advice = "looks like a table; " + NAME_THE_COLUMN + (comments ? ", and add" + comment : "");
        } else if (most(rows, HASH_AND_NAME) || isPairs(rows, KEY_AND_COUNT, ' ')) {
            advice = "looks like cells separated by spaces; " + spaced + 1 + comment;
        } else if (most(rows, COUNT_AND_KEY)) {
            advice = "looks like counted keys; " + spaced + 2 + comment;
        } else {
            advice = comments ? "looks like it has comments; skip them with" + comment : null;
        }
        return Optional.ofNullable(advice);
    }

    private static boolean most(List<String> lines, Predicate<String> form) {
        return !lines.isEmpty() && lines.stream().filter(form).count() * 3 >= lines.size() * 2L;
    }

    private static boolean isJson(List<String> lines) {
        Predicate<String> json = JsonLinesReader.START.asMatchPredicate();
        return most(lines, json)
                || (lines.size() > 1 && json.test(lines.get(0)) && lines.get(1).contains("\""));
    }

    /** Keys such as {@code user:7} share their first part; the first cells of a table differ. */
    private static boolean isPairs(List<String> lines, Predicate<String> form, char separator) {
        long firstCells = lines.stream()
                .filter(form)
                .map(line -> line.substring(0, line.indexOf(separator)))
                .distinct()
                .count();
        return firstCells >= FEWEST_ROWS && firstCells * 3 >= lines.size() * 2L;
    }

    private static boolean isTable(List<String> lines) {
        // A quoted cell may span lines, and a stray quote must not swallow any.
        List<String> apart = lines.stream().map(LineCheck::withoutQuoted).toList();
        List<String> joined = withoutQuoted(String.join("\n", lines)).lines().toList();
        return TableHeader.USUAL_SEPARATORS
                .chars()
                .anyMatch(separator -> mostlyRows(apart, separator) || mostlyRows(joined, separator));
    }

    private static String withoutQuoted(String text) {
        return text.indexOf('"') < 0 ? text : text.replaceAll("\"[^\"]*\"", "x");
    }

    /** Whether most lines have the same number of separators. A comma and a space are prose, as in "Hopper, Grace". */
    private static boolean mostlyRows(List<String> lines, int separator) {
        return lines.stream()
                .map(line -> line.strip()
                        .replace(", ", " ")
                        .chars()
                        .filter(c -> c == separator)
                        .count())
                .filter(separators -> separators > 0)
                .collect(Collectors.groupingBy(separators -> separators, Collectors.counting()))
                .values()
                .stream()
                .anyMatch(rows -> rows >= FEWEST_ROWS && rows * 3 >= lines.size() * 2L);
    }

    private static boolean hasOddQuotes(KeyBatch batch, int key) {
        boolean odd = false;
        for (int at = batch.starts[key]; at < batch.ends[key]; at++) {
            odd ^= batch.bytes[at] == '"';
        }
        return odd;
    }

    /** Whether the line is a row only once a quote is added to it. */
    private static boolean endsInQuotedCell(String line) throws IOException {
        for (char separator : TableHeader.USUAL_SEPARATORS.toCharArray()) {
            if (!isRow(line, separator) && isRow(line + '"', separator)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isRow(String line, char separator) throws IOException {
        try {
            return new RowParser("", new StringReader(line), separator, Dialect.NOT_GIVEN, 0).next() != null;
        } catch (InputException broken) {
            return false;
        }
    }
}
