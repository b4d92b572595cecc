package dev.bloomery;

import static dev.bloomery.Filters.assertHolds;
import static dev.bloomery.Filters.assertSameAnswers;
import static dev.bloomery.Filters.assertSameBytes;
import static dev.bloomery.Filters.bytes;
import static dev.bloomery.Filters.count;
import static dev.bloomery.Filters.oneByOne;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What every filter does, whatever its kind, layout and key type. */
@Tag("kernel")
class FilterContractTest {
    private static final int KEYS = 2500;

    /** Around each power of two that a batch may be cut at. */
    static final List<Integer> BATCH_SIZES = List.of(
            0, 1, 2, 3, 4, 5, 7, 8, 9, 17, 63, 64, 65, 127, 129, 255, 256, 257, 513, 1023, 1024, 1025, 2049, 4099);

    @TempDir
    static Path folder;

    static Stream<Arguments> everyFilter() {
        return Arrays.stream(Variant.values())
                .flatMap(variant -> Keys.ALL.stream().map(keys -> Arguments.of(variant, keys)));
    }

    @ParameterizedTest
    @MethodSource("everyFilter")
    <T> void findsWhatWasPutAndLittleElse(Variant variant, Keys<T> keys) {
        LocalFilter<T> filter = variant.create(keys.type(), KEYS);
        List<T> present = keys.range(0, KEYS);
        assertThat(count(filter.mightContainEach(present))).isZero();

        int surprises = 0;
        for (T key : present) {
            boolean known = filter.mightContain(key);
            surprises += filter.put(key) == known || !filter.mightContain(key) ? 1 : 0;
        }

        assertThat(surprises).as("puts that contradict a lookup").isZero();
        assertHolds(filter, present);
        Binomial.assertAtMost(count(filter.mightContainEach(keys.range(KEYS, 3 * KEYS))), 2 * KEYS, variant.fpp);
        assertThat(filter.put(keys.get(0))).isFalse();
        assertThat(filter.kind()).isEqualTo(variant.kind);
        assertThat(filter.fileSize()).isEqualTo(Filters.bytes(filter).length);
        assertThat(filter.keyType()).isEqualTo(keys.type());
    }

    @ParameterizedTest
    @MethodSource("everyFilter")
    <T> void singleAndBatchFormsAgree(Variant variant, Keys<T> keys) {
        assertFormsAgree(variant, keys, KEYS, KEYS);
    }

    /** Large filters take other paths: several locks, and batches that fetch ahead. */
    @ParameterizedTest
    @EnumSource
    void singleAndBatchFormsAgreeInLargeFilters(Variant variant) {
        int capacity = variant.fpp < 0.01 ? 1_000_000 : 3_000_000;
        assertFormsAgree(variant, Keys.LONGS, capacity, variant.kind == FilterKind.GROWING ? 160_000 : 30_000);
    }

    private static <T> void assertFormsAgree(Variant variant, Keys<T> keys, int capacity, int puts) {
        FilterBuilder<T, ?> builder = variant.builder(keys.type(), capacity).seed(-7);
        LocalFilter<T> single = builder.build();
        LocalFilter<T> batch = builder.build();
        keys.range(0, puts).forEach(single::put);
        batch.putEach(keys.range(0, puts));

        List<T> probes = shuffled(keys.range(0, 2L * puts));
        boolean[] expected = oneByOne(single, probes);
        assertThat(count(expected)).isGreaterThanOrEqualTo(puts);
        assertSameAnswers(single.mightContainEach(probes), expected);
        assertSameAnswers(batch.mightContainEach(probes), expected);
        // A cuckoo filter is free to choose either of a key's buckets.
        if (variant.kind != FilterKind.CUCKOO) {
            assertSameBytes(bytes(batch), bytes(single));
        }
    }

    @ParameterizedTest
    @EnumSource
    void takesBatchesOfAnySize(Variant variant) {
        for (int capacity : new int[] {12_000, 3_000_000}) {
            LocalFilter<String> filter = variant.create(KeyType.strings(), capacity);
            long next = 0;
            for (int size : BATCH_SIZES) {
                List<String> batch = Keys.STRINGS.range(next, next + size);
                filter.putEach(size % 2 == 0 ? batch : unsized(batch));
                assertHolds(filter, batch);

                List<String> halfPresent = shuffled(Keys.STRINGS.range(next + size / 2, next + size / 2 + size));
                assertSameAnswers(filter.mightContainEach(halfPresent), oneByOne(filter, halfPresent));
                assertSameAnswers(filter.mightContainEach(unsized(halfPresent)), oneByOne(filter, halfPresent));
                next += size;
            }
        }
    }

    /** Working memory that a batch holds must survive a key type or an iterator that starts another batch. */
    @ParameterizedTest
    @EnumSource
    void aBatchMayRunInsideAnother(Variant variant) {
        LocalFilter<String> inner = Variant.BLOOM_TWO_LINES.create(KeyType.strings(), 200_000);
        LongBloomFilter innerLongs = LongBloomFilter.create(500_000, 0.01);
        KeyType<String> busy = KeyType.strings().map("busy", key -> {
            inner.putEach(List.of("a", "b", key));
            innerLongs.putEach(new long[] {1, 2, 3});
            return inner.mightContainEach(List.of("c", key))[1] ? key : "lost";
        });
        LocalFilter<String> filter = variant.create(busy, KEYS);

        filter.putEach(Keys.STRINGS.range(0, KEYS));

        assertHolds(filter, Keys.STRINGS.range(0, KEYS));
        List<String> absent = Keys.STRINGS.range(KEYS, 2 * KEYS);
        assertSameAnswers(filter.mightContainEach(absent), oneByOne(filter, absent));
    }

    @ParameterizedTest
    @MethodSource("everyFilter")
    <T> void survivesSavingAndLoading(Variant variant, Keys<T> keys) throws IOException {
        LocalFilter<T> filter = variant.builder(keys.type(), KEYS).seed(42).build();
        filter.putEach(keys.range(0, KEYS / 2));
        Path file = folder.resolve(variant + "-" + keys);
        filter.writeTo(file);
        byte[] saved = Files.readAllBytes(file);
        assertSameBytes(saved, bytes(filter));

        LocalFilter<T> fromFile = FilterFile.read(file, keys.type());
        LocalFilter<T> fromStream = FilterFile.read(new ByteArrayInputStream(saved), keys.type());
        List<T> probes = keys.range(0, KEYS);
        boolean[] expected = oneByOne(filter, probes);
        for (Filter<T> loaded : List.of(fromFile, fromStream, FilterFile.map(file, keys.type()))) {
            assertSameAnswers(oneByOne(loaded, probes), expected);
            assertSameAnswers(loaded.mightContainEach(probes), expected);
            assertThat(loaded.stats()).isEqualTo(filter.stats());
        }

        List<T> more = keys.range(KEYS / 2, KEYS);
        filter.putEach(more);
        for (LocalFilter<T> loaded : List.of(fromFile, fromStream)) {
            assertThat(loaded).hasSameClassAs(filter);
            loaded.putEach(more);
            assertSameBytes(bytes(loaded), bytes(filter));
        }
    }

    @ParameterizedTest
    @EnumSource
    void anEmptyFilterSurvivesSavingAndLoading(Variant variant) throws IOException {
        LocalFilter<String> loaded = Filters.reloaded(variant.create(KeyType.strings(), 1));

        assertThat(loaded.stats().estimatedKeys()).isZero();
        assertThat(loaded.stats().fill()).isZero();
        assertThat(loaded.stats().currentFpp()).isZero();
        assertThat(loaded.mightContainEach(List.of("ada"))).containsExactly(false);
        assertThat(loaded.put("ada")).isTrue();
        assertHolds(loaded, List.of("ada"));
    }

    @ParameterizedTest
    @EnumSource
    void describesItself(Variant variant) throws IOException {
        LocalFilter<Long> filter =
                variant.builder(KeyType.longs(), 50_000).seed(5).build();
        filter.putEach(Keys.LONGS.range(0, 50_000));
        Path file = folder.resolve(variant.name());
        filter.writeTo(file);

        FilterStats stats = filter.stats();
        FilterInfo info = FilterFile.describe(file);

        assertThat(stats.estimatedKeys()).isCloseTo(50_000, withinPercentage(2));
        assertThat(stats.fpp()).isEqualTo(variant.fpp);
        assertThat(stats.currentFpp()).isPositive().isLessThanOrEqualTo(variant.fpp);
        assertThat(stats.saturated()).isFalse();
        assertThat(stats.fill()).isBetween(0.2, 0.95);
        assertThat(Files.size(file) - stats.bits() / 8).isBetween(132L, 400L);
        Binomial.assertNear(
                count(filter.mightContainEach(Keys.LONGS.range(50_000, 350_000))), 300_000, stats.currentFpp());
        assertThat(info.kind()).isEqualTo(variant.kind);
        assertThat(info.keyTypeId()).isEqualTo(FilterFile.keyTypeId(file)).isEqualTo("long");
        assertThat(info.seed()).isEqualTo(5);
        assertThat(info.layout()).contains(variant.layout);
        assertThat(info.window().isPresent()).isEqualTo(variant.kind == FilterKind.WINDOW);
        assertThat(info.stats()).isEqualTo(stats);
    }

    @ParameterizedTest
    @EnumSource
    void theEmptyStringIsAnOrdinaryKey(Variant variant) {
        LocalFilter<String> filter = variant.create(KeyType.strings(), 100);
        assertThat(filter.mightContain("")).isFalse();
        assertThat(filter.put("")).isTrue();
        assertHolds(filter, List.of(""));
        assertThat(filter.mightContainEach(List.of(" ", "\0"))).containsExactly(false, false);
    }

    @ParameterizedTest
    @MethodSource("everyFilter")
    <T> void refusesNullAndCarriesOn(Variant variant, Keys<T> keys) {
        LocalFilter<T> filter = variant.create(keys.type(), 100);
        List<T> withNull = Arrays.asList(keys.get(0), null);

        assertThatNullPointerException().isThrownBy(() -> filter.put(null));
        assertThatNullPointerException().isThrownBy(() -> filter.mightContain(null));
        assertThatNullPointerException().isThrownBy(() -> filter.putEach(withNull));
        assertThatNullPointerException().isThrownBy(() -> filter.mightContainEach(withNull));

        filter.putEach(keys.range(1, 10));
        assertHolds(filter, keys.range(1, 10));
    }

    private static <T> Iterable<T> unsized(List<T> keys) {
        return () -> keys.iterator();
    }

    private static <T> List<T> shuffled(List<T> keys) {
        List<T> copy = new ArrayList<>(keys);
        Collections.shuffle(copy, new Random(1));
        return copy;
    }
}
