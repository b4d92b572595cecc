package dev.bloomery.cli.command;

import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.keys.KeyFeed;
import dev.bloomery.cli.option.InputOptions;
import dev.bloomery.cli.option.KeyOptions;
import dev.bloomery.cli.option.SecretOptions;
import dev.bloomery.cli.store.FilterStore;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "query",
        description = "Print the keys that may be in a filter.",
        footer = {
            "%nKeys are read as the filter's own were: same type, trimming and letter case.",
            "Exits like grep: 0 if some key was chosen, 1 if none, 2 on any error.",
            "A shared filter that does not know is an error.",
            "%nExamples:",
            "  bloomery query words.bloom essay-words.txt --absent",
            "  echo ada@example.com | bloomery query emails.bloom",
            "  bloomery query emails.bloom leads.csv -c email --absent --rows > new.csv",
            "  bloomery query --redis redis://localhost emails leads.txt"
        })
public final class QueryCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    FilterArgument filter = new FilterArgument();

    @Parameters(index = "1..*", arity = "0..*", paramLabel = "KEYS", description = InputOptions.KEYS_HELP)
    List<Path> files = new ArrayList<>();

    @Option(
            names = {"-v", "--absent"},
            description = "Choose the keys that are certainly absent instead.")
    boolean absent;

    @Option(names = "--count", description = "Print only how many keys were chosen.")
    boolean countOnly;

    @Option(names = "--rows", description = "With --column, print the header and the chosen keys' whole rows.")
    boolean wholeRows;

    @Mixin
    KeyOptions keys = new KeyOptions();

    @Mixin
    SecretOptions secret = new SecretOptions();

    private long chosen;

    public QueryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        KeyFiles inputs = keys.oneColumn(files, terminal);
        boolean printsRows = wholeRows && !countOnly;
        if (printsRows && inputs.columns().isEmpty()) {
            throw new CommandException("--rows goes with --column");
        }
        try (FilterStore store = filter.open(terminal, secret)) {
            FilterStore.Lookup lookup = store.lookup();
            KeyFeed.Sink printer = printer();
            new KeyFeed(terminal, inputs, lookup.hasher(), printsRows ? KeyFeed.Use.CHOSEN_ROWS : KeyFeed.Use.KEYS)
                    .run(countOnly || !terminal.printsToScreen(), block -> {
                        answer(lookup.answers(), block);
                        printer.accept(block);
                    });
        }
        if (countOnly) {
            terminal.print(chosen + "\n");
        }
        return chosen > 0 ? 0 : 1;
    }

    private void answer(KeyFeed.Sink source, KeyFeed.Block block) throws IOException {
        int count = block.keys.count();
        source.accept(block);
        int maybe = 0;
        for (int key = 0; key < count; key++) {
            maybe += block.answers[key] ? 1 : 0;
        }
        chosen += absent ? count - maybe : maybe;
    }

    private KeyFeed.Sink printer() {
        if (countOnly) {
            return block -> {};
        }
        KeyPrinter printer = new KeyPrinter(terminal.out());
        if (wholeRows) {
            return block -> printer.printRows(block.rows, block.answers, !absent);
        }
        return keys.columns().isEmpty()
                ? block -> printer.printLines(block.keys, block.answers, !absent)
                : block -> printer.printCells(block.keys, block.answers, !absent);
    }
}
