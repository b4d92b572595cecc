package dev.bloomery.cli.command;

import dev.bloomery.BloomFilter;
import dev.bloomery.FilterKind;
import dev.bloomery.KeyType;
import dev.bloomery.cli.option.SecretOptions;
import dev.bloomery.cli.store.FilterLock;
import dev.bloomery.cli.store.FilterOnDisk;
import dev.bloomery.cli.store.Heap;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.key.KeyTypeIds;
import dev.bloomery.internal.layout.TwoWordLayout;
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
        name = "merge",
        description = "Join filters into one that holds the keys of all, or those they share.",
        footer = {
            "%nBuild the parts with the same --expected (the keys of all parts together), --fpp, --fastest-lookups and key options. Only"
                    + " the bloom kind merges.",
            "%nExamples:",
            "  bloomery build may.txt -o may.bloom --expected 2M",
            "  bloomery build june.txt -o june.bloom --expected 2M",
            "  bloomery merge may.bloom june.bloom -o either.bloom",
            "  bloomery merge may.bloom june.bloom -o both.bloom --intersect"
        })
public final class MergeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "FILTER", description = "The filter files to join.")
    List<Path> parts = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILTER",
            description = "The file to write. It may be one of the parts.")
    Path output = Path.of("");

    @Option(names = "--intersect", description = "Keep only the keys that are in every filter.")
    boolean intersect;

    @Mixin
    SecretOptions secret = new SecretOptions();

    public MergeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        // The output may be a part, so nothing is read before the lock is held.
        try (FilterLock lock = FilterLock.acquire(output)) {
            FilterOnDisk first = new FilterOnDisk(parts.get(0), terminal, secret);
            Header firstHeader = first.header();
            for (Path part : parts) {
                requireSameKeys(firstHeader, part, new FilterOnDisk(part, terminal, secret).header());
            }
            KeyType<?> keyType = first.hasher().keyType();
            long bytes = Math.min(2, parts.size()) * firstHeader.bodyBytes();
            BloomFilter<?> merged = Heap.allocate("merging", bytes, () -> merge(keyType));
            lock.write(merged);
            Outcome.warnIfOverfull(terminal, output.toString(), merged.stats());
            Outcome.print(
                    terminal,
                    output.toString(),
                    (intersect ? "at most about " : "about ")
                            + Numbers.keys(merged.stats().estimatedKeys()),
                    merged.stats());
        }
        return 0;
    }

    private void requireSameKeys(Header first, Path part, Header header) {
        if (header.settings().kind() == FilterKind.STATIC) {
            throw new CommandException(
                    "cannot merge " + part + ", a static filter; build one from the keys of all parts instead");
        }
        if (header.settings().kind() != FilterKind.BLOOM) {
            throw new CommandException(
                    "cannot merge " + part + ", a " + header.settings().kind()
                            + " filter; only the bloom kind merges, so use 'bloomery add' with the keys instead");
        }
        if (!header.keyTypeId().equals(first.keyTypeId())) {
            throw new CommandException("cannot merge " + part + " with " + parts.get(0) + ": "
                    + KeyTypeIds.mismatch(header.keyTypeId(), first.keyTypeId())
                    + "; build all parts with the same --key-type, --trim, --ignore-case and secret");
        }
        if (isTwoWord(header) != isTwoWord(first)) {
            throw new CommandException("cannot merge " + part + " with " + parts.get(0) + ": only "
                    + (isTwoWord(header) ? part : parts.get(0))
                    + " has the layout of --fastest-lookups; build all parts"
                    + " with that option or all without, and with the same --expected and --fpp");
        }
        if (header.seed() != first.seed()) {
            throw new CommandException("cannot merge " + part + " (seed " + header.seed() + ") with " + parts.get(0)
                    + " (seed " + first.seed() + "); build all parts with the same seed");
        }
    }

    private static boolean isTwoWord(Header header) {
        return header.segments().get(0).shape() instanceof TwoWordLayout;
    }

    private <T> BloomFilter<T> merge(KeyType<T> keyType) throws IOException {
        BloomFilter<T> merged = BloomFilter.readFrom(parts.get(0), keyType);
        for (Path part : parts.subList(1, parts.size())) {
            BloomFilter<T> next = BloomFilter.readFrom(part, keyType);
            if (!merged.isCompatible(next)) {
                throw new CommandException("cannot merge filters of different sizes: " + sizeOf(parts.get(0), merged)
                        + ", " + sizeOf(part, next) + "; build all parts with the same --expected (the keys of all"
                        + " parts together) and --fpp");
            }
            if (intersect) {
                merged.retainAll(next);
            } else {
                merged.putAll(next);
            }
        }
        return merged;
    }

    private static String sizeOf(Path file, BloomFilter<?> filter) {
        return file + " is for " + Numbers.keys(filter.stats().expectedKeys()) + " at "
                + Numbers.rate(filter.stats().fpp());
    }
}
