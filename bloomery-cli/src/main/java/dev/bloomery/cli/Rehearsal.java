package dev.bloomery.cli;

import dev.bloomery.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;

/** Runs the common commands once, so that the launcher can record the classes they load and start faster. */
final class Rehearsal {
    private static final int KEYS = 50_000;

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("bloomery");
        Path keys = folder.resolve("keys");
        Path filter = folder.resolve("filter");
        Terminal system = Terminal.system();
        try {
            Files.write(
                    keys, IntStream.range(0, KEYS).mapToObj(Integer::toString).toList());
            for (String command : new String[] {
                "build KEYS -o FILTER --expected 100000 --fpp 0.01 --key-type long --kind cuckoo",
                "build KEYS -o FILTER --column 1 --no-header --trim",
                "build KEYS -o FILTER",
                "query FILTER --count",
                "query FILTER KEYS --absent",
                "merge FILTER FILTER -o FILTER",
                "add FILTER KEYS",
                "info FILTER --json",
                "plan --expected 1M",
                "uniq",
                "--help"
            }) {
                String[] words = command.split(" ", -1);
                for (int i = 0; i < words.length; i++) {
                    words[i] = words[i].equals("KEYS")
                            ? keys.toString()
                            : words[i].equals("FILTER") ? filter.toString() : words[i];
                }
                Main.run(
                        new Terminal(InputStream.nullInputStream(), system.out(), system.err(), Map.of(), false),
                        words);
            }
        } finally {
            Files.deleteIfExists(keys);
            Files.deleteIfExists(filter);
            Files.delete(folder);
        }
    }
}
