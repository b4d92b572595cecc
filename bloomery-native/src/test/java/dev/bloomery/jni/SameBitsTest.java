package dev.bloomery.jni;

import static dev.bloomery.jni.Shape.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.BloomFilter;
import dev.bloomery.CountingFilter;
import dev.bloomery.Filter;
import dev.bloomery.FilterFile;
import dev.bloomery.GrowingFilter;
import dev.bloomery.KeyType;
import dev.bloomery.LocalFilter;
import dev.bloomery.LongBloomFilter;
import dev.bloomery.WindowFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Batches in C against single calls in Java. The build runs the tests tagged "kernel" a second time, with AVX2. */
@Tag("kernel")
class SameBitsTest {
    /** Every length up to past one chunk of the C code, then those around its multiples and around a hold of the locks. */
    private static final int[] LENGTHS = IntStream.concat(
                    IntStream.rangeClosed(0, 2100),
                    IntStream.of(4096, 8192).flatMap(edge -> IntStream.rangeClosed(edge - 17, edge + 17)))
            .toArray();

    private final SplittableRandom random = new SplittableRandom(14);

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void putsOfEveryLengthSetTheSameBits(Shape shape) throws IOException {
        BloomFilter.Builder<Long> options =
                shape.options(KeyType.longs(), IntStream.of(LENGTHS).sum());
        assertThat(options.plan().layout()).startsWith(shape.layout);
        LongBloomFilter java = LongBloomFilter.create(options);
        LongBloomFilter c = LongBloomFilter.create(options.offHeap());

        for (int length : LENGTHS) {
            long[] keys = random.longs(length).toArray();
            c.putEach(keys);
            LongStream.of(keys).forEach(java::put);
        }

        assertThat(Arrays.mismatch(bytes(c), bytes(java))).isEqualTo(-1);
    }

    /** The filter is overfilled, so that absent keys fail at any of their lines or probes, and many at none. */
    @ParameterizedTest
    @EnumSource
    void lookupsOfEveryLengthFindTheSameKeys(Shape shape) {
        BloomFilter.Builder<Long> options = shape.options(KeyType.longs(), 300_000);
        assertThat(options.plan().layout()).startsWith(shape.layout);
        LongBloomFilter filter = LongBloomFilter.create(options.offHeap());
        filter.putEach(LongStream.range(0, 600_000).toArray());

        for (int length : LENGTHS) {
            long[] keys = random.longs(length, -600_000, 600_000).toArray();
            boolean[] expected = new boolean[length + 1];
            for (int i = 0; i < length; i++) {
                expected[i] = filter.mightContain(keys[i]);
            }
            boolean[] answers = new boolean[length + 1];
            filter.mightContainEach(keys, answers);
            assertThat(Arrays.mismatch(answers, expected))
                    .as("length %d", length)
                    .isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyKeyTypeAndSizeGivesTheSameFileAndAnswers(Shape shape) throws IOException {
        for (int capacity : new int[] {1, 3000, 500_000}) {
            compare(shape.options(KeyType.longs(), capacity), key -> key, capacity);
            compare(shape.options(KeyType.strings(), capacity), key -> "clé " + key, capacity);
            compare(shape.options(KeyType.uuids(), capacity), key -> new UUID(key, ~key), capacity);
        }
        compare(shape.options(KeyType.bytes(), 100), key -> new byte[(int) key], 100);
        compare(shape.options(KeyType.strings().keyed(new byte[16]), 1000), Long::toString, 1000);
    }

    private <T> void compare(BloomFilter.Builder<T> options, LongFunction<T> key, int capacity) throws IOException {
        int members = Math.min(capacity + 20, 5000);
        List<T> keys = LongStream.range(0, 2L * members).mapToObj(key).toList();
        BloomFilter<T> java = options.build();
        BloomFilter<T> c = options.offHeap().build();
        keys.subList(0, members).forEach(java::put);
        c.putEach(keys.subList(0, members));
        assertThat(Arrays.mismatch(bytes(c), bytes(java))).isEqualTo(-1);

        assertSameAnswers(c, java, keys);
        assertSameAnswers(mapped(java), java, keys);
    }

    @Test
    void mappedFilesOfTheOtherKindsGiveTheSameAnswers() throws IOException {
        List<Long> keys = random.longs(40_000).boxed().toList();
        for (LocalFilter<Long> filter : List.of(
                GrowingFilter.builder(KeyType.longs()).build(),
                CountingFilter.create(KeyType.longs(), 20_000, 0.01),
                WindowFilter.create(KeyType.longs(), Duration.ofDays(1), 20_000, 0.01))) {
            filter.putEach(keys.subList(0, 20_000));
            assertSameAnswers(mapped(filter), filter, keys);
        }
    }

    /** Such a filter lies in two buffers. */
    @Test
    void aFilterOverOneGibibyte() {
        BloomFilter.Builder<Long> options = Shape.TWO_LINES.options(KeyType.longs(), 470_000_000);
        assertThat(options.plan().bytes()).isGreaterThan((1L << 30) + (1 << 26));
        LongBloomFilter filter = LongBloomFilter.create(options.offHeap());
        filter.putEach(LongStream.range(0, 20_000).toArray());
        LongStream.range(20_000, 40_000).forEach(filter::put);

        long[] keys = LongStream.range(0, 60_000).toArray();
        boolean[] answers = filter.mightContainEach(keys);
        assertThat(LongStream.of(keys)
                        .filter(key -> answers[(int) key] != key < 40_000 || filter.mightContain(key) != key < 40_000))
                .isEmpty();
    }

    private <T> Filter<T> mapped(LocalFilter<T> filter) throws IOException {
        Path file = folder.resolve("filter");
        filter.writeTo(file);
        return FilterFile.map(file, filter.keyType());
    }

    private static <T> void assertSameAnswers(Filter<T> batches, Filter<T> singles, List<T> keys) {
        boolean[] answers = batches.mightContainEach(keys);
        assertThat(IntStream.range(0, keys.size()).filter(i -> answers[i] != singles.mightContain(keys.get(i))))
                .as("keys with another answer")
                .isEmpty();
    }
}
