package dev.bloomery.cli.command;

import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.option.InputOptions;
import dev.bloomery.cli.option.KeyOptions;
import dev.bloomery.cli.option.SecretOptions;
import dev.bloomery.cli.store.FilterStore;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "add",
        description = "Add keys to a filter.",
        footer = {
            "%nA file gains all the keys or, on any error, none. Several adds may run at once.",
            "%nExamples:",
            "  bloomery add emails.bloom signups.txt",
            "  echo ada@example.com | bloomery add emails.bloom",
            "  bloomery add --redis redis://localhost emails signups.txt"
        })
public final class AddCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    FilterArgument filter = new FilterArgument();

    @Parameters(index = "1..*", arity = "0..*", paramLabel = "KEYS", description = InputOptions.KEYS_HELP)
    List<Path> files = new ArrayList<>();

    @Mixin
    KeyOptions keys = new KeyOptions();

    @Mixin
    SecretOptions secret = new SecretOptions();

    public AddCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        KeyFiles inputs = keys.oneColumn(files, terminal);
        try (FilterStore store = filter.open(terminal, secret)) {
            FilterStore.Added added = store.add(FilterStore.Keys.of(inputs, terminal));
            Outcome.warnIfOverfull(terminal, store.name(), added.stats());
            Outcome.print(terminal, store.name(), "added " + Numbers.keys(added.count()), added.stats());
        }
        return 0;
    }
}
