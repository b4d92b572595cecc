package dev.bloomery.spring.internal.beans;

import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.RedisUnavailableException;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * A Lettuce client with the settings of the application's connection factory. It is not that factory's own client,
 * which is shut down whenever the context is stopped or paused, while guards and claims are still at work.
 */
final class ApplicationRedis implements AutoCloseable {
    private static final Section SPRING = new Section("spring.data.", "redis");

    private final LettuceConnectionFactory factory;
    private final Duration timeout;
    private final AtomicBoolean tried = new AtomicBoolean();

    ApplicationRedis(LettuceConnectionFactory original, Duration timeout) {
        this.timeout = timeout;
        // No getter tells which of its configurations is in force, and the others point to localhost.
        RedisConfiguration servers = (RedisConfiguration)
                Objects.requireNonNull(new DirectFieldAccessor(original).getPropertyValue("configuration"));
        SPRING.refuseIf(
                RedisConfiguration.isStaticMasterReplicaConfiguration(servers),
                "masterreplica",
                null,
                "A list of nodes does not say which is the primary. Define a RedisStore bean that connects to it.");
        factory = new LettuceConnectionFactory(servers, original.getClientConfiguration());
        factory.start();
    }

    RedisStore connect() {
        boolean first = !tried.getAndSet(true);
        AbstractRedisClient client = factory.getRequiredNativeClient();
        try {
            return client instanceof RedisClusterClient cluster
                    ? RedisStore.using(cluster, timeout)
                    : RedisStore.using((RedisClient) client, timeout);
        } catch (IllegalArgumentException e) {
            throw Section.REDIS.wrong("timeout", timeout, e);
        } catch (RedisUnavailableException e) {
            // A guard sits out an outage, but no waiting mends a wrong setting.
            if (first && NestedExceptionUtils.getRootCause(e) instanceof RedisCommandExecutionException refusal) {
                String reply = String.valueOf(refusal.getMessage());
                SPRING.refuseIf(
                        Stream.of("WRONGPASS", "NOAUTH").anyMatch(reply::startsWith), "password", "(hidden)", reply);
                SPRING.refuseIf(reply.contains("DB index"), "database", factory.getDatabase(), reply);
            }
            throw e;
        }
    }

    @Override
    public void close() {
        factory.destroy();
    }
}
