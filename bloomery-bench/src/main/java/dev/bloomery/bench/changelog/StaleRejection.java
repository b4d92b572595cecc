package dev.bloomery.bench.changelog;

import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import dev.bloomery.bench.guard.Rounds;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardedTable;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.LongStream;

/** What a rejection with a stated staleness costs over a lookup in a bare filter of the same size, on one thread. */
final class StaleRejection {
    private static final int KEYS = 1_000_000;

    private StaleRejection() {}

    static String run(Users users) throws Exception {
        users.fill();
        BloomFilter<Long> filter = BloomFilter.create(KeyType.longs(), Users.ROWS + Users.ROWS / 4, 0.01);
        LongStream.rangeClosed(1, Users.ROWS).forEach(filter::put);
        // The loader finds every key, so it shows which were let through. An audit would take that for a fault.
        try (GuardedTable table = Users.live(users.following("users", "id")
                .maxStaleness(Duration.ofSeconds(1))
                .auditBudget(0))) {
            Guard<Object> guard = table.column("id");
            List<Long> keys = LongStream.range(2L * Users.ROWS, 2L * Users.ROWS + KEYS)
                    .boxed()
                    .filter(key -> !filter.mightContain(key)
                            && guard.getUncached(key, Optional::of).isEmpty())
                    .toList();
            double[] nanos = Rounds.medians(10, 21, List.of(() -> bare(filter, keys), () -> guarded(guard, keys)));
            return String.format(
                    Locale.ROOT,
                    "%.0f ns in a bare filter, %.0f ns through the guard (%.0f ns more)",
                    nanos[0],
                    nanos[1],
                    nanos[1] - nanos[0]);
        }
    }

    private static double bare(BloomFilter<Long> filter, List<Long> keys) {
        long began = System.nanoTime();
        int passed = 0;
        for (Long key : keys) {
            passed += filter.mightContain(key) ? 1 : 0;
        }
        return each(began, keys, passed);
    }

    private static double guarded(Guard<Object> guard, List<Long> keys) {
        long began = System.nanoTime();
        int passed = 0;
        for (Long key : keys) {
            passed += guard.get(key, Optional::of).isPresent() ? 1 : 0;
        }
        return each(began, keys, passed);
    }

    private static double each(long began, List<Long> keys, int passed) {
        if (passed > 0 || keys.size() < KEYS / 2) {
            throw new IllegalStateException("only " + (keys.size() - passed) + " keys were rejected");
        }
        return (double) (System.nanoTime() - began) / keys.size();
    }
}
