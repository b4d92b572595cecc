package dev.bloomery.bench.filters;

import com.google.common.base.Suppliers;
import com.google.common.hash.Funnels;
import com.google.common.io.ByteStreams;
import com.google.common.io.CountingOutputStream;
import com.google.common.primitives.Longs;
import dev.bloomery.BloomFilter;
import dev.bloomery.CountingFilter;
import dev.bloomery.CuckooFilter;
import dev.bloomery.FilterFile;
import dev.bloomery.GrowingFilter;
import dev.bloomery.KeyType;
import dev.bloomery.LongBloomFilter;
import dev.bloomery.MutableFilter;
import dev.bloomery.WindowFilter;
import dev.bloomery.internal.layout.Mixing;
import dev.bloomery.internal.layout.Sizing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.function.Supplier;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.fastfilter.Filter;
import org.fastfilter.bloom.BlockedBloom;
import org.fastfilter.bloom.count.CountingBloom;
import org.fastfilter.cuckoo.Cuckoo16;
import org.fastfilter.cuckoo.Cuckoo8;

/** Everything that is measured, each set up for a rate of 1% as far as it allows. */
public enum Library {
    BLOOMERY("Bloomery"),
    OFF_HEAP("Bloomery"),
    IN_MEMORY("In memory"),
    MAPPED("Mapped file"),
    BOOST32("Boost.Bloom fast_multiblock32"),
    BOOST64("Boost.Bloom fast_multiblock64"),
    LEAST_MEMORY("Bloomery, least memory"),
    GROWING("Bloomery growing, after 1,000-fold"),
    COUNTING("Bloomery counting"),
    CUCKOO("Bloomery cuckoo"),
    WINDOW("Bloomery time window"),
    GUAVA("Guava"),
    FASTFILTER("FastFilter BlockedBloom"),
    SPARK("Spark"),
    PARQUET("Parquet"),
    DATASKETCHES("DataSketches"),
    FASTFILTER_COUNTING("FastFilter CountingBloom"),
    FASTFILTER_CUCKOO8("FastFilter Cuckoo8"),
    FASTFILTER_CUCKOO16("FastFilter Cuckoo16"),
    BARE_LOOP("Bare loop, one read a key");

    static final double FPP = 0.01;

    /** The load that FastFilter's own factory methods give its cuckoo filters. */
    private static final double CUCKOO_LOAD = 0.95;

    final String label;

    Library(String label) {
        this.label = label;
    }

    Contender create(int size) {
        KeyType<Long> longs = KeyType.longs();
        return switch (this) {
            case BLOOMERY -> unboxed(LongBloomFilter.create(size, FPP));
            case OFF_HEAP -> unboxed(offHeap(size));
            case IN_MEMORY -> {
                var filter =
                        BloomFilter.kernel().startsWith("native") ? offHeap(size) : LongBloomFilter.create(size, FPP);
                yield readThrough(filter, () -> filter);
            }
            case MAPPED -> {
                var filter = LongBloomFilter.create(size, FPP);
                yield readThrough(filter, Suppliers.memoize(() -> map(filter)));
            }
            case BOOST32 -> BoostBloom.create(32, size);
            case BOOST64 -> BoostBloom.create(64, size);
            case LEAST_MEMORY ->
                unboxed(LongBloomFilter.create(
                        BloomFilter.builder(longs).expectedKeys(size).fpp(FPP).leastMemory()));
            case GROWING ->
                boxed(GrowingFilter.builder(longs)
                        .expectedKeys(size / 1000)
                        .fpp(FPP)
                        .build());
            case COUNTING -> boxed(CountingFilter.create(longs, size, FPP));
            case CUCKOO -> boxed(CuckooFilter.create(longs, size, FPP));
            case WINDOW -> boxed(WindowFilter.create(longs, Duration.ofDays(1), size, FPP));
            case GUAVA -> {
                var filter = com.google.common.hash.BloomFilter.create(Funnels.longFunnel(), size, FPP);
                yield new Contender(filter::put, filter::mightContain, () -> bits(filter));
            }
            case SPARK -> {
                var filter = org.apache.spark.util.sketch.BloomFilter.create(size, FPP);
                yield new Contender(filter::putLong, filter::mightContainLong, filter::bitSize);
            }
            case PARQUET -> {
                int bytes = BlockSplitBloomFilter.optimalNumOfBits(size, FPP) / Byte.SIZE;
                var filter = new BlockSplitBloomFilter(bytes, BlockSplitBloomFilter.UPPER_BOUND_BYTES);
                yield new Contender(
                        key -> filter.insertHash(filter.hash(key)),
                        key -> filter.findHash(filter.hash(key)),
                        () -> (long) filter.getBitsetSize() * Byte.SIZE);
            }
            case DATASKETCHES -> {
                var filter = BloomFilterBuilder.createByAccuracy(size, FPP, 1);
                yield new Contender(filter::update, filter::query, filter::getCapacity);
            }
            case FASTFILTER -> fastFilter(BlockedBloom.class, size, 11);
            case FASTFILTER_COUNTING -> fastFilter(CountingBloom.class, size, 10.0, 7);
            case FASTFILTER_CUCKOO8 -> {
                var filter = new Cuckoo8((int) (size / CUCKOO_LOAD));
                yield new Contender(filter::insert, filter::mayContain, filter::getBitCount);
            }
            case FASTFILTER_CUCKOO16 -> {
                var filter = new Cuckoo16((int) (size / CUCKOO_LOAD));
                yield new Contender(filter::insert, filter::mayContain, filter::getBitCount);
            }
            case BARE_LOOP -> {
                long[] words = new long[Sizing.fastest(size, FPP).words()];
                yield new Contender(
                        key -> words[(int) Mixing.scale(key, words.length)] = key,
                        key -> (words[(int) Mixing.scale(key, words.length)] & 1) != 0,
                        () -> (long) words.length * Long.SIZE);
            }
        };
    }

    /** Whether two threads may fill it, to shorten the set-up of a lookup benchmark. */
    boolean fillsInParallel() {
        return EnumSet.of(BLOOMERY, OFF_HEAP, IN_MEMORY, MAPPED, LEAST_MEMORY, COUNTING, GUAVA)
                .contains(this);
    }

    private static LongBloomFilter offHeap(int size) {
        return LongBloomFilter.create(
                BloomFilter.builder(KeyType.longs()).expectedKeys(size).fpp(FPP).offHeap());
    }

    private static dev.bloomery.Filter<Long> map(LongBloomFilter filter) {
        try {
            Path file = Files.createTempFile("bloomery", ".bloom");
            file.toFile().deleteOnExit();
            filter.writeTo(file);
            return FilterFile.map(file, KeyType.longs());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Fills one filter, and looks keys up in a view of it. They are boxed, since a mapped file takes no others. */
    private static Contender readThrough(LongBloomFilter filter, Supplier<dev.bloomery.Filter<Long>> view) {
        return new Contender(
                filter::put,
                key -> view.get().mightContain(key),
                () -> filter.stats().bits(),
                filter::putEach,
                (keys, answers) ->
                        System.arraycopy(view.get().mightContainEach(Longs.asList(keys)), 0, answers, 0, keys.length));
    }

    private static Contender unboxed(LongBloomFilter filter) {
        return new Contender(
                filter::put,
                filter::mightContain,
                () -> filter.stats().bits(),
                filter::putEach,
                filter::mightContainEach);
    }

    private static Contender boxed(MutableFilter<Long> filter) {
        return new Contender(
                filter::put,
                filter::mightContain,
                () -> filter.stats().bits(),
                keys -> filter.putEach(Longs.asList(keys)),
                (keys, answers) ->
                        System.arraycopy(filter.mightContainEach(Longs.asList(keys)), 0, answers, 0, keys.length));
    }

    /** FastFilter's public factories want all keys at once, so an empty filter takes its hidden constructor. */
    private static Contender fastFilter(Class<? extends Filter> type, Object... arguments) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            Filter filter = (Filter) constructor.newInstance(arguments);
            return new Contender(filter::add, filter::mayContain, filter::getBitCount);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot create " + type, e);
        }
    }

    static long bits(com.google.common.hash.BloomFilter<?> filter) {
        try (CountingOutputStream out = new CountingOutputStream(ByteStreams.nullOutputStream())) {
            filter.writeTo(out);
            return out.getCount() * Byte.SIZE;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
