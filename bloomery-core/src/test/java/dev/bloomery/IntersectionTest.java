package dev.bloomery;

import static dev.bloomery.Filters.assertHolds;
import static dev.bloomery.Filters.assertSameAnswers;
import static dev.bloomery.Filters.assertSameBytes;
import static dev.bloomery.Filters.bytes;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IntersectionTest {
    @SuppressWarnings("unchecked")
    private static BloomFilter.Builder<Long> builder(Variant variant) {
        return (BloomFilter.Builder<Long>) variant.builder(KeyType.longs(), 200_000);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "BLOOM_.*")
    void saysMaybeExactlyWhereBothDo(Variant variant) {
        BloomFilter<Long> first = builder(variant).build();
        BloomFilter<Long> second = builder(variant).offHeap().build();
        first.putEach(Keys.LONGS.lazily(0, 200_000));
        second.putEach(Keys.LONGS.lazily(190_000, 390_000));
        List<Long> asked = Keys.LONGS.lazily(150_000, 250_000);
        boolean[] both = first.mightContainEach(asked);
        boolean[] inSecond = second.mightContainEach(asked);
        for (int i = 0; i < both.length; i++) {
            both[i] &= inSecond[i];
        }
        BloomFilter<Long> offHeap = second.copy();

        offHeap.retainAll(first);
        first.retainAll(second);
        first.retainAll(first);

        assertHolds(first, Keys.LONGS.range(190_000, 200_000));
        assertSameAnswers(first.mightContainEach(asked), both);
        assertSameBytes(bytes(offHeap), bytes(first));
    }

    @Test
    void aKeyThatReachesBothMeanwhileIsKept() throws Exception {
        BloomFilter<Long> kept = builder(Variant.BLOOM_ONE_LINE).build();
        BloomFilter<Long> other = kept.copy();
        List<Long> keys = Keys.LONGS.range(0, 5000);
        AtomicBoolean written = new AtomicBoolean();

        Threads.race(2, thread -> {
            if (thread == 0) {
                for (Long key : keys) {
                    other.put(key);
                    kept.put(key);
                }
                written.set(true);
            }
            for (int round = 0; round < 2000 && !written.get(); round++) {
                kept.retainAll(other);
            }
        });

        assertHolds(kept, keys);
    }

    @Test
    void anIncompatibleFilterChangesNothing() {
        BloomFilter<Long> filter = builder(Variant.BLOOM_ONE_LINE).build();
        filter.put(7L);

        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        filter.retainAll(builder(Variant.BLOOM_ONE_LINE).seed(1).build()))
                .withMessageContainingAll("cannot intersect", "seeds");
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> filter.retainAll(builder(Variant.BLOOM_TWO_WORDS).build()));
        assertHolds(filter, List.of(7L));
    }
}
