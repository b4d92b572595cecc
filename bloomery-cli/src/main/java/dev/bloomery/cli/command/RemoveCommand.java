package dev.bloomery.cli.command;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.keys.BatchHasher;
import dev.bloomery.cli.keys.HashSpool;
import dev.bloomery.cli.option.InputOptions;
import dev.bloomery.cli.option.KeyOptions;
import dev.bloomery.cli.option.SecretOptions;
import dev.bloomery.cli.store.FilterOnDisk;
import dev.bloomery.cli.store.FilterStore;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.internal.table.RemovableTable;
import dev.bloomery.internal.table.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "remove",
        description = "Remove keys from a counting or cuckoo filter.",
        footer = {
            "%nRemove only keys that were added, and no more often than they were added: removing any other key can"
                    + " remove a different one, which then gets a false \"no\". A key that was added twice stays until"
                    + " it is removed twice.",
            "%nExample:",
            "  bloomery build members.txt -o members.bloom --kind cuckoo",
            "  bloomery remove members.bloom cancelled.txt"
        })
public final class RemoveCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "FILTER", description = "A filter file.")
    Path file = Path.of("");

    @Parameters(index = "1..*", arity = "0..*", paramLabel = "KEYS", description = InputOptions.KEYS_HELP)
    List<Path> files = new ArrayList<>();

    @Mixin
    KeyOptions keys = new KeyOptions();

    @Mixin
    SecretOptions secret = new SecretOptions();

    private long removed;

    public RemoveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        KeyFiles inputs = keys.oneColumn(files, terminal);
        FilterOnDisk store = new FilterOnDisk(file, terminal, secret);
        requireRemovable(store.header().settings().kind());
        try (HashSpool hashes = new HashSpool()) {
            BatchHasher hasher = store.hasher();
            FilterOnDisk.spool(FilterStore.Keys.of(inputs, terminal), hasher, hashes);
            FilterStats stats = store.change(hasher, hashes, "removing", this::remover);
            if (removed < hashes.count()) {
                terminal.warn(
                        "skipped " + Numbers.keys(hashes.count() - removed) + " that " + file
                                + " did not hold; remove only keys that were added, because any other can remove a different key");
            }
            Outcome.print(terminal, store.name(), "removed " + Numbers.keys(removed), stats);
        }
        return 0;
    }

    private HashSpool.Sink remover(Table table) {
        requireRemovable(table.settings().kind());
        RemovableTable removable = (RemovableTable) table;
        return (hashes, count) -> {
            for (int i = 0; i < count; i++) {
                removed += removable.remove(hashes[i]) ? 1 : 0;
            }
        };
    }

    private void requireRemovable(FilterKind kind) {
        if (kind != FilterKind.COUNTING && kind != FilterKind.CUCKOO) {
            throw new CommandException(file + " is a " + kind
                    + " filter, which cannot remove keys; build it with --kind counting or --kind cuckoo, which can");
        }
    }
}
