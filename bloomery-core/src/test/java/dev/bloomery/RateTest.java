package dev.bloomery;

import static dev.bloomery.Filters.assertRateAtMost;
import static dev.bloomery.Filters.count;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rate is a promise. These are the quick checks; docs/accuracy.md has the long study. */
class RateTest {
    /** Keys that differ in few bits, or in one place of many, which a weak hash would keep close together. */
    static final List<Keys<?>> SHAPES = List.of(
            new Keys<>("high bits", KeyType.longs(), Long::reverse),
            new Keys<>("multiples of 2^32", KeyType.longs(), i -> i << 32),
            new Keys<>("equal halves", KeyType.longs(), i -> i << 32 | i),
            new Keys<>("decimal", KeyType.strings(), Long::toString),
            new Keys<>("long prefix", KeyType.strings(), i -> "/".repeat(250) + i),
            new Keys<>("long suffix", KeyType.strings(), i -> i + "/".repeat(100)),
            new Keys<>("Aa or BB", KeyType.strings(), RateTest::withOneHashCode),
            new Keys<>("UUID of equal halves", KeyType.uuids(), i -> new UUID(i, i)),
            new Keys<>("mostly zeros", KeyType.bytes(), RateTest::mostlyZeros));

    private static String withOneHashCode(long index) {
        StringBuilder key = new StringBuilder();
        for (int bit = 0; bit < 18; bit++) {
            key.append((index >> bit & 1) == 0 ? "Aa" : "BB");
        }
        return key.toString();
    }

    private static byte[] mostlyZeros(long index) {
        return ByteBuffer.allocate(64).putLong(27, index).array();
    }

    @ParameterizedTest
    @FieldSource("SHAPES")
    <T> void holdsForAnyShapeOfKey(Keys<T> keys) {
        for (Variant variant :
                List.of(Variant.BLOOM_ONE_LINE, Variant.BLOOM_TWO_WORDS, Variant.BLOOM_CLASSIC, Variant.CUCKOO)) {
            LocalFilter<T> filter = variant.create(keys.type(), 30_000);
            filter.putEach(keys.lazily(0, 30_000));

            Binomial.assertAtMost(count(filter.mightContainEach(keys.lazily(30_000, 180_000))), 150_000, variant.fpp);
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "STATIC")
    void holdsAtEverySizeAndRate(FilterKind kind) {
        for (int keys : new int[] {1, 7, 60, 1000, 50_000}) {
            for (double fpp : new double[] {0.5, 0.1, 0.03, 0.01, 1e-3, 1e-5, 1e-9}) {
                LocalFilter<Long> filter = Variant.builder(kind, KeyType.longs())
                        .expectedKeys(keys)
                        .fpp(fpp)
                        .build();
                filter.putEach(Keys.LONGS.lazily(0, keys));

                assertRateAtMost(filter, 50_000, fpp);
                assertThat(filter.stats().currentFpp()).as("%d keys", keys).isLessThanOrEqualTo(fpp);
                assertThat(filter.stats().saturated()).isFalse();
            }
        }
    }

    /** Double hashing gives thousands of false positives here, where one is promised. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 10, 100})
    void holdsInTinyFiltersAtOneInTenMillion(int keys) {
        BloomFilter.Builder<Long> builder =
                BloomFilter.builder(KeyType.longs()).expectedKeys(keys).fpp(1e-7);
        assertTinyFiltersHold(LongBloomFilter.create(builder), keys);
        assertTinyFiltersHold(LongBloomFilter.create(builder.leastMemory()), keys);
    }

    private static void assertTinyFiltersHold(LongBloomFilter empty, int keys) {
        int filters = 1000;
        int probes = 10_000;
        long hits = 0;
        double rates = 0;
        for (long i = 0; i < filters; i++) {
            LongBloomFilter filter = empty.copy();
            filter.putEach(Keys.LONGS.lazily(-(i + 1) * keys, -i * keys));
            hits += hits(filter, i * probes, probes);
            rates += filter.stats().currentFpp();
        }
        Binomial.assertAtMost(hits, (long) filters * probes, 1e-7);
        assertThat(rates / filters).isLessThanOrEqualTo(1e-7);
    }

    @ParameterizedTest
    @CsvSource({"20, false", "20, true", "30, false", "30, true", "50, false", "50, true"})
    void keepsFallingWithMoreBits(int bitsPerKey, boolean leastMemory) {
        double fpp = Math.exp(-bitsPerKey * Math.pow(Math.log(2), 2));
        int probes = bitsPerKey == 20 ? 5_000_000 : 30_000_000;
        BloomFilter.Builder<Long> builder =
                BloomFilter.builder(KeyType.longs()).expectedKeys(10_000).fpp(fpp);
        LongBloomFilter filter = LongBloomFilter.create(leastMemory ? builder.leastMemory() : builder);
        filter.putEach(Keys.LONGS.lazily(-10_000, 0));

        assertThat(filter.stats().currentFpp()).isLessThanOrEqualTo(fpp);
        Binomial.assertNear(hits(filter, 0, probes), probes, filter.stats().currentFpp());
    }

    private static long hits(LongBloomFilter filter, long first, int probes) {
        long[] batch = new long[1000];
        boolean[] answers = new boolean[batch.length];
        long hits = 0;
        for (long key = first; key < first + probes; ) {
            for (int i = 0; i < batch.length; i++) {
                batch[i] = key++;
            }
            filter.mightContainEach(batch, answers);
            hits += count(answers);
        }
        return hits;
    }
}
