package dev.bloomery;

import static dev.bloomery.Filters.assertSameAnswers;
import static dev.bloomery.Filters.assertSameBytes;
import static dev.bloomery.Filters.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The batch put that says which keys were new. */
class NewKeysTest {
    private static final long[] KEYS = new Random(1).longs(4099, 0, 6000).toArray();
    private static final List<Long> BOXED = Arrays.stream(KEYS).boxed().toList();

    private static boolean[] putOneByOne(MutableFilter<Long> filter) {
        boolean[] isNew = new boolean[KEYS.length];
        for (int i = 0; i < isNew.length; i++) {
            isNew[i] = filter.put(KEYS[i]);
        }
        return isNew;
    }

    @ParameterizedTest
    @EnumSource
    void answersAndStoresAsSinglePutsDo(Variant variant) {
        LocalFilter<Long> single = variant.create(KeyType.longs(), 10_000);
        LocalFilter<Long> batch = variant.create(KeyType.longs(), 10_000);

        assertSameAnswers(batch.putEachReportingNew(BOXED), putOneByOne(single));
        assertSameBytes(bytes(batch), bytes(single));
        assertThat(batch.putEachReportingNew(List.of())).isEmpty();
    }

    @Test
    void unboxedKeysOffTheHeapGetTheSameAnswers() {
        BloomFilter.Builder<Long> options = BloomFilter.builder(KeyType.longs()).expectedKeys(3000);
        boolean[] expected = putOneByOne(options.build());
        LongBloomFilter filter = LongBloomFilter.create(options.offHeap());

        assertSameAnswers(filter.putEachReportingNew(KEYS), expected);
        assertThat(filter.putEachReportingNew(KEYS)).containsOnly(false);
        assertThat(filter.putEachReportingNew(new long[0])).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOOM_MANY_LINES", "GROWING_STRICT"})
    void ofRacingBatchesOneIsToldThatAKeyIsNew(Variant variant) throws Exception {
        LocalFilter<Long> filter = variant.create(KeyType.longs(), 20_000);
        boolean[][] answers = new boolean[3][];

        Threads.race(3, thread -> answers[thread] = filter.putEachReportingNew(Keys.LONGS.lazily(0, 20_000)));

        assertThat(IntStream.range(0, 20_000)
                        .mapToLong(key -> Arrays.stream(answers)
                                .filter(isNew -> isNew[key])
                                .count())
                        .distinct())
                .containsExactly(1L);
    }

    @Test
    void aUsersOwnFilterGetsItByDefault() {
        BloomFilter<Long> inner = BloomFilter.create(KeyType.longs(), 10, 1e-6);
        MutableFilter<Long> own = new MutableFilter<>() {
            @Override
            public boolean put(Long key) {
                return inner.put(key);
            }

            @Override
            public void putEach(Iterable<? extends Long> keys) {
                inner.putEach(keys);
            }

            @Override
            public boolean mightContain(Long key) {
                return inner.mightContain(key);
            }

            @Override
            public boolean[] mightContainEach(Iterable<? extends Long> keys) {
                return inner.mightContainEach(keys);
            }

            @Override
            public KeyType<Long> keyType() {
                return inner.keyType();
            }

            @Override
            public FilterStats stats() {
                return inner.stats();
            }
        };

        assertThat(own.putEachReportingNew(List.of(1L, 2L, 1L))).containsExactly(true, true, false);
    }
}
