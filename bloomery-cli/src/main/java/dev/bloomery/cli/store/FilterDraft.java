package dev.bloomery.cli.store;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import dev.bloomery.BloomFilter;
import dev.bloomery.CountingFilter;
import dev.bloomery.CuckooFilter;
import dev.bloomery.FilterBuilder;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterPlan;
import dev.bloomery.GrowingFilter;
import dev.bloomery.KeyType;
import dev.bloomery.LocalFilter;
import dev.bloomery.cli.keys.HashSpool;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.Numbers;
import dev.bloomery.cli.terminal.Progress;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.kind.fuse.FuseBuilder;
import dev.bloomery.internal.table.Table;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A filter that is being built. If its size is known, keys go straight in. Otherwise their hashes are spooled and
 * counted, and the filter is made at the end: for the distinct keys, so that repeats cost no space. A cuckoo filter is
 * always made at the end, because one that is too small refuses keys. A static filter has a builder that does all
 * this itself.
 */
public final class FilterDraft implements Closeable {
    /** 2^15 registers of a byte count distinct keys with a standard error of 0.43%. */
    private static final int COUNTER_PRECISION = 15;

    /** Seven standard errors. An input with fewer repeats than this is sized by its exact number of keys. */
    private static final double MARGIN = 1.03;

    /** Below this many keys, loading the native kernel takes longer than it saves. */
    private static final long WORTH_NATIVE_KEYS = 2_000_000;

    private final FilterKind kind;
    private final KeyType<?> keyType;
    private final long expected;
    private final double fpp;
    private final boolean fastestLookups;
    private final UltraLogLog distinct = UltraLogLog.create(COUNTER_PRECISION);
    private final HashSpool spool = new HashSpool();
    private final @Nullable LocalFilter<?> sized;
    private final @Nullable FuseBuilder fuse;
    private long keys;
    private long exactlyDistinct;

    /** Starts a filter for {@code expected} keys, or for as many as come if that is 0. */
    public FilterDraft(FilterKind kind, KeyType<?> keyType, long expected, double fpp, boolean fastestLookups) {
        this.kind = kind;
        this.keyType = keyType;
        this.expected = expected;
        this.fpp = fpp;
        this.fastestLookups = fastestLookups;
        this.fuse =
                kind == FilterKind.STATIC ? new FuseBuilder(fpp, Path.of(System.getProperty("java.io.tmpdir"))) : null;
        this.sized = expected > 0 && kind != FilterKind.CUCKOO && kind != FilterKind.STATIC
                ? create(expected)
                : kind == FilterKind.GROWING ? GrowingFilter.create(keyType, fpp) : null;
    }

    public void add(long[] hashes, int count) throws IOException {
        keys += count;
        if (fuse != null) {
            fuse.add(hashes, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            distinct.add(hashes[i]);
        }
        if (sized == null) {
            spool.append(hashes, count);
        } else {
            Internals.table(sized).putEach(hashes, count);
        }
    }

    /** The keys so far, with repeats. */
    public long keys() {
        return keys;
    }

    /** An estimate of the distinct keys so far, which is {@link #keys} unless some clearly repeat. A finished static filter knows them exactly. */
    public long distinctKeys() {
        if (fuse != null) {
            return exactlyDistinct;
        }
        return mostDistinctKeys() == keys ? keys : Math.round(distinct.getDistinctCountEstimate());
    }

    private long mostDistinctKeys() {
        return Math.min(keys, (long) (distinct.getDistinctCountEstimate() * MARGIN) + 3);
    }

    public LocalFilter<?> finish(Terminal terminal) throws IOException {
        if (sized != null) {
            return sized;
        }
        if (fuse != null) {
            try (fuse;
                    Progress progress = Progress.over(terminal, "building", keys)) {
                Table table = fuse.build(progress::advance);
                exactlyDistinct = table.stats().estimatedKeys();
                return Internals.filter(keyType, KeyHasher.DEFAULT_SEED, table);
            }
        }
        // A cuckoo filter stores every repeat, and repeats crowd into the same buckets, so they count double.
        long capacity = kind == FilterKind.CUCKOO ? 2 * keys - distinctKeys() : mostDistinctKeys();
        LocalFilter<?> filter = create(Math.max(Math.max(1, expected), capacity));
        try (Progress progress = Progress.over(terminal, "filling", keys)) {
            spool.drain(progress, Internals.table(filter)::putEach);
        } catch (FilterFullException crowded) {
            throw new CommandException(
                    "keys repeat too often for a cuckoo filter, which stores every copy and has room"
                            + " for only a few copies of a key; use --kind counting, or drop the repeats first, as with sort -u");
        }
        return filter;
    }

    private LocalFilter<?> create(long capacity) {
        FilterBuilder<?, ?> builder = switch (kind) {
            case BLOOM -> bloom(capacity);
            case GROWING -> GrowingFilter.builder(keyType);
            case COUNTING -> CountingFilter.builder(keyType);
            case CUCKOO -> CuckooFilter.builder(keyType);
            case WINDOW, STATIC ->
                throw new IllegalArgumentException("a " + kind + " filter is not built by puts here");
        };
        builder.expectedKeys(capacity).fpp(fpp);
        return Heap.allocate(
                "a filter for " + Numbers.keys(capacity) + " at " + Numbers.rate(fpp),
                () -> FilterPlan.of(kind, capacity, fpp).bytes(),
                builder::build);
    }

    private BloomFilter.Builder<?> bloom(long capacity) {
        BloomFilter.Builder<?> builder = BloomFilter.builder(keyType);
        if (capacity >= WORTH_NATIVE_KEYS && BloomFilter.kernel().startsWith("native")) {
            builder.offHeap();
        }
        return fastestLookups ? builder.fastestLookups() : builder;
    }

    @Override
    public void close() throws IOException {
        try (fuse) {
            spool.close();
        }
    }
}
