package dev.bloomery.redis.internal.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Endpoint.Connection;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands to the primary, or to a cluster's masters. Each call is answered within the timeout or fails with
 * {@link RedisUnavailableException}. A call that failed may still be carried out later, and an application's client may
 * send a call twice.
 *
 * <p>Futures complete on Lettuce's threads, which must not be blocked.
 */
public final class Link implements AutoCloseable {
    public static final System.Logger LOG = System.getLogger("dev.bloomery.redis");

    private static final long RETRY_MILLIS = 20;

    private final Reconnector connections;
    private final Timer timer;
    private final Duration timeout;
    private final boolean cluster;

    /** Connects. */
    public Link(Endpoint endpoint, Duration timeout) {
        this.timer = endpoint.client().getResources().timer();
        this.timeout = timeout;
        this.cluster = endpoint.isCluster();
        try {
            this.connections = new Reconnector(endpoint, timeout);
        } catch (RedisException e) {
            endpoint.release();
            throw unavailable("cannot connect to Redis: ", e);
        }
    }

    /** Connects, and finds out whether the server is part of a cluster. */
    public static Link to(String uri, Duration timeout) {
        RedisURI parsed = Endpoint.parse(uri);
        Link link = new Link(Endpoint.standalone(parsed), timeout);
        try {
            if (!Waits.join(link.call(redis -> redis.info("cluster"))).contains("cluster_enabled:1")) {
                return link;
            }
        } catch (RuntimeException e) {
            link.close();
            throw e;
        }
        link.close();
        return new Link(Endpoint.cluster(parsed), timeout);
    }

    /** Whether the keys of one call must share a slot. */
    public boolean isCluster() {
        return cluster;
    }

    /** Runs a script. Keys and arguments are byte arrays, or anything else as its text. */
    public CompletableFuture<List<Object>> eval(Script script, List<?> keys, List<?> arguments) {
        byte[][] names = bytes(keys);
        byte[][] values = bytes(arguments);
        return call(redis -> redis.<List<Object>>evalsha(script.sha(), ScriptOutputType.MULTI, names, values)
                .toCompletableFuture()
                .exceptionallyCompose(failure -> Waits.cause(failure) instanceof RedisNoScriptException
                        ? redis.<List<Object>>eval(script.source(), ScriptOutputType.MULTI, names, values)
                        : CompletableFuture.failedFuture(failure)));
    }

    private static byte[][] bytes(List<?> values) {
        byte[][] encoded = new byte[values.size()][];
        for (int i = 0; i < encoded.length; i++) {
            Object value = values.get(i);
            encoded[i] = value instanceof byte[] raw ? raw : value.toString().getBytes(UTF_8);
        }
        return encoded;
    }

    public <R> CompletableFuture<R> call(
            Function<RedisClusterAsyncCommands<byte[], byte[]>, ? extends CompletionStage<R>> command) {
        Call<R> call = new Call<>(command);
        call.start();
        return call.result;
    }

    @Override
    public void close() {
        connections.close();
    }

    private static RedisUnavailableException unavailable(String what, Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String message = failure.getMessage() == null ? failure.toString() : failure.getMessage();
        boolean more = root.getMessage() != null && !message.contains(root.getMessage());
        return new RedisUnavailableException(what + message + (more ? " (" + root.getMessage() + ")" : ""), failure);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome is passed to the result.
    private final class Call<R> {
        private final Function<RedisClusterAsyncCommands<byte[], byte[]>, ? extends CompletionStage<R>> command;
        private final CompletableFuture<R> result = new CompletableFuture<>();
        private volatile @Nullable Connection used;

        Call(Function<RedisClusterAsyncCommands<byte[], byte[]>, ? extends CompletionStage<R>> command) {
            this.command = command;
        }

        void start() {
            send();
            if (!result.isDone()) {
                try {
                    Timeout alarm = timer.newTimeout(rung -> timeOut(), timeout.toNanos(), TimeUnit.NANOSECONDS);
                    result.whenComplete((reply, failure) -> alarm.cancel());
                } catch (IllegalStateException shutDown) {
                    fail(shutDown);
                }
            }
        }

        private void send() {
            connections
                    .connection()
                    .thenCompose(connection -> {
                        used = connection;
                        return result.isDone() ? result : command.apply(connection.commands());
                    })
                    .whenComplete((reply, failure) -> {
                        if (failure == null) {
                            result.complete(reply);
                        } else if (!result.isDone()) {
                            fail(Waits.cause(failure));
                        }
                    });
        }

        private void timeOut() {
            suspect();
            result.completeExceptionally(
                    new RedisUnavailableException("Redis did not answer within " + timeout.toMillis() + " ms", null));
        }

        private void fail(Throwable failure) {
            boolean answered = failure instanceof RedisCommandExecutionException;
            String error = String.valueOf(failure.getMessage());
            if (answered && error.startsWith("TRYAGAIN")) {
                // The slot is being moved.
                CompletableFuture.delayedExecutor(RETRY_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                        .execute(this::send);
                return;
            }
            if (!answered || Stream.of("READONLY", "MOVED", "CLUSTERDOWN").anyMatch(error::startsWith)) {
                suspect();
            }
            result.completeExceptionally(unavailable(answered ? "Redis refused: " : "cannot reach Redis: ", failure));
        }

        private void suspect() {
            Connection connection = used;
            if (connection != null) {
                connections.suspect(connection);
            }
        }
    }
}
