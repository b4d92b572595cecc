package dev.bloomery.redis.internal.link;

import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.RedisUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A store that may not be connected yet, so that a process can start during an outage. It keeps trying in the
 * background. Until it succeeds, calls fail at once with the last attempt's reason. Thread-safe.
 */
public final class LazyConnection implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final Supplier<RedisStore> connect;
    private final boolean owned;
    private final RecurringTask retries;

    private volatile @Nullable RedisStore store;
    private volatile String failure = "not connected yet";

    private LazyConnection(Supplier<RedisStore> connect, boolean owned) {
        this.connect = connect;
        this.owned = owned;
        this.retries = new TaskQueue("redis-connect", 1, Link.LOG).task("connecting to Redis", PAUSE, () -> {
            attempt();
            return null;
        });
        try {
            attempt();
        } catch (RedisUnavailableException outage) {
            retries.wake();
        }
    }

    /** Makes the first attempt on this thread. Only an outage is retried: any other failure is thrown. */
    public static LazyConnection to(Supplier<RedisStore> connect) {
        return new LazyConnection(connect, true);
    }

    /** Uses a store that the application goes on owning. */
    public static LazyConnection using(RedisStore store) {
        return new LazyConnection(() -> store, false);
    }

    private void attempt() {
        try {
            accept(connect.get());
        } catch (RuntimeException e) {
            failure = String.valueOf(e.getMessage());
            throw e;
        }
    }

    private synchronized void accept(RedisStore connected) {
        store = connected;
        if (retries.isClosed()) {
            close();
        }
    }

    /** Throws {@link RedisUnavailableException} if there is no connection yet, or no longer. */
    public RedisStore store() {
        RedisStore connected = store;
        if (connected == null) {
            throw new RedisUnavailableException(retries.isClosed() ? "the store is closed" : failure, null);
        }
        return connected;
    }

    /** Throws as {@link #store} does. */
    public Link link() {
        return ((LinkOwner) store()).link;
    }

    /** As {@link Link#eval}. It never throws: a missing connection fails the future. */
    public CompletableFuture<List<Object>> eval(Script script, List<?> keys, List<?> arguments) {
        try {
            return link().eval(script, keys, arguments);
        } catch (RedisUnavailableException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** As {@link #eval(Script, List, List)}, with {@link Link#evalRenewal}. */
    public CompletableFuture<List<Object>> evalRenewal(Script script, List<?> keys, List<?> arguments) {
        try {
            return link().evalRenewal(script, keys, arguments);
        } catch (RedisUnavailableException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Closes the store, unless it is the application's. */
    @Override
    public synchronized void close() {
        retries.close();
        RedisStore connected = store;
        store = null;
        if (owned && connected != null) {
            connected.close();
        }
    }
}
