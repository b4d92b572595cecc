package dev.bloomery.cli.option;

import dev.bloomery.cli.input.Dialect;
import dev.bloomery.cli.terminal.CommandException;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** How a list or table is written: its header, separator and comments. */
public final class DialectOptions {
    @Option(names = "--no-header", description = "The table's first row is data. Choose columns by number.")
    boolean noHeader;

    @Option(names = "--header-line", paramLabel = "N", description = "The line of the table's header. Default: found.")
    int headerLine;

    @Option(
            names = "--separator",
            paramLabel = "C",
            converter = Separator.class,
            description = "What separates the cells: one character, tab, or space for any run of spaces and tabs."
                    + " Default: found among , ; | and tab.")
    char separator = Dialect.NOT_GIVEN;

    @Option(
            names = "--comment",
            paramLabel = "C",
            converter = Comment.class,
            description = "Skip comments that start with this character, such as '#'.")
    char comment = Dialect.NOT_GIVEN;

    static final class Separator implements ITypeConverter<Character> {
        @Override
        public Character convert(String text) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "space" -> Dialect.WHITE_SPACE;
                case "tab", "\\t" -> '\t';
                default -> {
                    if (!text.matches("[\\x01-\\uFFFD&&[^\"\\r\\n]]")) {
                        throw new Values.Wanted("one character other than a quote, or the word space or tab");
                    }
                    yield text.charAt(0);
                }
            };
        }
    }

    static final class Comment implements ITypeConverter<Character> {
        @Override
        public Character convert(String text) {
            if (!text.matches("[\\p{Punct}&&[^\"]]")) {
                throw new Values.Wanted("one punctuation character, such as '#' (in quotes, for the shell)");
            }
            return text.charAt(0);
        }
    }

    /** Whether any of these options is given. */
    public boolean isGiven() {
        return noHeader || headerLine != 0 || separator != Dialect.NOT_GIVEN || comment != Dialect.NOT_GIVEN;
    }

    /**
     * Checks the options against each other.
     *
     * @param tableOption the option that makes the input a table, for messages
     */
    public Dialect dialect(boolean isTable, String tableOption) {
        if (headerLine < 0) {
            throw new CommandException("--header-line is " + headerLine + "; lines are counted from 1");
        }
        if (!isTable && (headerLine > 0 || separator != Dialect.NOT_GIVEN)) {
            throw new CommandException(
                    (headerLine > 0 ? "--header-line" : "--separator") + " goes with " + tableOption);
        }
        if (noHeader && headerLine > 0) {
            throw new CommandException("give --no-header or --header-line, not both");
        }
        if (comment != Dialect.NOT_GIVEN && comment == separator) {
            throw new CommandException("--separator and --comment are both '" + comment + "'; they must differ");
        }
        return new Dialect(!noHeader, headerLine, separator, comment);
    }
}
