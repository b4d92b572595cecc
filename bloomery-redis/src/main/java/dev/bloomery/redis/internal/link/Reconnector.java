package dev.bloomery.redis.internal.link;

import dev.bloomery.internal.runtime.TaskQueue;
import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one connection, and replaces it when it fails. Lettuce's own reconnecting is not enough: it backs off for up to
 * 30 s, and stays on a server that has gone silent or become a replica.
 */
final class Reconnector {
    private static final long PAUSE_NANOS = Duration.ofMillis(100).toNanos();

    private final Endpoint endpoint;
    private final Duration timeout;
    private final Runnable onReplaced;
    private final TaskQueue attempts = new TaskQueue("redis-connect", 1, Link.LOG);
    private final Set<Connection> unclosed = ConcurrentHashMap.newKeySet();
    private volatile CompletableFuture<Connection> current;
    private @Nullable CompletableFuture<Connection> attempt;
    private long lastAttempt = System.nanoTime() - PAUSE_NANOS;
    private boolean closed;

    Reconnector(Endpoint endpoint, Duration timeout, Runnable onReplaced) {
        this.endpoint = endpoint;
        this.timeout = timeout;
        this.onReplaced = onReplaced;
        this.current = CompletableFuture.completedFuture(endpoint.connect());
        unclosed.add(current.join());
    }

    /** The latest connection, which may be closed. */
    Connection current() {
        return current.join();
    }

    /** An open connection. */
    CompletableFuture<Connection> connection() {
        CompletableFuture<Connection> present = current;
        return present.join().isOpen() ? present : reconnect();
    }

    /** The connection goes on serving until a new one is there: on a cluster, most of its masters may be well. */
    synchronized void suspect(Connection connection) {
        if (!closed && connection.equals(current.join())) {
            var unused = reconnect();
        }
    }

    private synchronized CompletableFuture<Connection> reconnect() {
        if (closed) {
            return CompletableFuture.failedFuture(new RedisException("the store is closed"));
        }
        if (attempt == null) {
            CompletableFuture<Connection> started = new CompletableFuture<>();
            long notBefore = lastAttempt + PAUSE_NANOS;
            attempt = started;
            attempts.execute(() -> connect(started, notBefore));
        }
        return attempt;
    }

    private void connect(CompletableFuture<Connection> result, long notBefore) {
        try {
            Deadlines.sleepUntil(notBefore);
            Connection opened = endpoint.connect();
            unclosed.add(opened);
            finish(opened);
            result.complete(opened);
        } catch (RuntimeException | Error e) {
            finish(null);
            result.completeExceptionally(e);
        }
    }

    private synchronized void finish(@Nullable Connection opened) {
        attempt = null;
        lastAttempt = System.nanoTime();
        if (opened != null && closed) {
            close(opened);
        } else if (opened != null) {
            Connection former = current.join();
            // Its calls may still be answered.
            CompletableFuture.delayedExecutor(timeout.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(() -> close(former));
            current = CompletableFuture.completedFuture(opened);
            onReplaced.run();
        }
    }

    void close() {
        CompletableFuture<Connection> pending;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            pending = attempt;
        }
        if (pending != null) {
            pending.completeExceptionally(new RedisException("the store is closed"));
        }
        unclosed.stream().map(this::closeOnce).toList().forEach(CompletableFuture::join);
        endpoint.release();
    }

    private void close(Connection connection) {
        var unused = closeOnce(connection);
    }

    /** Lettuce logs a warning for each further time. */
    private CompletableFuture<Void> closeOnce(Connection connection) {
        return unclosed.remove(connection) ? connection.close() : CompletableFuture.completedFuture(null);
    }
}
