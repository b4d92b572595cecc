package dev.bloomery.jni;

import static dev.bloomery.jni.Shape.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import dev.bloomery.LongBloomFilter;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("kernel")
class ConcurrencyTest {
    private static final int THREADS = 4;

    /** Each thread mixes all forms of put, in C and in Java, and at once looks for what it has put. */
    @ParameterizedTest
    @EnumSource
    void concurrentPutsLoseNoBit(Shape shape) throws Exception {
        for (int capacity : new int[] {40_000, 600_000}) {
            BloomFilter.Builder<Long> options = shape.options(KeyType.longs(), capacity);
            LongBloomFilter java = LongBloomFilter.create(options);
            LongBloomFilter c = LongBloomFilter.create(options.offHeap());
            inThreads(thread -> {
                SplittableRandom random = new SplittableRandom(thread);
                for (int done = 0; done < capacity / THREADS; ) {
                    long[] keys =
                            random.longs(random.nextInt(1, capacity / 100)).toArray();
                    switch (random.nextInt(5)) {
                        case 0 -> LongStream.of(keys).forEach(c::put);
                        case 1 -> c.putEach(LongStream.of(keys).boxed().toList());
                        case 2 -> c.putEachInParallel(keys);
                        default -> c.putEach(keys);
                    }
                    assertAllFound(c.mightContainEach(keys));
                    java.putEach(keys);
                    done += keys.length;
                }
            });
            assertThat(Arrays.mismatch(bytes(c), bytes(java))).isEqualTo(-1);
        }
    }

    /** Only the running batch refers to each filter, and the system takes freed memory of this size back at once. */
    @Test
    void aFilterIsNotFreedDuringItsLastBatch() throws Exception {
        long[] keys = LongStream.range(0, 1_000_000).toArray();
        inThreads(thread -> {
            for (int round = 0; round < (thread == 0 ? 3 : 10); round++) {
                if (thread == 0) {
                    assertAllFound(filled(keys).mightContainEach(keys));
                } else {
                    System.gc();
                }
            }
        });
    }

    /** The C code's arrays lie on the thread's stack, where an overflow would be a crash. */
    @Test
    void aBatchAtTheEndOfTheStackIsSafe() {
        long[] keys = LongStream.range(0, 2000).toArray();
        LongBloomFilter filter = LongBloomFilter.create(
                Shape.TWO_LINES.options(KeyType.longs(), keys.length).offHeap());
        filter.putEach(keys);
        assertAllFound(filter.mightContainEach(keys));
        assertAllFound(atDeepestCall(filter, keys));
    }

    @SuppressWarnings("InfiniteRecursion")
    private static boolean[] atDeepestCall(LongBloomFilter filter, long[] keys) {
        try {
            return atDeepestCall(filter, keys);
        } catch (StackOverflowError end) {
            return filter.mightContainEach(keys);
        }
    }

    private static LongBloomFilter filled(long[] keys) {
        LongBloomFilter filter = LongBloomFilter.create(
                Shape.ONE_LINE.options(KeyType.longs(), 30_000_000).offHeap());
        filter.putEach(keys);
        return filter;
    }

    private static void assertAllFound(boolean[] answers) {
        assertThat(IntStream.range(0, answers.length).filter(i -> !answers[i])).isEmpty();
    }

    private static void inThreads(IntConsumer work) throws Exception {
        List<Callable<Object>> tasks = IntStream.range(0, THREADS)
                .mapToObj(thread -> Executors.callable(() -> work.accept(thread)))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<Object> result : threads.invokeAll(tasks)) {
                result.get();
            }
        } finally {
            threads.shutdown();
        }
    }
}
