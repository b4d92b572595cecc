package dev.bloomery.cli.option;

import dev.bloomery.cli.input.Dialect;
import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where the keys are in the KEYS arguments: in whole lines, in columns of a table, or in fields of JSON Lines. */
public final class KeyOptions {
    @Option(
            names = {"-c", "--column"},
            paramLabel = "NAME|NUMBER",
            description = "Take the keys from this column of a table, counted from 1, or from this field of JSON"
                    + " Lines, such as user.email.")
    List<String> columns = new ArrayList<>();

    @Mixin
    DialectOptions dialect = new DialectOptions();

    @Option(names = "--lines", description = "Take whole lines as keys, even if they look like rows of a table.")
    boolean wholeLines;

    @Mixin
    InputOptions text = new InputOptions();

    public List<String> columns() {
        return columns;
    }

    /** Whether an option is given that makes sense only for a file. */
    public boolean describesFile() {
        return wholeLines || dialect.isGiven();
    }

    /** The inputs of a command that works on one filter. */
    public KeyFiles oneColumn(List<Path> files, Terminal terminal) throws IOException {
        if (columns.size() > 1) {
            throw new CommandException("a filter holds one column, so give --column once; only build takes several");
        }
        return anyColumns(files, terminal);
    }

    public KeyFiles anyColumns(List<Path> files, Terminal terminal) throws IOException {
        if (wholeLines && !columns.isEmpty()) {
            throw new CommandException("give --lines or --column, not both");
        }
        Dialect written = dialect.dialect(!columns.isEmpty(), "--column");
        return new KeyFiles(text.sources(files, terminal), written, columns, wholeLines);
    }
}
