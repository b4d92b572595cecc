package dev.bloomery.cli.command;

import dev.bloomery.FilterFullException;
import dev.bloomery.cli.input.KeyFiles;
import dev.bloomery.cli.keys.KeyFeed;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.InputOptions;
import dev.bloomery.cli.option.KeyOptions;
import dev.bloomery.cli.option.Values;
import dev.bloomery.cli.store.SeenKeys;
import dev.bloomery.cli.store.StateFile;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.internal.table.MutableTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "uniq",
        description = "Print each line, or each key's row, the first time it appears.",
        footer = {
            "%nIt does not sort, and keeps a growing filter of a few bytes a line, however long the lines are. A repeated"
                    + " line is never printed. The chance of wrongly dropping a new line is at most --fpp: by default"
                    + " 1e-9, one in a billion. Blank lines are dropped.",
            "%nExamples:",
            "  bloomery uniq urls.txt.gz > distinct.txt",
            "  bloomery uniq may.csv june.csv --column email > customers.csv",
            "  bloomery uniq today.jsonl --column id --state seen.bloom > new.jsonl",
            "  tail -f app.log | bloomery uniq --max-memory 64M"
        })
public final class UniqCommand implements Callable<Integer> {
    private static final double DEFAULT_FPP = 1e-9;

    private final Terminal terminal;
    private final KeyPrinter printer;

    @Parameters(arity = "0..*", paramLabel = "KEYS", description = InputOptions.KEYS_HELP)
    List<Path> files = new ArrayList<>();

    @Option(
            names = {"-p", "--fpp"},
            paramLabel = "P",
            converter = Values.Rate.class,
            description = "The chance of dropping a new line. Default: 1e-9.")
    @Nullable
    Double fpp;

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            converter = Values.Size.class,
            description = "Stop with an error rather than keep more than this, such as 512M. Default: half the heap.")
    long maxBytes = Runtime.getRuntime().maxMemory() / 2;

    @Option(
            names = "--state",
            paramLabel = "FILE",
            description = "Remember in this file what was printed, and leave out what earlier runs printed.")
    @Nullable
    Path state;

    @Option(names = "--trim", description = "Compare lines without the spaces around them.")
    boolean trim;

    @Option(
            names = {"-i", "--ignore-case"},
            description = "Compare lines in any letter case.")
    boolean ignoreCase;

    @Mixin
    KeyOptions keys = new KeyOptions();

    /** The place in the current block of the key that the filter had no room for, or -1. */
    private int refusedKey = -1;

    public UniqCommand(Terminal terminal) {
        this.terminal = terminal;
        this.printer = new KeyPrinter(terminal.out());
    }

    @Override
    public Integer call() throws IOException {
        KeyFiles inputs = keys.oneColumn(files, terminal);
        try (StateFile saved = state == null ? null : new StateFile(state, terminal)) {
            SeenKeys seen = state != null && saved != null && saved.isSaved()
                    ? load(state)
                    : SeenKeys.create(
                            KeyFormat.of("string", trim, ignoreCase), fpp == null ? DEFAULT_FPP : fpp, maxBytes);
            KeyFeed.Sink plain = block -> printNew(block, seen.table());
            KeyFeed.Sink step = saved == null ? plain : saved.saving(seen, plain);
            new KeyFeed(terminal, inputs, seen.hasher(), KeyFeed.Use.FIRST_ROWS)
                    .run(!terminal.printsToScreen(), block -> {
                        step.accept(block);
                        stopIfFull(block, seen);
                    });
        }
        return 0;
    }

    /** A state keeps the rules and the rate of its first run. */
    private SeenKeys load(Path file) throws IOException {
        SeenKeys seen = SeenKeys.load(file, maxBytes);
        String keyType = seen.hasher().keyType().id();
        if ((trim && !keyType.contains("/trim")) || (ignoreCase && !keyType.contains("/ignore-case"))) {
            throw new CommandException(file + " compares keys as '" + keyType
                    + "'; leave out --trim and --ignore-case, or start a new state");
        }
        String rate = file + " drops a new line with a chance of up to " + Numbers.rate(seen.fpp());
        if (fpp != null && seen.fpp() > fpp) {
            throw new CommandException(rate + ", more than --fpp; start a new state for a lower rate");
        }
        if (fpp == null && seen.fpp() > DEFAULT_FPP) {
            terminal.warn(rate + "; accept that with --fpp, or start a new state");
        }
        return seen;
    }

    /** Prints exactly the keys that it puts. */
    private void printNew(KeyFeed.Block block, MutableTable filter) throws IOException {
        int count = block.keys.count();
        boolean[] seen = block.answers;
        // The batch lookup settles most repeats, and brings into the cache what the puts will read.
        filter.mightContainEach(block.hashes, count, seen);
        int key = 0;
        try {
            for (; key < count; key++) {
                seen[key] = seen[key] || !filter.put(block.hashes[key]);
            }
        } catch (FilterFullException full) {
            refusedKey = key;
            Arrays.fill(seen, key, count, true);
        }
        if (keys.columns().isEmpty()) {
            printer.printLines(block.keys, seen, false);
        } else {
            printer.printRows(
                    block.rows.stream()
                            .takeWhile(row -> refusedKey < 0 || row.key() != refusedKey)
                            .toList(),
                    seen,
                    false);
        }
    }

    private void stopIfFull(KeyFeed.Block block, SeenKeys seen) {
        if (refusedKey >= 0) {
            throw new CommandException(block.inputName + ": stopped before line " + block.keys.line(refusedKey) + ": "
                    + Numbers.count(seen.table().stats().estimatedKeys())
                    + " distinct lines are all that fit the memory cap of " + Numbers.size(maxBytes) + " at a rate of "
                    + Numbers.rate(seen.fpp()) + "; raise --max-memory" + (state == null ? " or --fpp" : ""));
        }
    }
}
