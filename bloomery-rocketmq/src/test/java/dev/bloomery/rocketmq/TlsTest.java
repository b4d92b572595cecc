package dev.bloomery.rocketmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.redis.dedup.RedisDedupStore;
import dev.bloomery.testkit.RedisServer;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Verified TLS to the broker, beside the Lettuce and the Netty that {@code bloomery-redis} brings. */
class TlsTest {
    private static Consumers.Settings trusting(Scene scene, Path certificate) {
        return new Consumers.Settings(
                scene.server.address(), scene.group, scene.topic, false, 0, certificate.toString());
    }

    @ParameterizedTest
    @EnumSource(ClientVersion.class)
    void clientsConnectOnlyToABrokerThatTheyTrust(ClientVersion version) throws Exception {
        Scene scene = new Scene(1);
        try (RedisServer redis = RedisServer.start();
                RedisDedupStore store = RedisDedupStore.connect(redis.uri());
                Deduplicator dedup = Deduplicator.builder()
                        .name("tls")
                        .window(Duration.ofHours(1))
                        .expectedKeys(1000)
                        .filterOnly(1e-9)
                        .shared(store)
                        .build();
                Consumers clients = version.consumers()) {
            scene.send("", "a", "a");
            clients.start(trusting(scene, Certificates.BROKERS), dedup, false, body -> {});
            Scene.until(() -> dedup.stats().duplicates() > 0);
            assertThat(clients.queues(trusting(scene, Certificates.BROKERS))).isOne();

            Path stranger = Certificates.create("stranger-" + version);
            assertThatThrownBy(() -> clients.queues(trusting(scene, stranger)))
                    .hasStackTraceContaining("org.apache.rocketmq.remoting.exception");
        }
    }
}
