package dev.bloomery.rocketmq.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.contract.Await;
import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.MessageListener;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.common.message.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to the gRPC client. */
class ConsumersTest {
    private final Deduplicator dedup = Deduplicator.builder()
            .window(Duration.ofHours(1))
            .expectedKeys(1000)
            .filterOnly(1e-9)
            .build();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBusyMessageOutlastsItsInvisibleTimeAndIsThenAcknowledged(boolean fifo) throws Exception {
        try (ProxyTopic topic = new ProxyTopic(false, fifo, 1, 0);
                SimpleConsumer other = topic.clients.simple()) {
            topic.send("a", "a");
            Claims owner = dedup.claim(List.of(DedupKey.of(topic.scope(), "a")));
            topic.consume(dedup, false, body -> {});
            Await.until(() -> dedup.stats().busy() > 0);
            assertStaysAway(other);
            owner.close();
            Await.until(() -> dedup.stats().processed() == 1);
            assertStaysAway(other);
            assertThat(topic.deadLetters()).as("a second delivery would be one").isZero();
        }
    }

    private static void assertStaysAway(SimpleConsumer other) throws Exception {
        long end = System.nanoTime() + Clients.INVISIBLE.plusSeconds(3).toNanos();
        while (System.nanoTime() - end < 0) {
            assertThat(other.receive(1, Clients.INVISIBLE)).isEmpty();
        }
    }

    @Test
    void keysHaveTheRemotingClientsTextAndAListenerCanBeWrappedAndClosed() throws Exception {
        try (ProxyTopic topic = new ProxyTopic(false, false, 1, 0);
                SimpleConsumer consumer = topic.clients.simple()) {
            Message sent = new Message(topic.clients.topic(), "paid", "42 7", new byte[1]);
            sent.putUserProperty("eventId", "e1");
            String id = topic.server.producer().send(sent).getMsgId();
            List<MessageView> received = new ArrayList<>();
            Await.until(() -> received.addAll(consumer.receive(1, Duration.ofMinutes(5))));
            MessageView message = received.get(0);
            assertThat(List.of(
                            MessageKey.keys().of(message),
                            MessageKey.tagAndKeys().of(message),
                            MessageKey.property("eventId").of(message),
                            MessageKey.messageId().of(message)))
                    .containsExactly("42 7", "paid||42 7", "e1", id);

            GrpcDedup rocket = GrpcDedup.of(topic.clients.group(), dedup, MessageKey.property("eventId"));
            assertThat(rocket.wrap(any -> ConsumeResult.FAILURE).consume(message))
                    .isEqualTo(ConsumeResult.FAILURE);
            MessageListener succeeds = rocket.wrap(any -> ConsumeResult.SUCCESS);
            Claims owner = dedup.claim(List.of(DedupKey.of(topic.scope(), "e1")));
            rocket.close();
            assertThat(succeeds.consume(message)).as("it stops waiting").isEqualTo(ConsumeResult.FAILURE);
            owner.close();
            assertThat(succeeds.consume(message)).isEqualTo(ConsumeResult.SUCCESS);
            assertThat(dedup.stats().processed()).isOne();

            assertThatThrownBy(() -> GrpcDedup.of("other", dedup, MessageKey.keys())
                            .receive(consumer, 1, Clients.INVISIBLE, any -> {}))
                    .hasMessageContaining("it must be other");
        }
    }
}
