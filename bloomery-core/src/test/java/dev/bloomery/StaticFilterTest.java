package dev.bloomery;

import static dev.bloomery.Filters.assertHolds;
import static dev.bloomery.Filters.assertSameAnswers;
import static dev.bloomery.Filters.assertSameBytes;
import static dev.bloomery.Filters.bytes;
import static dev.bloomery.Filters.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** What a static filter answers. {@link StaticBuildTest} is about building it. */
class StaticFilterTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @FieldSource({"dev.bloomery.Keys#ALL", "dev.bloomery.RateTest#SHAPES"})
    <T> void findsItsKeysAndLittleElse(Keys<T> keys) {
        StaticFilter<T> filter = StaticFilter.create(keys.type(), keys.lazily(0, 5000), 0.01);

        assertHolds(filter, keys.lazily(0, 5000));
        Binomial.assertNear(count(filter.mightContainEach(keys.lazily(5000, 45_000))), 40_000, 1.0 / 128);
    }

    @Test
    void fingerprintsOfEveryWidthKeepTheirRateHoweverTheFileIsOpened() throws IOException {
        long[] absent = LongStream.range(-200_000, 0).toArray();
        List<Long> probes = Keys.LONGS.range(-1500, 1500);
        for (int width = 1; width <= 56; width++) {
            List<Long> keys = Keys.LONGS.range(0, width <= 52 ? 1500 : 60);
            double fpp = Math.scalb(width <= 36 ? 1 : 1.5, -width);
            LongStaticFilter filter = (LongStaticFilter) StaticFilter.create(KeyType.longs(), keys, fpp);
            Path file = FileBytes.write(folder, bytes(filter));

            assertThat(FilterFile.describe(file).layout())
                    .isEqualTo("binary fuse, %d-bit fingerprints, 1 shard", width);
            assertThat(filter.stats().currentFpp()).isLessThanOrEqualTo(fpp);
            assertHolds(filter, keys);
            Binomial.assertNear(count(filter.mightContainEach(absent)), absent.length, Math.scalb(1.0, -width));
            for (Opening opening : Opening.values()) {
                Filter<Long> opened = opening.open(file, KeyType.longs());
                assertSameAnswers(opened.mightContainEach(probes), Filters.oneByOne(filter, probes));
                assertSameAnswers(Filters.oneByOne(opened, probes), filter.mightContainEach(probes));
            }
        }
    }

    @Test
    void unboxedFormsAgreeWithBoxedOnesAtEveryBatchLength() {
        StaticFilter.Builder<Long> options =
                StaticFilter.builder(KeyType.longs()).fpp(0.1).seed(-7);
        LongStaticFilter filter = LongStaticFilter.create(options, LongStream.range(0, 700));
        long[] keys = LongStream.range(0, 1100).map(i -> i % 2 == 0 ? i : -i).toArray();
        boolean[] expected =
                Filters.oneByOne(filter, Arrays.stream(keys).boxed().toList());

        assertSameBytes(bytes(filter), bytes(options.build(Keys.LONGS.range(0, 700).stream())));
        for (int length = 0; length < keys.length; length++) {
            assertSameAnswers(filter.mightContainEach(Arrays.copyOf(keys, length)), Arrays.copyOf(expected, length));
            assertThat(filter.mightContain(keys[length])).isEqualTo(expected[length]);
        }
        assertThatIllegalArgumentException().isThrownBy(() -> filter.mightContainEach(keys, new boolean[1]));
    }

    @Test
    void withoutKeysItSaysNoToEverything() throws IOException {
        StaticFilter<Long> empty = StaticFilter.create(KeyType.longs(), List.of(), 0.5);
        Path file = FileBytes.write(folder, bytes(empty));
        for (Opening opening : Opening.values()) {
            Filter<Long> filter = opening.open(file, KeyType.longs());
            assertThat(filter.mightContainEach(Keys.LONGS.range(0, 100))).containsOnly(false);
            assertThat(Filters.oneByOne(filter, Keys.LONGS.range(0, 100))).containsOnly(false);
            assertThat(filter.stats().estimatedKeys()).isZero();
            assertThat(filter.stats().currentFpp()).isZero();
        }
    }

    @Test
    void describesItself() throws IOException {
        StaticFilter<String> filter =
                StaticFilter.builder(KeyType.strings()).fpp(0.001).seed(5).build(Keys.STRINGS.range(0, 30_000));
        filter.writeTo(folder.resolve("f"));
        FilterInfo info = FilterFile.describe(folder.resolve("f"));
        FilterPlan plan = FilterPlan.of(FilterKind.STATIC, 30_000, 0.001);

        assertThat(info.kind()).isEqualTo(FilterKind.STATIC).hasToString("static");
        assertThat(info.seed()).isEqualTo(5);
        assertThat(info.layout()).isEqualTo(plan.layout());
        assertThat(info.stats())
                .isEqualTo(filter.stats())
                .isEqualTo(new FilterStats(plan.bits(), info.stats().fill(), 30_000, 1.0 / 1024, false, 30_000, 0.001));
        assertThat(info.stats().fill()).isBetween(0.8, 0.9);
        assertSameBytes(bytes(StaticFilter.readFrom(folder.resolve("f"), KeyType.strings())), bytes(filter));
    }

    @Test
    void takesNoMoreKeys() {
        StaticFilter<String> filter = StaticFilter.create(KeyType.strings(), List.of("ada"), 1e-6);
        assertThatExceptionOfType(FilterFullException.class)
                .isThrownBy(() -> filter.put("bob"))
                .withMessageContaining("build a new one");
        assertThatExceptionOfType(FilterFullException.class).isThrownBy(() -> filter.putEach(List.of("bob")));
        assertThat(filter.mightContainEach(List.of("ada", "bob"))).containsExactly(true, false);
    }

    @Test
    void refusesWrongArgumentsByName() {
        StaticFilter.Builder<Long> builder = StaticFilter.builder(KeyType.longs());
        assertThatIllegalArgumentException().isThrownBy(() -> builder.fpp(1)).withMessageContaining("fpp is 1.0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.temporaryFolder(folder.resolve("none")))
                .withMessageContainingAll("temporaryFolder", "none");
        assertThatNullPointerException().isThrownBy(() -> builder.build(Arrays.asList(1L, null)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.fpp(1e-16).build(Keys.LONGS.range(0, 10_000)))
                .withMessageContainingAll("10000 keys", "lowest possible rate is 1.1E-15");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.fpp(1e-30)
                        .build(LongStream.iterate(0, key -> key + 1).boxed()))
                .withMessageContaining("lowest possible rate");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FilterPlan.of(FilterKind.STATIC, 20_000_000_000L, 0.01))
                .withMessageContaining("16 GiB");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LongStaticFilter.create(
                        StaticFilter.builder(KeyType.longs().keyed(Keys.SECRET)), LongStream.empty()))
                .withMessageContaining("use StaticFilter");
    }
}
