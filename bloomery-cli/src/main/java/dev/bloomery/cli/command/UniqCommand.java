package dev.bloomery.cli.command;

import dev.bloomery.FilterFullException;
import dev.bloomery.GrowingFilter;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.keys.BatchHasher;
import dev.bloomery.cli.keys.KeyFeed;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.InputOptions;
import dev.bloomery.cli.option.TableOptions;
import dev.bloomery.cli.option.Values;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.table.MutableTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "uniq",
        description = "Print each line the first time it appears, without sorting.",
        footer = {
            "%nIt keeps a growing filter of a few bytes a line, however long the lines are. A repeated line is never"
                    + " printed. The chance of wrongly dropping a new line is at most --fpp: by default 1e-9, one in a"
                    + " billion. Blank lines are dropped.",
            "%nExamples:",
            "  bloomery uniq urls.txt.gz > distinct.txt",
            "  tail -f app.log | bloomery uniq --max-memory 64M"
        })
public final class UniqCommand implements Callable<Integer> {
    /** Fewer, larger stages make lookups faster, so the first takes up to this many lines if the cap has room. */
    private static final long FIRST_CAPACITY = 1 << 18;

    private static final int CAP_BYTES_A_FIRST_LINE = 64;

    private final Terminal terminal;

    @Parameters(
            arity = "0..1",
            paramLabel = "KEYS",
            description = "A file of lines, plain or gzipped. Default, or -: standard input.")
    @Nullable
    Path lines;

    @Option(
            names = {"-p", "--fpp"},
            paramLabel = "P",
            converter = Values.Rate.class,
            description = "The chance of dropping a new line. Default: 1e-9.")
    double fpp = 1e-9;

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            converter = Values.Size.class,
            description = "Stop with an error rather than keep more than this, such as 512M. Default: half the heap.")
    long maxBytes = Runtime.getRuntime().maxMemory() / 2;

    @Option(names = "--trim", description = "Compare lines without the spaces around them.")
    boolean trim;

    @Option(
            names = {"-i", "--ignore-case"},
            description = "Compare lines in any letter case.")
    boolean ignoreCase;

    @Mixin
    InputOptions text = new InputOptions();

    public UniqCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        BatchHasher keys = KeyFormat.of("string", trim, ignoreCase).hasher(KeyHasher.DEFAULT_SEED, null);
        // Lines are not keys that someone will look up, so spaces and commas in them draw no warning.
        BatchHasher hasher = new BatchHasher(keys.keyType(), keys.seed(), false, keys.oneKey(), keys.parser());
        MutableTable filter = Internals.table(GrowingFilter.builder(hasher.keyType())
                .expectedKeys(Math.max(1, Math.min(FIRST_CAPACITY, maxBytes / CAP_BYTES_A_FIRST_LINE)))
                .fpp(fpp)
                .maxBytes(maxBytes)
                .build());
        KeyPrinter printer = new KeyPrinter(terminal.out());
        try (Input input = text.open(lines, terminal)) {
            new KeyFeed(terminal, input, TableOptions.wholeLines(), hasher)
                    .run(!terminal.printsToScreen(), block -> printNew(block, filter, printer));
        }
        return 0;
    }

    private void printNew(KeyFeed.Block block, MutableTable filter, KeyPrinter printer) throws IOException {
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
            Arrays.fill(seen, key, count, true);
            printer.printLines(block.keys, seen, false);
            throw new CommandException("stopped before line " + block.keys.line(key) + ": "
                    + Numbers.count(filter.stats().estimatedKeys())
                    + " distinct lines are all that fit the memory cap of "
                    + Numbers.size(maxBytes) + " at a rate of " + Numbers.rate(fpp) + "; raise --max-memory or --fpp");
        }
        printer.printLines(block.keys, seen, false);
    }
}
