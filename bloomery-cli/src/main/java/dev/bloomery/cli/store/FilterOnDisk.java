package dev.bloomery.cli.store;

import dev.bloomery.BloomFilter;
import dev.bloomery.Filter;
import dev.bloomery.FilterFile;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.KeyType;
import dev.bloomery.LocalFilter;
import dev.bloomery.cli.keys.BatchHasher;
import dev.bloomery.cli.keys.HashSpool;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.SecretOptions;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Progress;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.format.FilterFileReader;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.table.MutableTable;
import dev.bloomery.internal.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;

/** A filter file. A change is made under its lock and written all at once, or not at all. */
public record FilterOnDisk(Path path, Terminal terminal, SecretOptions secret) implements FilterStore {
    /** Lookups are faster in the heap, so a file is mapped only if it would take more than this share of it. */
    private static final double LOADED_SHARE_OF_HEAP = 0.25;

    /** A smaller filter fits in the CPU cache, where the native kernel saves little. */
    private static final long WORTH_NATIVE_BYTES = 2 << 20;

    /** Past this size, loading takes longer than it saves for all but the longest inputs. */
    private static final long LARGEST_LOADED = 256L << 20;

    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public Description describe() throws IOException {
        return new Description(FilterFile.describe(path), Map.of());
    }

    private Filter<?> load(KeyType<?> keyType) throws IOException {
        boolean offHeap = Files.size(path) >= WORTH_NATIVE_BYTES
                && header().settings().kind() == FilterKind.BLOOM
                && BloomFilter.kernel().startsWith("native");
        return offHeap ? BloomFilter.readOffHeap(path, keyType) : FilterFile.read(path, keyType);
    }

    public Header header() throws IOException {
        return FilterFileReader.header(path);
    }

    @Override
    public BatchHasher hasher() throws IOException {
        Header header = header();
        return KeyFormat.hasherFor(name(), header.keyTypeId(), header.seed(), secret.read(terminal));
    }

    @Override
    public Lookup lookup() throws IOException {
        BatchHasher hasher = hasher();
        double room = Math.min((double) LARGEST_LOADED, Runtime.getRuntime().maxMemory() * LOADED_SHARE_OF_HEAP);
        Filter<?> filter = Files.size(path) <= room ? load(hasher.keyType()) : FilterFile.map(path, hasher.keyType());
        requireSeed(filter, hasher);
        Table table = Internals.table(filter);
        return new Lookup(hasher, block -> table.mightContainEach(block.hashes, block.keys.count(), block.answers));
    }

    @Override
    public Added add(Keys keys) throws IOException {
        if (header().settings().kind() == FilterKind.STATIC) {
            throw new CommandException(
                    path
                            + " is a static filter, which takes no keys after it is built; build it again from all the keys, or with --kind bloom or --kind growing, which can");
        }
        BatchHasher hasher = hasher();
        try (HashSpool hashes = new HashSpool()) {
            spool(keys, hasher, hashes);
            return new Added(hashes.count(), change(hasher, hashes, "adding", table -> table::putEach));
        }
    }

    /** Reads all keys before the filter is touched, so bad input changes nothing and a slow pipe holds no lock. */
    public static void spool(Keys keys, BatchHasher hasher, HashSpool hashes) throws IOException {
        keys.feed(hasher, block -> hashes.append(block.hashes, block.keys.count()));
    }

    /** Runs hashes through the filter as it is once the lock is won, and stores the result. */
    public FilterStats change(
            BatchHasher hasher, HashSpool hashes, String step, Function<MutableTable, HashSpool.Sink> change)
            throws IOException {
        try (FilterLock lock = FilterLock.acquire(path)) {
            LocalFilter<?> filter =
                    Heap.allocate(name(), Files.size(path), () -> FilterFile.read(path, hasher.keyType()));
            requireSeed(filter, hasher);
            try (Progress progress = Progress.over(terminal, step, hashes.count())) {
                hashes.drain(progress, change.apply(Internals.table(filter)));
            } catch (FilterFullException full) {
                throw new CommandException(path + " is unchanged: " + full.getMessage());
            }
            lock.write(filter);
            return filter.stats();
        }
    }

    private void requireSeed(Filter<?> filter, BatchHasher hasher) {
        if (Internals.hasher(filter).seed() != hasher.seed()) {
            throw new CommandException(path + " was replaced by a filter with another seed; run the command again");
        }
    }

    @Override
    public void close() {}
}
