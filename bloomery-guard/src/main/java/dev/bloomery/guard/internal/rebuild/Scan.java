package dev.bloomery.guard.internal.rebuild;

import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.spi.GuardFilter.Successor;
import dev.bloomery.internal.runtime.TaskQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;

/**
 * One pass over a source, into a successor for each column. A second thread hashes and puts one batch while the next is
 * read, since the reading thread spends much of its time waiting for the database.
 */
final class Scan {
    private static final int BATCH = 4096;

    private final List<Successor> successors;
    private final LongConsumer checkpoint;
    private final Executor putter = new TaskQueue("scan", 1, Lifecycle.LOG);
    private final long[] counts;

    private List<List<Object>> batch;
    private int batched;

    /** One that failed is never replaced, so a source that swallows the exception cannot hide the loss. */
    private Future<?> putting = CompletableFuture.completedFuture(true);

    private Scan(List<Successor> successors, LongConsumer checkpoint) {
        this.successors = successors;
        this.checkpoint = checkpoint;
        this.counts = new long[successors.size()];
        this.batch = emptyBatch(successors.size());
    }

    /** Returns the most keys of any column, once all are put. {@code checkpoint} takes that count so far, and may throw. */
    static long run(Source source, List<Successor> successors, LongConsumer checkpoint) throws Exception {
        Scan scan = new Scan(successors, checkpoint);
        source.scan(scan::add);
        scan.handOver();
        return scan.awaitPuts();
    }

    private static List<List<Object>> emptyBatch(int columns) {
        List<List<Object>> lists = new ArrayList<>(columns);
        while (lists.size() < columns) {
            lists.add(new ArrayList<>(BATCH / columns + 1));
        }
        return lists;
    }

    private void add(Object key, int column) {
        batch.get(column).add(key);
        if (++batched >= BATCH) {
            handOver();
        }
    }

    private void handOver() {
        checkpoint.accept(awaitPuts());
        List<List<Object>> full = batch;
        putting = CompletableFuture.runAsync(
                () -> {
                    for (int column = 0; column < counts.length; column++) {
                        successors.get(column).putEach(full.get(column));
                        counts[column] += full.get(column).size();
                    }
                },
                putter);
        batch = emptyBatch(counts.length);
        batched = 0;
    }

    private long awaitPuts() {
        Lifecycle.await(putting, "a key cannot be put");
        return Arrays.stream(counts).max().orElse(0);
    }
}
