package dev.bloomery.bench.filters;

import dev.bloomery.KeyType;
import dev.bloomery.LongStaticFilter;
import dev.bloomery.StaticFilter;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Builds a static filter of a billion keys at 1%, and asks it for all of them and for 100 M others. */
public final class StaticBillion {
    private static final long KEYS = 1_000_000_000;
    private static final long ABSENT = 100_000_000;
    private static final int BATCH = 10_000;

    private StaticBillion() {}

    public static void main(String[] arguments) {
        long start = System.nanoTime();
        LongStaticFilter filter = LongStaticFilter.create(
                StaticFilter.builder(KeyType.longs()), LongStream.range(0, KEYS).map(Keys::number));
        long built = System.nanoTime();
        long lost = KEYS - found(filter, 0, KEYS);
        long asked = System.nanoTime();
        long falsePositives = found(filter, KEYS, KEYS + ABSENT);

        long bits = filter.stats().bits();
        System.out.println("| Heap limit | Filter | Build | Look all up | Keys lost | Measured rate |");
        System.out.println("|---:|---:|---:|---:|---:|---:|");
        System.out.printf(
                Locale.ROOT,
                "| %,d MiB | %,d MiB, %.2f bits a key | %.1f s | %.1f s | %d | %.3f%% |%n",
                Runtime.getRuntime().maxMemory() >> 20,
                bits >> 23,
                (double) bits / KEYS,
                (built - start) / 1e9,
                (asked - built) / 1e9,
                lost,
                100.0 * falsePositives / ABSENT);
    }

    private static long found(LongStaticFilter filter, long first, long end) {
        return LongStream.range(first / BATCH, end / BATCH)
                .parallel()
                .map(batch -> {
                    boolean[] answers = filter.mightContainEach(Keys.numbers(batch * BATCH, (batch + 1) * BATCH));
                    return IntStream.range(0, BATCH).filter(i -> answers[i]).count();
                })
                .sum();
    }
}
