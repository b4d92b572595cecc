package dev.bloomery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchIllegalArgumentException;

import java.io.IOException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What can be asked for, and what it costs. The tests' heap is far smaller than most of these filters. */
class SizingTest {
    private static final long[] LARGE = {10_000, 10_001, 12_345, 33_333, 100_000, 1_048_577, 30_000_000, 1_000_000_000};

    private static FilterBuilder<Long, ?> builder(FilterKind kind) {
        return Variant.builder(kind, KeyType.longs());
    }

    private static BloomFilter.Builder<Long> bloom(long keys, double fpp) {
        return BloomFilter.builder(KeyType.longs()).expectedKeys(keys).fpp(fpp);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "STATIC")
    void refusesAWrongArgumentAtOnceAndByName(FilterKind kind) {
        for (double fpp : new double[] {0, 1, 2, -1, Double.NaN, Double.POSITIVE_INFINITY}) {
            assertRefused(() -> builder(kind).fpp(fpp), "fpp", fpp);
            assertRefused(() -> FilterPlan.of(kind, 1000, fpp), "fpp", fpp);
        }
        for (long keys : new long[] {-1, Long.MAX_VALUE, Long.MIN_VALUE}) {
            assertRefused(() -> builder(kind).expectedKeys(keys), "expectedKeys", keys);
            assertRefused(() -> FilterPlan.of(kind, keys, 0.01), "expectedKeys", keys);
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "STATIC")
    void zeroExpectedKeysGiveAFilterForOne(FilterKind kind) {
        LocalFilter<Long> filter = builder(kind).expectedKeys(0).build();

        Filters.assertSameBytes(
                Filters.bytes(filter),
                Filters.bytes(builder(kind).expectedKeys(1).build()));
        assertThat(filter.put(7L)).isTrue();
        assertThat(filter.mightContain(7L)).isTrue();
        assertThat(FilterPlan.of(kind, 0, 0.01).bitsPerKey())
                .isEqualTo(FilterPlan.of(kind, 1, 0.01).bitsPerKey());
    }

    private static void assertRefused(ThrowingCallable call, String argument, Object value) {
        assertThatIllegalArgumentException()
                .isThrownBy(call)
                .withMessageStartingWith(argument + " is " + value + "; it must be ");
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"GROWING", "STATIC"})
    void asksForTheNumberOfKeys(FilterKind kind) {
        assertThatIllegalStateException().isThrownBy(builder(kind)::build).withMessageContaining("expectedKeys");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "STATIC")
    void refusesMoreThan16GibWithoutTrying(FilterKind kind) {
        assertThatIllegalArgumentException()
                .isThrownBy(builder(kind).expectedKeys(100_000_000_000L).fpp(0.001)::build)
                .withMessageContaining("16 GiB");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "STATIC")
    void theLowestRateThatARefusalNamesIsPossible(FilterKind kind) throws IOException {
        for (long keys : new long[] {1, 1000, 100_000}) {
            FilterBuilder<Long, ?> builder = builder(kind).expectedKeys(keys);
            double lowest = namedRate(builder.fpp(1e-30)::build);

            assertThat(namedRate(builder.fpp(lowest * 0.9)::build)).isEqualTo(lowest);
            LocalFilter<Long> filter = builder.fpp(lowest).build();
            // A tenfold burst brings that many keys in a quarter of a window.
            List<Long> puts = Keys.LONGS.lazily(0, kind == FilterKind.WINDOW ? 10 * keys / 4 : keys);
            filter.putEach(puts);
            Filters.assertHolds(Filters.reloaded(filter), puts);
            assertThat(filter.stats().currentFpp()).isLessThanOrEqualTo(lowest);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theLowestRateThatAPlanNamesIsPossible(FilterKind kind) {
        for (long keys : new long[] {1, 1000, 100_000, 50_000_000}) {
            double lowest = namedRate(() -> FilterPlan.of(kind, keys, 1e-30));

            assertThat(namedRate(() -> FilterPlan.of(kind, keys, lowest * 0.9))).isEqualTo(lowest);
            assertThat(FilterPlan.of(kind, keys, lowest).expectedFpp()).isLessThanOrEqualTo(lowest);
        }
    }

    private static double namedRate(ThrowingCallable call) {
        IllegalArgumentException refusal = catchIllegalArgumentException(call);
        assertThat(refusal).hasMessageContainingAll("64-bit hash", "the lowest possible rate is ");
        return Double.parseDouble(refusal.getMessage().replaceAll(".* ", ""));
    }

    @Test
    void takesAtMostATenthMoreThanTheTextbook() {
        for (long keys : LARGE) {
            for (double fpp = 0.03; fpp > 0.9e-9; fpp *= 0.8) {
                FilterPlan fast = bloom(keys, fpp).plan();
                FilterPlan least = bloom(keys, fpp).leastMemory().plan();
                double textbook = -Math.log(fpp) / Math.pow(Math.log(2), 2);

                assertThat(fast.bitsPerKey()).as("%s at %s", fast, fpp).isBetween(least.bitsPerKey(), 1.10 * textbook);
                assertThat(least.bitsPerKey()).as("%s at %s", least, fpp).isBetween(textbook, 1.05 * textbook);
                assertThat(Math.max(fast.expectedFpp(), least.expectedFpp())).isLessThanOrEqualTo(fpp);
            }
        }
    }

    @Test
    void choosesTheLayout() {
        assertThat(bloom(1_000_000, 0.01).plan().layout()).isEqualTo("cache-line, 1 line a key");
        assertThat(bloom(1_000_000, 0.001).plan().layout()).isEqualTo("cache-line, 1 line a key");
        assertThat(bloom(1_000_000, 1e-6).plan().layout()).startsWith("cache-line");
        assertThat(bloom(1_000_000, 0.2).plan().layout()).startsWith("classic");
        assertThat(bloom(1_000_000, 0.01).leastMemory().plan().layout()).isEqualTo("classic, 7 probes a key");
    }

    @Test
    void removableKindsKeepToTheirMemory() {
        for (long keys : LARGE) {
            for (double fpp : new double[] {0.03, 0.01, 0.001, 1e-6}) {
                assertThat(FilterPlan.of(FilterKind.COUNTING, keys, fpp).bitsPerKey())
                        .isLessThanOrEqualTo(4.5 * bloom(keys, fpp).plan().bitsPerKey());
            }
        }
        for (long keys = 20_000; keys < 5_000_000_000L; keys += keys / 7) {
            assertThat(FilterPlan.of(FilterKind.CUCKOO, keys, 0.01).bitsPerKey())
                    .isLessThanOrEqualTo(11.5);
            assertThat(FilterPlan.of(FilterKind.CUCKOO, keys, 0.001).bitsPerKey())
                    .isLessThanOrEqualTo(15);
        }
    }

    /** WindowFilterTest does the same for a window, whose size depends on when its keys arrive. */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"WINDOW", "STATIC"})
    void aPlanTellsTheSizeThatIsBuilt(FilterKind kind) {
        for (long keys : new long[] {1, 100, 50_000}) {
            for (double fpp : new double[] {0.999, 0.5, 0.01, 1e-9}) {
                FilterBuilder<Long, ?> builder = builder(kind).fpp(fpp);
                LocalFilter<Long> filter = (kind == FilterKind.GROWING ? builder : builder.expectedKeys(keys)).build();
                filter.putEach(Keys.LONGS.lazily(0, keys));

                assertThat(FilterPlan.of(kind, keys, fpp).bits())
                        .isEqualTo(filter.stats().bits());
            }
        }
    }
}
