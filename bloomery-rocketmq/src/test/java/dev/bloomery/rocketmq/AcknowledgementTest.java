package dev.bloomery.rocketmq;

import static org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
import static org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus.RECONSUME_LATER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.dedup.Outcome;
import dev.bloomery.dedup.internal.delivery.Declined;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyContext;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.heartbeat.MessageModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls listeners as the client does. The consumer is never started, so it can send nothing. */
class AcknowledgementTest {
    private final Deduplicator dedup = Scene.filterOnly();
    private final DefaultMQPushConsumer consumer = new DefaultMQPushConsumer("group");
    private final RocketDedup listeners = RocketDedup.builder(consumer, dedup, MessageKey.keys())
            .busyWait(Duration.ZERO)
            .instance("one")
            .build();
    private final List<String> handled = new CopyOnWriteArrayList<>();
    private final MessageListenerConcurrently listener = listeners.concurrently(message -> {
        if (message.getKeys().equals("bad")) {
            throw new Declined("bad");
        }
        if (message.getKeys().equals("error")) {
            throw new StackOverflowError();
        }
        handled.add(message.getKeys());
    });
    private final ConsumeConcurrentlyContext context = new ConsumeConcurrentlyContext(new MessageQueue());

    AcknowledgementTest() {
        consumer.setSuspendCurrentQueueTimeMillis(10);
    }

    private static MessageExt message(String keys) {
        MessageExt message = new MessageExt();
        message.setTopic("topic");
        message.setKeys(keys);
        return message;
    }

    private int acknowledged(MessageListenerConcurrently by, String keys) {
        List<MessageExt> batch =
                Stream.of(keys.split(" ", -1)).map(AcknowledgementTest::message).toList();
        return by.consumeMessage(batch, context) == RECONSUME_LATER ? 0 : context.getAckIndex() + 1;
    }

    @ParameterizedTest
    @CsvSource({
        "a b c, 3, a b c",
        "bad a b, 0, a b",
        "a a bad b, 2, a b",
        "a b bad, 2, a b",
        "a bad b bad, 1, a b",
        "a error b, 1, a b"
    })
    void aBatchAcknowledgesWhatLiesBeforeItsFirstFailure(String batch, int prefix, String effects) {
        assertThat(acknowledged(listener, batch)).isEqualTo(prefix);
        assertThat(String.join(" ", handled)).isEqualTo(effects);
    }

    @Test
    void aBusyCopyThatCannotBePublishedAgainWaitsWithoutHoldingOtherClaims() throws Exception {
        Claims owner = dedup.claim(List.of(DedupKey.of("group/topic", "b")));
        CompletableFuture<Integer> prefix = CompletableFuture.supplyAsync(() -> acknowledged(listener, "a b c"));
        Scene.until(() -> dedup.stats().busy() >= 3);
        assertThat(prefix).isNotDone();
        assertThat(dedup.run(DedupKey.of("group/topic", "c"), () -> {})).isEqualTo(Outcome.DUPLICATE);
        owner.close();
        assertThat(prefix.get()).isEqualTo(3);
        assertThat(handled).containsExactly("a", "c", "b");
    }

    @Test
    void anInterruptedWaitOrAClosedDeduplicatorAcknowledgesNothing() {
        Claims owner = dedup.claim(List.of(DedupKey.of("group/topic", "a")));
        Thread.currentThread().interrupt();
        int prefix = acknowledged(listener, "a");
        assertThat(Thread.interrupted())
                .as("with the flag, the client drops the message")
                .isFalse();
        assertThat(prefix).isZero();
        owner.close();
        dedup.close();
        assertThat(acknowledged(listener, "a")).isZero();
    }

    @ParameterizedTest
    @CsvSource({"bad a", "error a"})
    void aBroadcastGivesUpAloudAfterItsRetries(String batch) {
        consumer.setMessageModel(MessageModel.BROADCASTING);
        consumer.setMaxReconsumeTimes(2);
        acknowledged(listener, batch);
        assertThat(dedup.stats().failures()).isEqualTo(3);
        assertThat(listeners.stats().abandoned()).isOne();
        assertThat(dedup.run(DedupKey.of("group/topic/one", "a"), () -> {})).isEqualTo(Outcome.DUPLICATE);
    }

    @Test
    void aBroadcastIsRetriedAfterAnInterrupt() {
        consumer.setMessageModel(MessageModel.BROADCASTING);
        MessageListenerConcurrently interruptedOnce = listeners.concurrently(message -> {
            handled.add(message.getKeys());
            if (handled.size() == 1) {
                throw new InterruptedException();
            }
        });
        int prefix = acknowledged(interruptedOnce, "a");
        assertThat(Thread.interrupted()).isFalse();
        assertThat(prefix).isOne();
        assertThat(handled).containsExactly("a", "a");
    }

    @Test
    void aWrappedListenerKeepsItsRefusalsAndItsDelay() {
        MessageListenerConcurrently existing = (messages, own) -> {
            String keys = messages.get(0).getKeys();
            own.setDelayLevelWhenNextConsume(keys.equals("dead") ? -1 : 5);
            own.setAckIndex(keys.equals("unacknowledged") ? -1 : 0);
            return keys.length() == 1 || keys.equals("unacknowledged") ? CONSUME_SUCCESS : RECONSUME_LATER;
        };
        MessageListenerConcurrently wrapped = listeners.wrap(existing);
        assertThat(acknowledged(wrapped, "a a later")).isEqualTo(2);
        assertThat(context.getDelayLevelWhenNextConsume()).isEqualTo(5);
        assertThat(acknowledged(wrapped, "unacknowledged")).isZero();
        assertThat(acknowledged(wrapped, "dead later dead")).isZero();
        assertThat(context.getDelayLevelWhenNextConsume())
                .as("the other still has its retries")
                .isZero();
        assertThat(acknowledged(wrapped, "dead")).isZero();
        assertThat(context.getDelayLevelWhenNextConsume()).isEqualTo(-1);
    }

    @Test
    void tagAndKeysCannotRunTogether() throws Exception {
        MessageExt one = message("|b");
        one.setTags("a");
        MessageExt other = message("b");
        other.setTags("a|");
        assertThat(MessageKey.tagAndKeys().of(one))
                .isEqualTo("a|||b")
                .isNotEqualTo(MessageKey.tagAndKeys().of(other));
    }

    @Test
    void aHandlerOfTheWrongKindIsRefusedBeforeAnyMessage(@TempDir Path folder) {
        assertThatThrownBy(() -> listeners.orderly((message, connection) -> {})).hasMessageContaining("ledger(...)");
        try (Deduplicator ledger = Deduplicator.builder()
                .name("a")
                .window(Duration.ofHours(1))
                .expectedKeys(1)
                .ledger(JdbcLedger.of(TestDatabase.sqlite(folder.resolve("test.db"))::connect))
                .build()) {
            assertThatThrownBy(() ->
                            RocketDedup.of(consumer, ledger, MessageKey.keys()).concurrently(message -> {}))
                    .hasMessageContaining("(message, connection)");
        }
    }
}
