package dev.bloomery.cli.store;

import dev.bloomery.FilterFile;
import dev.bloomery.FilterKind;
import dev.bloomery.cli.keys.BatchHasher;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.format.FilterFileReader;
import dev.bloomery.internal.format.FilterFileWriter;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.StoredFilter;
import dev.bloomery.internal.kind.growing.GrowingTable;
import dev.bloomery.internal.table.MutableTable;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The keys that {@code uniq} has seen, as a growing filter. Its memory cap belongs to one run, and is not saved. */
public record SeenKeys(BatchHasher hasher, MutableTable table) {
    /** Fewer, larger stages make lookups faster, so the first takes up to this many keys if the cap has room. */
    private static final long FIRST_CAPACITY = 1 << 18;

    private static final int CAP_BYTES_A_FIRST_KEY = 64;

    public static SeenKeys create(KeyFormat format, double fpp, long maxBytes) {
        long capacity = Math.max(1, Math.min(FIRST_CAPACITY, maxBytes / CAP_BYTES_A_FIRST_KEY));
        return new SeenKeys(
                format.hasher(KeyHasher.DEFAULT_SEED, null),
                new GrowingTable(settings(capacity, fpp, maxBytes), List.of()));
    }

    public static SeenKeys load(Path file, long maxBytes) throws IOException {
        Header header = FilterFileReader.header(file);
        Settings stored = header.settings();
        if (stored.kind() != FilterKind.GROWING || KeyFormat.isKeyed(header.keyTypeId())) {
            throw new CommandException(
                    file + " is not a state of uniq, which is a growing filter without a secret; give"
                            + " --state another name");
        }
        if (header.bodyBytes() > maxBytes) {
            throw new CommandException(file + " needs " + Numbers.size(header.bodyBytes())
                    + ", more than the memory cap of " + Numbers.size(maxBytes) + "; raise --max-memory");
        }
        BatchHasher hasher = KeyFormat.hasherFor(file.toString(), header.keyTypeId(), header.seed(), null);
        List<Segment> stages = new ArrayList<>();
        Internals.table(Heap.allocate(file.toString(), Files.size(file), () -> FilterFile.read(file, hasher.keyType())))
                .save(stages::addAll);
        return new SeenKeys(hasher, new GrowingTable(settings(stored.expectedKeys(), stored.fpp(), maxBytes), stages));
    }

    private static Settings settings(long firstCapacity, double fpp, long maxBytes) {
        return new Settings(FilterKind.GROWING, firstCapacity, fpp, maxBytes, 0);
    }

    public double fpp() {
        return table.settings().fpp();
    }

    void writeTo(OutputStream out) throws IOException {
        Settings uncapped = settings(table.settings().expectedKeys(), fpp(), Settings.NO_CAP);
        table.save(stages ->
                FilterFileWriter.write(StoredFilter.of(hasher.keyType().id(), hasher.seed(), uncapped, stages), out));
    }
}
