package dev.bloomery.cli.input;

/**
 * What the user has said about how an input is written.
 *
 * @param headerLine the line of a table's header, or 0 if it is to be found
 * @param separator what separates the cells, {@link #WHITE_SPACE}, or {@link #NOT_GIVEN} if it is to be found
 * @param comment what starts a comment, or {@link #NOT_GIVEN} if there are none
 */
public record Dialect(boolean hasHeader, int headerLine, char separator, char comment) {
    public static final char NOT_GIVEN = 0;

    /** Any run of spaces and tabs separates the cells. */
    public static final char WHITE_SPACE = ' ';

    public static final Dialect DEFAULT = new Dialect(true, 0, NOT_GIVEN, NOT_GIVEN);

    boolean isComment(String line) {
        return comment != NOT_GIVEN && line.stripLeading().startsWith(String.valueOf(comment));
    }
}
