package dev.bloomery.bench.dedup;

import dev.bloomery.KeyType;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;

/** Redis's memory for one window's keys. An even flow keeps up to a quarter more in the filter, so that is shown too. */
final class Footprint {
    private static final int KEYS = 1_000_000;
    private static final int BATCH = 5000;
    private static final double RATE = 1e-9;

    private Footprint() {}

    static void run() throws Exception {
        System.out.println("| Redis memory | MB | Share |\n|---|--:|--:|");
        long plain;
        try (PlainRedis redis = new PlainRedis()) {
            long empty = redis.usedMemory();
            Messages messages = new Messages(0);
            for (int sent = 0; sent < KEYS; sent += BATCH) {
                redis.claimThenSet(messages.next(BATCH));
            }
            plain = settled(redis) - empty;
            print("`SET NX`, then `SET`, 1 M keys", plain, plain);
        }
        try (PlainRedis redis = new PlainRedis()) {
            long empty = redis.usedMemory();
            Memory filter = redis.store.open(
                    new Terms("memory", Messages.WINDOW, KEYS, RATE, Terms.Mode.FILTER_ONLY, Duration.ofMinutes(1)));
            try (Memory.Warming keys = Objects.requireNonNull(filter.tend(Duration.ZERO))) {
                Messages messages = new Messages(0);
                put(keys, messages, KEYS);
                print("filter only at 1e-9, 1 M keys", redis.usedMemory() - empty, plain);
                put(keys, messages, KEYS / 4);
                print("the same, just before a quarter window expires (1.25 M)", redis.usedMemory() - empty, plain);
            }
            filter.close();
            requireRemembered(redis);
        }
    }

    /** Puts keys as a finished message does, but without the claims, which take as long again and leave nothing. */
    private static void put(Memory.Warming keys, Messages messages, int count) {
        KeyHasher<String> hasher = Internals.hasher(KeyType.strings(), KeyHasher.DEFAULT_SEED);
        for (int sent = 0; sent < count; sent += BATCH) {
            keys.put(messages.next(BATCH).stream().mapToLong(hasher::hash).toArray(), BATCH);
        }
    }

    private static void requireRemembered(PlainRedis redis) {
        try (Deduplicator dedup = Messages.deduplicator("memory", KEYS)
                .filterOnly(RATE)
                .shared(redis.store)
                .build()) {
            for (int from = 0; from < KEYS + KEYS / 2; from += KEYS / 4) {
                new Messages(from).run(dedup, BATCH);
            }
            if (dedup.stats().duplicates() != 5 * BATCH || dedup.stats().processed() != BATCH) {
                throw new IllegalStateException("the filter does not hold the keys: " + dedup.stats());
            }
        }
    }

    /** A hash table that has just doubled counts twice until Redis has moved its entries. */
    private static long settled(PlainRedis redis) throws InterruptedException {
        Thread.sleep(5000);
        return redis.usedMemory();
    }

    private static void print(String what, long bytes, long plain) {
        System.out.printf(Locale.ROOT, "| %s | %,.1f | 1/%.1f |%n", what, bytes / 1e6, (double) plain / bytes);
    }
}
