package dev.bloomery.redis.internal.link;

import dev.bloomery.redis.internal.link.Connection.Channel;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A Lettuce client, how to get a connection to the present primaries from it, and whether it is ours to shut down. */
public final class Endpoint {
    /** A JVM's first connection loads many classes, which can take longer than a call may. */
    static final Duration HANDSHAKE = Duration.ofSeconds(10);

    private static final long MASTER_WAIT_SECONDS = 2;

    private final AbstractRedisClient client;
    private final Supplier<Connection> connector;
    private final boolean owned;

    private Endpoint(AbstractRedisClient client, Supplier<Connection> connector, boolean owned) {
        this.client = client;
        this.connector = connector;
        this.owned = owned;
    }

    public static Endpoint of(RedisClient client, boolean owned) {
        Supplier<Channel> channel = () -> {
            var connection = client.connect(ByteArrayCodec.INSTANCE);
            return new Channel(connection, connection.async());
        };
        return new Endpoint(client, () -> Connection.open(channel), owned);
    }

    public static Endpoint of(RedisClusterClient client, boolean owned) {
        Supplier<Connection> connector = () -> {
            client.refreshPartitions();
            return Connection.open(() -> connectToMasters(client));
        };
        return new Endpoint(client, connector, owned);
    }

    /** Lettuce would connect on first use, and can reject commands meanwhile. A master that is down fails only its calls. */
    private static Channel connectToMasters(RedisClusterClient client) {
        var connection = client.connect(ByteArrayCodec.INSTANCE);
        connection.getPartitions().stream()
                .filter(node -> node.is(RedisClusterNode.NodeFlag.UPSTREAM) && !node.hasNoSlots())
                .map(node -> connection
                        .getConnectionAsync(
                                node.getUri().getHost(), node.getUri().getPort())
                        .handle((opened, failure) -> true)
                        .completeOnTimeout(false, MASTER_WAIT_SECONDS, TimeUnit.SECONDS))
                .toList()
                .forEach(CompletableFuture::join);
        return new Channel(connection, connection.async());
    }

    /** A client that leaves timeouts and reconnecting to {@link Link}. */
    static Endpoint standalone(RedisURI uri) {
        RedisClient client = RedisClient.create(uri);
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .timeoutOptions(TimeoutOptions.create())
                .build());
        return of(client, true);
    }

    static Endpoint cluster(RedisURI uri) {
        RedisClusterClient client = RedisClusterClient.create(uri);
        client.setOptions(ClusterClientOptions.builder()
                .autoReconnect(false)
                .timeoutOptions(TimeoutOptions.create())
                .topologyRefreshOptions(ClusterTopologyRefreshOptions.builder()
                        .enablePeriodicRefresh(Duration.ofSeconds(30))
                        .build())
                .build());
        return of(client, true);
    }

    /** Reads a URI. The parsers' own messages quote it, password and all, so they are never passed on. */
    static RedisURI parse(String text) {
        try {
            URI uri = new URI(text);
            String authority = String.valueOf(uri.getRawAuthority());
            int at = text.indexOf('@');
            // Otherwise a part of the password would be taken for the host, and be named in errors.
            if (at == text.lastIndexOf('@') && (at < 0 || authority.contains("@"))) {
                RedisURI parsed = RedisURI.create(uri);
                if (parsed.getHost() == null
                        || uri.getHost() != null
                        || !parsed.getHost().contains(":")) {
                    parsed.setTimeout(HANDSHAKE);
                    return parsed;
                }
            }
        } catch (URISyntaxException | IllegalArgumentException | IllegalStateException malformed) {
            throw notAUri();
        }
        throw notAUri();
    }

    private static IllegalArgumentException notAUri() {
        return new IllegalArgumentException(
                "the Redis URI is not of the form redis://[[USER]:PASSWORD@]HOST[:PORT][/DB],"
                        + " rediss://... for TLS, or redis-sentinel://HOST:PORT,HOST:PORT#GROUP; percent-encode any of"
                        + " @ / ? # %, and spaces, in the password");
    }

    AbstractRedisClient client() {
        return client;
    }

    Connection connect() {
        return connector.get();
    }

    boolean isCluster() {
        return client instanceof RedisClusterClient;
    }

    void release() {
        if (owned) {
            client.shutdown(0, 2, TimeUnit.SECONDS);
        }
    }
}
