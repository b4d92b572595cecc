package dev.bloomery.cli.input;

import java.io.IOException;
import java.util.List;

/**
 * The inputs of a command, and how to read them.
 *
 * @param columns the columns that hold keys; empty if each line is one
 * @param wholeLines whether the user has said that lines are keys, whatever they look like
 */
public record KeyFiles(List<Source> sources, Dialect dialect, List<String> columns, boolean wholeLines) {
    /** An input that is opened when its turn comes. */
    public interface Source {
        Input open() throws IOException;
    }
}
