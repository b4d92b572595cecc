package dev.bloomery.rocketmq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.internal.delivery.Declined;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Handlers that fail in the middle of a batch, on a real broker. */
class FailureTest {
    private final Scene scene = new Scene(1);
    private final Deduplicator dedup = Scene.filterOnly();
    private final DefaultMQPushConsumer consumer = scene.consumer();
    private final RocketDedup listeners = RocketDedup.of(consumer, dedup, MessageKey.keys());
    private final List<String> attempts = new CopyOnWriteArrayList<>();

    FailureTest() throws Exception {
        consumer.setConsumeMessageBatchMaxSize(8);
    }

    @AfterEach
    void stop() {
        scene.close();
    }

    @Test
    void onlyTheMessagesFromTheFailureOnComeBack() throws Exception {
        consumer.registerMessageListener(listeners.concurrently(message -> {
            attempts.add(message.getKeys());
            if (message.getKeys().equals("c") && message.getReconsumeTimes() == 0) {
                throw new Declined("not yet");
            }
        }));
        scene.send("", "a", "a", "b", "c", "d");
        consumer.start();
        Scene.until(() -> dedup.stats().runs() == 7);
        assertThat(attempts).containsExactly("a", "b", "c", "d", "c");
        assertThat(scene.server.messages("%RETRY%" + scene.group)).isEqualTo(2);
    }

    @Test
    void anOrderlyListenerRetriesBeforeItGoesOn() throws Exception {
        MessageListenerOrderly existing = (messages, context) -> {
            attempts.add(messages.get(0).getKeys());
            return attempts.size() == 2
                    ? ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT
                    : ConsumeOrderlyStatus.SUCCESS;
        };
        consumer.registerMessageListener(listeners.wrap(existing));
        scene.send("", "a", "b", "c", "b");
        consumer.start();
        Scene.until(() -> scene.server.acknowledged(scene.group, scene.topic) == 4);
        assertThat(attempts).containsExactly("a", "b", "b", "c");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptedHandlersMessageComesBack(boolean orderly) throws Exception {
        consumer.setConsumeMessageBatchMaxSize(1);
        Handler handler = message -> {
            attempts.add(message.getKeys());
            if (attempts.size() == 1) {
                throw new InterruptedException();
            }
        };
        if (orderly) {
            consumer.registerMessageListener(listeners.orderly(handler));
        } else {
            consumer.registerMessageListener(listeners.concurrently(handler));
        }
        scene.send("", "a");
        consumer.start();
        Scene.until(() -> dedup.stats().failures() == 1);
        scene.send("", "b");
        Scene.until(() -> attempts.size() == 3);
        assertThat(attempts).containsExactlyInAnyOrder("a", "a", "b");
    }

    @Test
    void anOrderlyBatchIsNotDeadLetteredUntried() throws Exception {
        consumer.setMaxReconsumeTimes(1);
        consumer.registerMessageListener(listeners.orderly(message -> {
            attempts.add(message.getKeys());
            if (message.getKeys().equals("bad")) {
                throw new Declined("never");
            }
        }));
        scene.send("", "a", "bad", "b", "c");
        Scene.until(() -> scene.server.messages(scene.topic) == 4);
        consumer.start();
        Scene.until(() -> scene.server.acknowledged(scene.group, scene.topic) == 4);
        assertThat(attempts).containsExactly("a", "bad", "bad", "b", "c");
        Scene.until(() -> scene.deadLetters() > 0);
    }
}
