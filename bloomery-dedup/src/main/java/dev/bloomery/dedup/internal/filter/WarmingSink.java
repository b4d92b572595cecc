package dev.bloomery.dedup.internal.filter;

import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.internal.table.Table;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Gathers a source's hashes into batches. It loses none, even if the source uses threads or swallows exceptions. */
final class WarmingSink implements LongConsumer {
    private final Memory.Warming warming;
    private final BooleanSupplier stopped;
    private final long[] hashes = new long[4 * Table.BATCH];
    private int count;
    private @Nullable RuntimeException failure;

    WarmingSink(Memory.Warming warming, BooleanSupplier stopped) {
        this.warming = warming;
        this.stopped = stopped;
    }

    @Override
    public synchronized void accept(long hash) {
        requireNoFailure();
        hashes[count++] = hash;
        if (count == hashes.length) {
            flush();
        }
    }

    /** Declares the filter complete, unless a batch has failed. */
    synchronized void finish() {
        requireNoFailure();
        flush();
        warming.finish();
    }

    private void flush() {
        try {
            if (stopped.getAsBoolean()) {
                throw new CancellationException("the deduplicator is closed");
            }
            warming.put(hashes, count);
            count = 0;
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    private void requireNoFailure() {
        if (failure != null) {
            throw failure;
        }
    }
}
