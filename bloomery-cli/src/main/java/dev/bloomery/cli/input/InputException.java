package dev.bloomery.cli.input;

import dev.bloomery.cli.terminal.Numbers;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;

/** Input that cannot be read as keys. The message names the file, the line where there is one, and the remedy. */
public final class InputException extends IOException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_SHOWN = 60;
    private static final int LONGEST_LIST = 160;

    /** A problem with the input as a whole. */
    public InputException(String inputName, String problem) {
        super(inputName + ": " + problem);
    }

    /** A problem on one line, counted from 1. */
    public InputException(String inputName, long line, String problem) {
        super(inputName + ", line " + line + ": " + problem);
    }

    /** Quotes a value for a message, cut short if it is long. */
    public static String quote(String value) {
        return value.length() <= LONGEST_SHOWN ? "'" + value + "'" : "'" + value.substring(0, LONGEST_SHOWN) + "...'";
    }

    /** Quotes as many of the values as fit a short line. */
    static String list(List<String> values) {
        StringJoiner shown = new StringJoiner(", ").setEmptyValue("none");
        int count = 0;
        while (count < values.size() && shown.length() < LONGEST_LIST) {
            shown.add(quote(values.get(count++)));
        }
        return shown + (count < values.size() ? " and " + Numbers.count(values.size() - count) + " more" : "");
    }
}
