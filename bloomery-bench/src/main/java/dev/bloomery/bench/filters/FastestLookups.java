package dev.bloomery.bench.filters;

import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import dev.bloomery.LongBloomFilter;
import java.util.List;
import java.util.Locale;
import org.fastfilter.bloom.BlockedBloom;

/** Single lookups in the two-word layout, beside the default layout and FastFilter's {@code BlockedBloom}. */
public final class FastestLookups {
    private static final double FPP = 0.01;
    private static final int PEER_BITS_PER_KEY = 11;

    private FastestLookups() {}

    public static void main(String[] arguments) {
        System.out.println(
                "| Keys | `fastestLookups()` | Default layout | FastFilter `BlockedBloom` | Speed over FastFilter |");
        System.out.println("|---:|---:|---:|---:|---:|");
        for (int size : Turns.sizes(arguments)) {
            measure(size);
        }
    }

    private static void measure(int size) {
        long[] keys = Keys.numbers(0, size);
        LongBloomFilter fastest = LongBloomFilter.create(
                BloomFilter.builder(KeyType.longs()).expectedKeys(size).fpp(FPP).fastestLookups());
        LongBloomFilter usual = LongBloomFilter.create(size, FPP);
        fastest.putEachInParallel(keys);
        usual.putEachInParallel(keys);
        BlockedBloom peer = BlockedBloom.construct(keys, PEER_BITS_PER_KEY);

        // Each has its own loop, so that the JIT compiler sees one filter there, as in an application.
        double[] nanos = Turns.nanosPerLookup(
                size,
                List.of(
                        batch -> {
                            int found = 0;
                            for (long key : batch) {
                                found += fastest.mightContain(key) ? 1 : 0;
                            }
                            return found;
                        },
                        batch -> {
                            int found = 0;
                            for (long key : batch) {
                                found += usual.mightContain(key) ? 1 : 0;
                            }
                            return found;
                        },
                        batch -> {
                            int found = 0;
                            for (long key : batch) {
                                found += peer.mayContain(key) ? 1 : 0;
                            }
                            return found;
                        }));
        System.out.printf(
                Locale.ROOT,
                "| %,d | %.1f | %.1f | %.1f | %.2fx |%n",
                size,
                nanos[0],
                nanos[1],
                nanos[2],
                nanos[2] / nanos[0]);
    }
}
