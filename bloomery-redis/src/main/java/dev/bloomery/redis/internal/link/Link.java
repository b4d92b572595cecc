package dev.bloomery.redis.internal.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Connection.Channel;
import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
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
    private static final int KEYS_PER_SCAN = 1000;
    public static final System.Logger LOG = System.getLogger("dev.bloomery.redis");

    private static final long RETRY_MILLIS = 20;

    /** While a master has been silent for this long, the cluster is asked this often whether it was replaced. */
    private static final Duration FAILOVER_POLL = Duration.ofMillis(250);

    /** Some commands to send. */
    public interface Command<R> extends Function<RedisClusterAsyncCommands<byte[], byte[]>, CompletionStage<R>> {}

    private final Reconnector connections;
    private final Timer timer;
    private final Duration timeout;
    private final @Nullable ClusterTopology topology;
    private final RecurringTask failoverWatch;

    /** By node id, which is empty for a single server. A new connection starts with none. */
    private final Map<String, NodeActivity> nodes = new ConcurrentHashMap<>();

    private volatile boolean oneSlot;

    /** Connects. It throws {@link IllegalStateException} for a server on which the scripts cannot work. */
    public Link(Endpoint endpoint, Duration timeout) {
        this.timer = endpoint.client().getResources().timer();
        this.timeout = timeout;
        this.topology = endpoint.isCluster() ? new ClusterTopology() : null;
        this.failoverWatch =
                new TaskQueue("redis-failover", 1, LOG).task("looking for a failover", FAILOVER_POLL, this::watch);
        try {
            this.connections = new Reconnector(endpoint, timeout, nodes::clear);
        } catch (RedisException e) {
            endpoint.release();
            throw unavailable("cannot connect to Redis: ", e);
        }
        try {
            ServerCheck check = new ServerCheck(connections.current().traffic().commands());
            check.requireScripts();
            this.oneSlot = endpoint.isCluster() || check.needsOneSlot();
        } catch (RuntimeException e) {
            close();
            throw e instanceof RedisException ? unavailable("cannot connect to Redis: ", e) : e;
        }
        failoverWatch.wake();
    }

    /** Connects, and finds out whether the server is part of a cluster. */
    public static Link to(String uri, Duration timeout) {
        RedisURI parsed = Endpoint.parse(uri);
        Link link = new Link(Endpoint.standalone(parsed), timeout);
        try {
            if (!Futures.join(link.call(redis -> redis.info("cluster"))).contains("cluster_enabled:1")) {
                return link;
            }
        } catch (RuntimeException e) {
            link.close();
            throw e;
        }
        link.close();
        return new Link(Endpoint.cluster(parsed), timeout);
    }

    private @Nullable Duration watch() {
        if (topology == null) {
            return null;
        }
        long now = System.nanoTime();
        topology.refresh(connections.current().renewals(), id -> node(id).silentFor(now) > FAILOVER_POLL.toNanos());
        return FAILOVER_POLL;
    }

    private NodeActivity node(String id) {
        return nodes.computeIfAbsent(id, first -> new NodeActivity(timeout.toNanos()));
    }

    /** Whether the keys of one call must share a slot, as on a cluster or behind a proxy of one. */
    public boolean needsOneSlot() {
        return oneSlot;
    }

    /** Runs a script. Keys and arguments are byte arrays, or anything else as its text. */
    public CompletableFuture<List<Object>> eval(Script script, List<?> keys, List<?> arguments) {
        return eval(Connection::traffic, script, keys, arguments);
    }

    /** As {@link #eval}, for a small call that renews a lease or a lock. It overtakes the calls of users. */
    public CompletableFuture<List<Object>> evalRenewal(Script script, List<?> keys, List<?> arguments) {
        return eval(Connection::renewals, script, keys, arguments);
    }

    private CompletableFuture<List<Object>> eval(
            Function<Connection, Channel> channel, Script script, List<?> keys, List<?> arguments) {
        byte[][] names = bytes(keys);
        byte[][] values = bytes(arguments);
        Command<List<Object>> command =
                redis -> redis.<List<Object>>evalsha(script.sha(), ScriptOutputType.MULTI, names, values)
                        .toCompletableFuture()
                        .exceptionallyCompose(failure -> Futures.cause(failure) instanceof RedisNoScriptException
                                ? redis.<List<Object>>eval(script.source(), ScriptOutputType.MULTI, names, values)
                                : CompletableFuture.failedFuture(failure));
        return new Call<>(channel, names.length == 0 ? null : names[0], command).start();
    }

    private static byte[][] bytes(List<?> values) {
        byte[][] encoded = new byte[values.size()][];
        for (int i = 0; i < encoded.length; i++) {
            Object value = values.get(i);
            encoded[i] = value instanceof byte[] raw ? raw : value.toString().getBytes(UTF_8);
        }
        return encoded;
    }

    /** Hands over the keys that match, some perhaps twice. On a cluster, Lettuce's cursor goes through all masters. */
    public void scan(String pattern, Consumer<String> keys) {
        ScanArgs matching = ScanArgs.Builder.matches(pattern).limit(KEYS_PER_SCAN);
        for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished(); ) {
            ScanCursor from = cursor;
            KeyScanCursor<byte[]> page = Futures.join(call(redis -> redis.scan(from, matching)));
            page.getKeys().forEach(key -> keys.accept(Script.text(key)));
            cursor = page;
        }
    }

    /** Deletes a key, and returns the number of keys that it removed. */
    public CompletableFuture<Long> unlink(String key) {
        byte[] name = key.getBytes(UTF_8);
        return new Call<>(Connection::traffic, name, redis -> redis.unlink(name)).start();
    }

    public <R> CompletableFuture<R> call(Command<R> command) {
        return new Call<>(Connection::traffic, null, command).start();
    }

    /** Fails the future unless it completes within the timeout. It is for work that may wait for several calls. */
    public <R> CompletableFuture<R> withTimeout(CompletableFuture<R> future) {
        return alarm(future, timeout.toNanos(), () -> future.completeExceptionally(silence()));
    }

    private <R> CompletableFuture<R> alarm(CompletableFuture<R> future, long nanos, Runnable action) {
        if (!future.isDone()) {
            try {
                Timeout alarm = timer.newTimeout(rung -> action.run(), nanos, TimeUnit.NANOSECONDS);
                var unused = future.whenComplete((reply, failure) -> alarm.cancel());
            } catch (IllegalStateException shutDown) {
                future.completeExceptionally(unavailable("cannot reach Redis: ", shutDown));
            }
        }
        return future;
    }

    @Override
    public void close() {
        failoverWatch.close();
        connections.close();
    }

    private RedisUnavailableException silence() {
        return new RedisUnavailableException("Redis did not answer within " + timeout.toMillis() + " ms", null);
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
        private final Function<Connection, Channel> channel;
        private final byte @Nullable [] key;
        private final Command<R> command;
        private final CompletableFuture<R> result = new CompletableFuture<>();
        private volatile @Nullable Connection used;

        Call(Function<Connection, Channel> channel, byte @Nullable [] key, Command<R> command) {
            this.channel = channel;
            this.key = key;
            this.command = command;
        }

        CompletableFuture<R> start() {
            return alarm(result, send(), this::timeOut);
        }

        /** Returns how long the call may take. */
        private long send() {
            Connection current = connections.current();
            NodeActivity node =
                    node(topology == null || key == null ? "" : topology.route(channel.apply(current), key));
            long allowed = node.begin(System.nanoTime());
            if (allowed == 0) {
                used = current;
                timeOut();
                return 0;
            }
            connections
                    .connection()
                    .thenCompose(connection -> {
                        used = connection;
                        return result.isDone()
                                ? result
                                : command.apply(channel.apply(connection).commands());
                    })
                    .whenComplete((reply, failure) -> {
                        node.end(System.nanoTime());
                        if (failure == null) {
                            result.complete(reply);
                        } else if (!result.isDone()) {
                            fail(Futures.cause(failure));
                        }
                    });
            return allowed;
        }

        private void timeOut() {
            suspect();
            result.completeExceptionally(silence());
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
            if (answered && (error.contains("CROSSSLOT") || error.contains("same slot"))) {
                // An ACL has kept the check at start-up from finding this out.
                oneSlot = true;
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
