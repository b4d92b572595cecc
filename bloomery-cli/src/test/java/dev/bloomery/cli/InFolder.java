package dev.bloomery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.bloomery.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in this JVM. In a command, {@code @name} is a file in the test's own folder. */
abstract class InFolder {
    @TempDir
    Path folder;

    final Map<String, String> environment = new HashMap<>();

    Run run(String command) {
        return run(command, "");
    }

    Run run(String command, String input) {
        return run(command, input, new ByteArrayOutputStream());
    }

    Run run(String command, String input, ByteArrayOutputStream out) {
        String[] args = Arrays.stream(command.split(" "))
                .filter(word -> !word.isEmpty())
                .map(word -> word.startsWith("@") ? file(word.substring(1)).toString() : word)
                .toArray(String[]::new);
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                out,
                new PrintStream(err, true, UTF_8),
                environment,
                false);
        int code = Main.run(terminal, args);
        return new Run(code, out.toString(UTF_8), err.toString(UTF_8));
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    void write(String name, String text) throws IOException {
        Files.writeString(file(name), text);
    }

    List<String> fileNames() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    JsonObject info(String name) {
        return JsonParser.parseString(run("info --json @" + name).clean().out()).getAsJsonObject();
    }

    long count(String command, String input) {
        return Long.parseLong(run(command + " --count", input).out().strip());
    }

    static String keys(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> "key-" + i + "\n").collect(Collectors.joining());
    }
}
