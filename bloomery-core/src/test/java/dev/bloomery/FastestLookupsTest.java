package dev.bloomery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Sizing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to the two-word layout. As a {@link Variant}, it also passes the tests of every layout. */
class FastestLookupsTest {
    private static final String TWO_WORDS = "two words of a cache line";

    private static BloomFilter.Builder<Long> usual(long keys, double fpp) {
        return BloomFilter.builder(KeyType.longs()).expectedKeys(keys).fpp(fpp);
    }

    private static LongBloomFilter filled(BloomFilter.Builder<Long> builder, long keys) {
        LongBloomFilter filter = LongBloomFilter.create(builder.fastestLookups());
        filter.putEach(LongStream.range(0, keys).toArray());
        return filter;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 100, 1000, 10_000, 1_000_000, 1_000_000_000})
    void isWithinItsAllowanceOrIsTheDefault(long keys) {
        for (double fpp = 0.9; fpp > 1e-9; fpp /= 1.7) {
            FilterPlan plan = usual(keys, fpp).fastestLookups().plan();
            assertThat(plan.expectedFpp()).isLessThan(fpp);
            if (plan.layout().equals(TWO_WORDS)) {
                assertThat(plan.bitsPerKey()).isLessThanOrEqualTo(1.15 * -Math.log(fpp) / Math.pow(Math.log(2), 2));
            } else {
                assertThat(plan).hasToString(usual(keys, fpp).plan().toString());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "10000, 0.01, true",
        "100000000, 0.01, true",
        "1000000, 0.05, true",
        "1000000, 0.001, false",
        "100, 0.01, false"
    })
    void isChosenAtCommonRates(long keys, double fpp, boolean chosen) {
        assertThat(usual(keys, fpp).fastestLookups().plan().layout().equals(TWO_WORDS))
                .isEqualTo(chosen);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.08, 0.03, 0.01, 0.008})
    void theFormulaTheBitsAndTheAnswersAgree(double fpp) {
        int keys = 500_000;
        int probes = 2_000_000;
        FilterPlan plan = usual(keys, fpp).fastestLookups().plan();
        LongBloomFilter filter = filled(usual(keys, fpp), keys);
        FilterStats stats = filter.stats();

        assertThat(plan.layout()).isEqualTo(TWO_WORDS);
        assertThat(stats.currentFpp()).isLessThanOrEqualTo(fpp).isCloseTo(plan.expectedFpp(), withinPercentage(1.5));
        Binomial.assertNear(
                Filters.count(
                        filter.mightContainEach(LongStream.range(-probes, 0).toArray())),
                probes,
                stats.currentFpp());
    }

    /** Small filters differ most from each other. Their size allows for three standard deviations. */
    @Test
    void nearlyEverySmallFilterKeepsTheRate() {
        int keys = 10_000;
        double[] rates = LongStream.range(0, 500)
                .mapToDouble(seed ->
                        filled(usual(keys, 0.01).seed(seed << 20), keys).stats().currentFpp())
                .toArray();
        DoubleSummaryStatistics summary = Arrays.stream(rates).summaryStatistics();

        assertThat(summary.getAverage())
                .isCloseTo(usual(keys, 0.01).fastestLookups().plan().expectedFpp(), withinPercentage(0.5));
        assertThat(Arrays.stream(rates).filter(rate -> rate > 0.01).count()).isLessThanOrEqualTo(1);
    }

    /** Redis sets one bit at a time, by the layout's positions. */
    @Test
    void theKernelSetsTheLayoutsPositions() {
        int keys = 200_000;
        Layout layout = Sizing.fastestLookups(keys, 0.01);
        LongBloomFilter filter = filled(usual(keys, 0.01), keys);
        BitSet expected = new BitSet();
        for (long key = 0; key < keys; key++) {
            for (int probe = 0; probe < layout.probes(); probe++) {
                expected.set((int) layout.position(filter.hasher.hash(key), probe));
            }
        }
        byte[] file = Filters.bytes(filter);
        expected.xor(BitSet.valueOf(ByteBuffer.wrap(file, FileBytes.headerLength(file), (int) layout.bytes())));
        assertThat(expected.cardinality()).isZero();
    }

    /** A release that reads only version 1 then asks for an upgrade, and still reads the files that it knows. */
    @Test
    void onlyTheNewLayoutHasFormatVersion2() {
        assertThat(FileBytes.fields(Filters.bytes(filled(usual(100_000, 0.01), 1)))
                        .getInt(8))
                .isEqualTo(2);
        assertThat(FileBytes.fields(Filters.bytes(filled(usual(100_000, 1e-4), 1)))
                        .getInt(8))
                .isEqualTo(1);
    }

    @Test
    void doesNotMergeWithTheDefaultLayout() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> filled(usual(100_000, 0.01), 1)
                        .putAll(usual(100_000, 0.01).build()))
                .withMessageContainingAll(TWO_WORDS, "cache-line, 1 line", "same layout");
    }

    @Test
    void excludesLeastMemory() {
        assertThatIllegalStateException()
                .isThrownBy(() -> usual(10, 0.01).leastMemory().fastestLookups())
                .withMessageContaining("only one");
        assertThatIllegalStateException()
                .isThrownBy(() -> usual(10, 0.01).fastestLookups().leastMemory())
                .withMessageContaining("only one");
    }
}
