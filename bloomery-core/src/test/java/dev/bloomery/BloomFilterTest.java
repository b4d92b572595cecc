package dev.bloomery;

import static dev.bloomery.Filters.assertHolds;
import static dev.bloomery.Filters.assertSameBytes;
import static dev.bloomery.Filters.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("kernel")
class BloomFilterTest {
    private static BloomFilter.Builder<String> builder() {
        return BloomFilter.builder(KeyType.strings()).expectedKeys(10_000);
    }

    private static BloomFilter<String> holding(BloomFilter.Builder<String> builder, List<String> keys) {
        BloomFilter<String> filter = builder.build();
        filter.putEach(keys);
        return filter;
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ANY, names = "BLOOM.*")
    void aUnionHasTheBitsOfOneFilterWithAllKeys(Variant variant) {
        for (int capacity : new int[] {10_000, 8_000_000}) {
            LongBloomFilter first = (LongBloomFilter) variant.create(KeyType.longs(), capacity);
            LongBloomFilter second = (LongBloomFilter) variant.create(KeyType.longs(), capacity);
            first.putEach(Keys.LONGS.lazily(0, 6000));
            second.putEach(Keys.LONGS.lazily(4000, 10_000));

            assertThat(first.isCompatible(second)).isTrue();
            first.putAll(second);
            first.putAll(first);

            assertThat(second.stats().estimatedKeys()).isBetween(5800L, 6200L);
            second.putEach(Keys.LONGS.lazily(0, 4000));
            assertSameBytes(bytes(first), bytes(second));
        }
    }

    @Test
    void refusesAUnionThatWouldLoseKeysAndSaysWhy() {
        assertNoUnion(builder().seed(7), "seeds are 0 and 7");
        assertNoUnion(builder().expectedKeys(20_000), "10000 keys", "20000 keys");
        assertNoUnion(builder().fpp(0.001), "at 0.01 ", "at 0.001 ");
        assertNoUnion(builder().leastMemory(), "cache-line", "classic");
        assertNoUnion(
                BloomFilter.builder(KeyType.strings(TextRule.TRIM)).expectedKeys(10_000),
                "\"string\"",
                "\"string/trim\"");
    }

    private static void assertNoUnion(BloomFilter.Builder<String> other, String... reasons) {
        BloomFilter<String> filter = builder().build();
        BloomFilter<String> different = holding(other, List.of("ada"));

        assertThat(filter.isCompatible(different)).isFalse();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> filter.putAll(different))
                .withMessageContainingAll(reasons);
        assertThat(filter.stats().fill()).isZero();
    }

    @Test
    void aCopyIsEqualAndIndependent() {
        BloomFilter<String> original = holding(builder().seed(3), List.of("ada"));
        BloomFilter<String> copy = original.copy();
        assertSameBytes(bytes(copy), bytes(original));

        original.put("bob");
        copy.put("cyd");

        assertThat(original.mightContainEach(List.of("ada", "bob", "cyd"))).containsExactly(true, true, false);
        assertThat(copy.mightContainEach(List.of("ada", "bob", "cyd"))).containsExactly(true, false, true);
    }

    @Test
    void anotherSeedHasOtherFalsePositives() {
        List<String> keys = Keys.STRINGS.range(0, 10_000);
        List<String> absent = Keys.STRINGS.range(10_000, 110_000);
        boolean[] first = holding(builder(), keys).mightContainEach(absent);
        boolean[] second = holding(builder().seed(1), keys).mightContainEach(absent);

        long both = IntStream.range(0, absent.size())
                .filter(i -> first[i] && second[i])
                .count();

        Binomial.assertAtMost(both, absent.size(), 0.01 * 0.01);
    }

    @Test
    void collectsAnyStream() {
        List<String> keys = Keys.STRINGS.range(0, 10_000);
        byte[] expected = bytes(holding(builder(), keys));
        var collector = BloomFilter.toBloomFilter(KeyType.strings(), 10_000, 0.01);

        assertSameBytes(bytes(keys.stream().collect(collector)), expected);
        assertSameBytes(bytes(keys.parallelStream().collect(collector)), expected);
        // Grouping is not concurrent, so it merges each thread's filter.
        Map<Boolean, BloomFilter<String>> groups =
                keys.parallelStream().collect(Collectors.partitioningBy(String::isEmpty, collector));
        assertSameBytes(bytes(groups.get(false)), expected);
        assertThat(groups.get(true).stats().fill()).isZero();
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_ANY,
            names = {"BLOOM.*", "COUNTING.*"})
    void tooManyKeysSaturateItAndRepeatsDoNot(Variant variant) {
        LocalFilter<Long> overfilled = variant.create(KeyType.longs(), 10_000);
        LocalFilter<Long> repeated = variant.create(KeyType.longs(), 10_000);

        overfilled.putEach(Keys.LONGS.lazily(0, 200_000));
        repeated.putEach(Collections.nCopies(100_000, 7L));

        assertThat(overfilled.stats().saturated()).isTrue();
        assertThat(overfilled.stats().currentFpp()).isBetween(0.9, 1.0);
        assertThat(overfilled.stats().estimatedKeys()).isBetween(50_000L, 400_000L);
        assertHolds(overfilled, Keys.LONGS.lazily(0, 200_000));
        assertThat(repeated.stats().saturated()).isFalse();
        assertThat(repeated.stats().estimatedKeys()).isEqualTo(1);
    }

    @Test
    void saturationIsReportedSoonAfterThePromiseEnds() {
        BloomFilter<String> filter = holding(builder(), Keys.STRINGS.range(0, 10_000));
        assertThat(filter.stats().saturated()).isFalse();

        filter.putEach(Keys.STRINGS.range(10_000, 10_500));

        assertThat(filter.stats().saturated()).isTrue();
    }
}
