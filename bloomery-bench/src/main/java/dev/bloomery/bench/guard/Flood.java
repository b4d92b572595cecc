package dev.bloomery.bench.guard;

import dev.bloomery.guard.GuardedReader;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.redis.guard.RedisGuardStore;
import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.TestDatabase;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Thousands of threads offer absent lookups at a fixed rate, and Redis is frozen for a moment. A lookup's delay runs from
 * the time at which it was due, so a thread that has fallen behind must catch up.
 */
final class Flood {
    private static final int ROWS = 1_000_000;
    private static final int RATE = 50_000;
    private static final long SLICE = Duration.ofMillis(100).toNanos();
    private static final int SLICES_PER_SECOND = 10;
    private static final int SLICES = 10 * SLICES_PER_SECOND;
    private static final int PAUSE_BEGINS = 6 * SLICES_PER_SECOND;
    private static final int PAUSE_ENDS = PAUSE_BEGINS + 2;
    private static final long ON_TIME = Duration.ofMillis(10).toNanos();

    private final GuardedReader<Object, String> reader;
    private final int threads;
    private final long start = System.nanoTime() + Duration.ofSeconds(1).toNanos();

    // By the slice in which a lookup ended.
    private final AtomicLongArray lookups = new AtomicLongArray(SLICES);
    private final AtomicLongArray delays = new AtomicLongArray(SLICES);
    private final AtomicLongArray loads = new AtomicLongArray(SLICES);

    private Flood(GuardedReader<Object, String> reader, int threads) {
        this.reader = reader;
        this.threads = threads;
    }

    static void run(RedisServer server) throws Exception {
        TestDatabase database = Users.create(ROWS, true);
        try (RedisGuardStore redis = RedisGuardStore.connect(server.uri());
                GuardedTable users = Users.live(Users.shared(
                        GuardedTable.builder(database::connect, "users").columns("id"), redis, "users"))) {
            GuardedReader<Object, String> reader = users.column("id").reader("email");
            System.out.println(
                    "| Threads | Lookups a second before the pause | On time again after | Lookups a second"
                            + " from 1 s after it | Their mean delay | Lookups that reach the loader |\n|---|--:|--:|--:|--:|--:|");
            new Flood(reader, 2000).measure("2,000 platform", Executors.newCachedThreadPool(), server);
            if (Runtime.version().feature() >= 21) {
                Object virtual = Executors.class
                        .getMethod("newVirtualThreadPerTaskExecutor")
                        .invoke(null);
                new Flood(reader, 10_000).measure("10,000 virtual", (ExecutorService) virtual, server);
            } else {
                System.err.println("For virtual threads, set JAVA_HOME to a JDK 21 or newer.");
            }
        }
    }

    private void measure(String name, ExecutorService executor, RedisServer server) throws Exception {
        IntStream.range(0, threads).forEach(thread -> executor.execute(() -> offer(thread)));
        sleepUntil(start + PAUSE_BEGINS * SLICE);
        server.pause();
        Thread.sleep(TimeUnit.NANOSECONDS.toMillis((PAUSE_ENDS - PAUSE_BEGINS) * SLICE));
        server.resume();
        long resumed = System.nanoTime();
        executor.shutdown();
        if (!executor.awaitTermination(1, TimeUnit.MINUTES)) {
            throw new IllegalStateException("the lookups did not end");
        }

        String recovery = IntStream.range(slice(resumed) + 1, SLICES)
                .filter(slice -> delays.get(slice) < ON_TIME * lookups.get(slice))
                .mapToObj(slice -> TimeUnit.NANOSECONDS.toMillis(start + slice * SLICE - resumed) + " ms")
                .findFirst()
                .orElse("never");
        int after = slice(resumed) + SLICES_PER_SECOND;
        System.out.printf(
                Locale.ROOT,
                "| %s | %,.0f | %s | %,.0f | %.1f ms | %.2f%% |%n",
                name,
                rate(PAUSE_BEGINS - 2 * SLICES_PER_SECOND, PAUSE_BEGINS),
                recovery,
                rate(after, SLICES),
                sum(delays, after, SLICES) / sum(lookups, after, SLICES) / 1e6,
                100 * sum(loads, PAUSE_BEGINS, SLICES) / sum(lookups, PAUSE_BEGINS, SLICES));
    }

    private void offer(int thread) {
        for (long number = thread; slice(System.nanoTime()) < SLICES; number += threads) {
            long due = start + number * (1_000_000_000 / RATE);
            sleepUntil(due);
            // Each run has keys of its own, so that none finds a cached absence.
            reader.get(-number - ((long) threads << 32), key -> {
                count(loads, System.nanoTime(), 1);
                return Optional.empty();
            });
            long now = System.nanoTime();
            count(lookups, now, 1);
            count(delays, now, now - due);
        }
    }

    private int slice(long moment) {
        return (int) Math.floorDiv(moment - start, SLICE);
    }

    private void count(AtomicLongArray totals, long moment, long amount) {
        if (slice(moment) < SLICES) {
            totals.addAndGet(slice(moment), amount);
        }
    }

    private double rate(int from, int to) {
        return sum(lookups, from, to) * SLICES_PER_SECOND / (to - from);
    }

    private static double sum(AtomicLongArray totals, int from, int to) {
        return IntStream.range(from, to).mapToDouble(totals::get).sum();
    }

    private static void sleepUntil(long moment) {
        while (moment - System.nanoTime() > 0) {
            LockSupport.parkNanos(moment - System.nanoTime());
        }
    }
}
