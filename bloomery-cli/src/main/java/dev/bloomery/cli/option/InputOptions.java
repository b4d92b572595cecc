package dev.bloomery.cli.option;

import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Option;

/** How the KEYS arguments become text. */
public final class InputOptions {
    public static final String KEYS_HELP = "Files of keys, plain or compressed. Default, or -: standard input.";
    public static final Path STANDARD_INPUT = Path.of("-");

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The input's encoding, such as windows-1252 or UTF-16. Default: UTF-8.")
    Charset charset = StandardCharsets.UTF_8;

    /** The files, or standard input if there are none. A missing file is refused now, before others are read. */
    public List<KeyFiles.Source> sources(List<Path> files, Terminal terminal) throws IOException {
        if (Collections.frequency(files, STANDARD_INPUT) > 1) {
            throw new CommandException("standard input can be read only once; give - once");
        }
        List<KeyFiles.Source> sources = new ArrayList<>();
        for (Path file : files.isEmpty() ? List.of(STANDARD_INPUT) : files) {
            if (file.equals(STANDARD_INPUT)) {
                sources.add(() -> standardInput(terminal));
            } else if (Files.notExists(file)) {
                throw new NoSuchFileException(file.toString());
            } else {
                sources.add(() -> Input.of(file, charset));
            }
        }
        return sources;
    }

    private Input standardInput(Terminal terminal) {
        if (terminal.readsKeyboard()) {
            terminal.err().println("Type keys, one a line, and end with Ctrl-D.");
        }
        return Input.of(Input.STANDARD_INPUT, terminal.in(), charset);
    }
}
