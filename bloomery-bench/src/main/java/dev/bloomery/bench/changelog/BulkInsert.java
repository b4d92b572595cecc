package dev.bloomery.bench.changelog;

import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.GuardedTable;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** One large transaction, at two sizes: how fast the guard applies it, and how much heap that takes beside the filters. */
final class BulkInsert {
    private static final long SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private long mostHeap;
    private long lastSample;

    private BulkInsert() {}

    static String run(Users users) throws Exception {
        return new BulkInsert().measure(users, 500_000) + "; " + new BulkInsert().measure(users, 5_000_000);
    }

    private String measure(Users users, int rows) throws Exception {
        String name = "bulk" + rows;
        users.createTable(name);
        try (GuardedTable table =
                        Users.live(users.following(name, "id", "email").expectedKeys(rows + rows / 4));
                Connection connection = users.database.connect();
                Statement statement = connection.createStatement()) {
            long heapBefore = liveHeap();
            connection.setAutoCommit(false);
            long began = System.nanoTime();
            statement.execute(users.insert(name, rows));
            long inserted = System.nanoTime();
            lastSample = inserted;
            FutureTask<Boolean> commit = new FutureTask<>(() -> statement.execute("COMMIT"));
            new Thread(commit).start();
            awaitRows(table, rows, this::sampleHeap);
            long applied = System.nanoTime();
            commit.get();
            if (table.column("id").get(rows, Optional::of).isEmpty()) {
                throw new IllegalStateException("the last row is absent");
            }
            return String.format(
                    Locale.ROOT,
                    "%,d rows inserted at %,.0f a second, applied at %,.0f a second, with at most %.1f MB more heap",
                    rows,
                    rows * 1e9 / (inserted - began),
                    rows * 1e9 / (applied - inserted),
                    Math.max(0, mostHeap - heapBefore) / 1e6);
        }
    }

    /** Waits until the guard has applied this many rows from the log, without a gap. */
    static void awaitRows(GuardedTable table, long rows, Runnable meanwhile) throws InterruptedException {
        long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
        while (true) {
            FeedStats feed = table.feedStats().orElseThrow();
            if (feed.rows() >= rows) {
                return;
            } else if (feed.resyncs() > 0 || System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("the guard did not follow: " + feed);
            }
            meanwhile.run();
            Thread.sleep(5);
        }
    }

    private void sampleHeap() {
        if (System.nanoTime() - lastSample > SAMPLE_NANOS) {
            mostHeap = Math.max(mostHeap, liveHeap());
            lastSample = System.nanoTime();
        }
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
