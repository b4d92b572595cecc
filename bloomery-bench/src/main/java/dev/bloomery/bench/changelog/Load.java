package dev.bloomery.bench.changelog;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Threads that repeat one operation as fast as they can. */
final class Load implements AutoCloseable {
    interface Operation {
        /** No two calls get the same number, and all are above 2^32. */
        void run(long number) throws Exception;
    }

    private final int threads;
    private final ExecutorService executor;
    private long nextRange;

    Load(int threads) {
        this.threads = threads;
        this.executor = Executors.newFixedThreadPool(threads);
    }

    /** What one round did. Its time runs until the last operation has ended. */
    record Round(long operations, double seconds) {
        double rate() {
            return operations / seconds;
        }
    }

    Round run(Duration length, Operation operation) throws Exception {
        long began = System.nanoTime();
        long end = began + length.toNanos();
        List<Callable<Long>> clients = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            long first = ++nextRange << 32;
            clients.add(() -> {
                long done = 0;
                while (System.nanoTime() - end < 0) {
                    operation.run(first + done++);
                }
                return done;
            });
        }
        long operations = 0;
        for (Future<Long> client : executor.invokeAll(clients)) {
            operations += client.get();
        }
        return new Round(operations, (System.nanoTime() - began) / 1e9);
    }

    @Override
    public void close() {
        executor.shutdown();
    }
}
