package dev.bloomery.redis;

import static dev.bloomery.redis.Fixtures.PATIENCE;
import static dev.bloomery.redis.Fixtures.assertAnswers;
import static dev.bloomery.redis.Fixtures.await;
import static dev.bloomery.redis.Fixtures.connect;
import static dev.bloomery.redis.Fixtures.filled;
import static dev.bloomery.redis.Fixtures.refill;
import static dev.bloomery.redis.Fixtures.strings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.TlsRedis;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SslOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("client")
class ConnectionTest {
    /** The rules that docs/redis.md gives. */
    static final String RULES = "~bloomery:* +@read +@write +@scripting +@connection -@dangerous +info +time";

    @Test
    void runsOnTheLettuceThatTheBuildNames() {
        assertThat(RedisClient.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .getPath())
                .contains("lettuce-core-" + System.getProperty("lettuce.expected", "6.8"));
    }

    @Test
    void logsInWithAPassword() throws IOException {
        try (RedisServer server = RedisServer.start("requirepass p@ss/word");
                RedisStore store = connect("redis://:p%40ss%2Fword@" + server.address() + "/3")) {
            assertAnswers(filled(strings(store, "f")));

            Throwable refused = catchThrowable(() -> connect("redis://:hunter2@" + server.address()));
            assertThat(refused).isInstanceOf(RedisUnavailableException.class).hasMessageContaining("WRONGPASS");
            assertThat(trace(refused)).doesNotContain("hunter2");
        }
    }

    @Test
    void anAclUserNeedsOnlyTheDocumentedRules() throws IOException {
        try (RedisServer server = RedisServer.start("user app on >secret " + RULES, "user default off");
                RedisStore store = connect("redis://app:secret@" + server.address())) {
            RedisFilter<String> filter = filled(strings(store, "f").localCopy());
            refill(filter);
            filter.expireAfter(Duration.ofHours(1));
            assertAnswers(filter);
            assertThat(filter.stats().estimatedKeys()).isPositive();
            filter.delete();
        }
    }

    @Test
    void speaksTlsThroughTheApplicationsClientAndLeavesItOpen() throws IOException {
        try (TlsRedis server = new TlsRedis();
                RedisClient client = RedisClient.create(server.uri())) {
            assertThatThrownBy(() -> connect(server.uri())).hasMessageContaining("certification path");

            SslOptions trust = SslOptions.builder()
                    .trustManager(server.certificate().toFile())
                    .build();
            client.setOptions(ClientOptions.builder().sslOptions(trust).build());
            try (RedisStore store = RedisStore.using(client, PATIENCE)) {
                assertAnswers(filled(strings(store, "f")));
            }
            assertThat(client.connect().sync().ping()).isEqualTo("PONG");
        }
    }

    @Test
    void aDroppedConnectionDoesNoHarm() throws IOException {
        try (RedisServer server = RedisServer.start();
                RedisStore store = connect(server.uri())) {
            RedisFilter<String> filter = filled(strings(store, "f"));
            server.call("CLIENT", "KILL", "TYPE", "normal");
            await("it answers again", () -> filter.lookup("other") == Answer.ABSENT);
            assertAnswers(filter);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis://:hunter2 x@127.0.0.1",
                "redis://:hunter2#x@127.0.0.1",
                "redis://user:hunter2/x@127.0.0.1",
                "redis://:x@hunter2@127.0.0.1",
                "redis://user:hunter2",
                "http://:hunter2@127.0.0.1",
                "hunter2"
            })
    void aMalformedUriIsRefusedWithoutQuotingIt(String uri) {
        Throwable refused = catchThrowable(() -> connect(uri));
        assertThat(refused).isInstanceOf(IllegalArgumentException.class);
        assertThat(trace(refused)).doesNotContain("hunter2");
    }

    private static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
