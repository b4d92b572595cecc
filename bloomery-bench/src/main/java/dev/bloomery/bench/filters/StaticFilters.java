package dev.bloomery.bench.filters;

import dev.bloomery.LongStaticFilter;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.fastfilter.xor.Xor8;

/** Builds and lookups of the static filter, beside FastFilter's {@code Xor8}. Both have 8-bit fingerprints. */
public final class StaticFilters {
    private static final double FPP = 1.0 / 256;

    /** A filter is built up to this often, as long as all builds together have no more keys than this. */
    private static final int MOST_BUILDS = 31;

    private static final int MOST_KEYS = 30_000_000;

    private record Built<F>(F filter, double nanosPerKey) {}

    private StaticFilters() {}

    public static void main(String[] arguments) {
        System.out.println("| Keys | Filter | Bits a key | Build | Batch lookup | Single lookup |");
        System.out.println("|---:|---|---:|---:|---:|---:|");
        for (int size : Turns.sizes(arguments)) {
            measure(size);
        }
    }

    private static void measure(int size) {
        long[] keys = Keys.numbers(0, size);
        Built<LongStaticFilter> ours = build(size, () -> LongStaticFilter.create(keys, FPP));
        Built<Xor8> theirs = build(size, () -> Xor8.construct(keys));
        LongStaticFilter filter = ours.filter();
        Xor8 peer = theirs.filter();
        boolean[] answers = new boolean[Keys.BATCH];

        double[] nanos = Turns.nanosPerLookup(
                size,
                List.of(
                        batch -> {
                            filter.mightContainEach(batch, answers);
                            return answers[0] ? 1 : 0;
                        },
                        batch -> {
                            int found = 0;
                            for (long key : batch) {
                                found += filter.mightContain(key) ? 1 : 0;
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
                "| %,d | Bloomery | %.2f | %.1f | %.1f | %.1f |%n",
                size,
                (double) filter.stats().bits() / size,
                ours.nanosPerKey(),
                nanos[0],
                nanos[1]);
        System.out.printf(
                Locale.ROOT,
                "| | FastFilter `Xor8` | %.2f | %.1f | | %.1f |%n",
                (double) peer.getBitCount() / size,
                theirs.nanosPerKey(),
                nanos[2]);
    }

    private static <F> Built<F> build(int size, Supplier<F> builder) {
        double[] nanos = new double[Math.max(1, Math.min(MOST_BUILDS, MOST_KEYS / size))];
        for (int round = 0; ; round++) {
            long start = System.nanoTime();
            F filter = builder.get();
            nanos[round] = (double) (System.nanoTime() - start) / size;
            if (round == nanos.length - 1) {
                return new Built<>(filter, Turns.median(nanos));
            }
        }
    }
}
