package dev.bloomery.redis.internal.link;

import dev.bloomery.redis.RedisUnavailableException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Takes the results and failures of calls to Redis out of their futures. */
public final class Futures {
    private Futures() {}

    /** Blocks. An interrupted wait throws, and leaves the thread interrupted. */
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

    /** The failure that a stage of a future was given, without its wrapper. */
    public static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    static RedisUnavailableException interrupted() {
        return new RedisUnavailableException("interrupted while waiting for Redis", null);
    }
}
