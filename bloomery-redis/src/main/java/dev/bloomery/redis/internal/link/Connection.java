package dev.bloomery.redis.internal.link;

import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Two channels to the same servers, which are opened and replaced together. Redis answers a channel in order, so calls
 * that renew a lease or a lock have their own, where they never wait behind users' traffic.
 */
record Connection(Channel traffic, Channel renewals) {
    /** A Lettuce connection and its commands. */
    record Channel(StatefulConnection<?, ?> state, RedisClusterAsyncCommands<byte[], byte[]> commands) {}

    static Connection open(Supplier<Channel> connect) {
        Channel first = connect.get();
        try {
            return new Connection(first, connect.get());
        } catch (RuntimeException e) {
            first.state().close();
            throw e;
        }
    }

    boolean isOpen() {
        return traffic.state().isOpen() && renewals.state().isOpen();
    }

    CompletableFuture<Void> close() {
        return CompletableFuture.allOf(
                traffic.state().closeAsync(), renewals.state().closeAsync());
    }
}
