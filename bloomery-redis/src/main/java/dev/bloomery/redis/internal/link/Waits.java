package dev.bloomery.redis.internal.link;

import dev.bloomery.redis.RedisUnavailableException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Blocks for futures and moments. An interrupted wait throws, and leaves the thread interrupted. */
public final class Waits {
    private Waits() {}

    public static <R> R join(CompletableFuture<R> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw interrupted();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RedisUnavailableException failure) {
                // A new one, for the caller's stack trace.
                throw new RedisUnavailableException(String.valueOf(failure.getMessage()), failure.getCause());
            }
            throw e.getCause() instanceof RuntimeException bug ? bug : new CompletionException(e.getCause());
        }
    }

    /** Returns once {@link System#nanoTime} has reached the moment. */
    public static void until(long moment) {
        for (long left = moment - System.nanoTime(); left > 0; left = moment - System.nanoTime()) {
            if (Thread.currentThread().isInterrupted()) {
                throw interrupted();
            }
            LockSupport.parkNanos(left);
        }
    }

    /** As {@link #until}, without blocking. */
    public static CompletableFuture<Void> at(long moment) {
        long left = moment - System.nanoTime();
        return left <= 0
                ? CompletableFuture.completedFuture(null)
                : new CompletableFuture<Void>().completeOnTimeout(null, left, TimeUnit.NANOSECONDS);
    }

    public static long later(long moment, long other) {
        return moment - other > 0 ? moment : other;
    }

    /** The failure that a stage of a future was given, without its wrapper. */
    public static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    private static RedisUnavailableException interrupted() {
        return new RedisUnavailableException("interrupted while waiting for Redis", null);
    }
}
