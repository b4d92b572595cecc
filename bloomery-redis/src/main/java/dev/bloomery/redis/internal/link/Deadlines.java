package dev.bloomery.redis.internal.link;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Waits for moments, which are readings of {@link System#nanoTime}. */
public final class Deadlines {
    private Deadlines() {}

    /** An interrupted wait throws, and leaves the thread interrupted. */
    public static void sleepUntil(long moment) {
        for (long left = moment - System.nanoTime(); left > 0; left = moment - System.nanoTime()) {
            if (Thread.currentThread().isInterrupted()) {
                throw Futures.interrupted();
            }
            LockSupport.parkNanos(left);
        }
    }

    /** Completes at the moment, and holds no thread meanwhile. */
    public static CompletableFuture<Void> at(long moment) {
        long left = moment - System.nanoTime();
        return left <= 0
                ? CompletableFuture.completedFuture(null)
                : new CompletableFuture<Void>().completeOnTimeout(null, left, TimeUnit.NANOSECONDS);
    }

    public static long later(long moment, long other) {
        return moment - other > 0 ? moment : other;
    }
}
