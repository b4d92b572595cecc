package dev.bloomery.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.internal.delivery.Declined;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.remoting.protocol.heartbeat.MessageModel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Which messages count as copies, on a real broker. */
class KeysTest {
    private final Scene scene = new Scene(2);
    private final Deduplicator dedup = Scene.filterOnly();

    KeysTest() throws Exception {}

    @AfterEach
    void stop() {
        scene.close();
    }

    /** Starts a group of its own, and returns the bodies that it handles. */
    private List<String> consume(MessageKey key, String... moreTopics) throws Exception {
        String group = Scene.unique("group");
        scene.server.createGroup(group);
        DefaultMQPushConsumer consumer = scene.consumer(group);
        for (String topic : moreTopics) {
            consumer.subscribe(topic, "*");
        }
        List<String> handled = new CopyOnWriteArrayList<>();
        consumer.registerMessageListener(
                RocketDedup.of(consumer, dedup, key).concurrently(message -> handled.add(Scene.body(message))));
        consumer.start();
        return handled;
    }

    private void awaitSettled(int deliveries) throws Exception {
        Scene.until(() -> dedup.stats().processed() + dedup.stats().duplicates() == deliveries);
    }

    @Test
    void createdAndPaidWithOneOrderNumberNeedTheTagInTheirKey() throws Exception {
        scene.send("created", "42", "42");
        scene.send("paid", "42");
        List<String> byKeys = consume(MessageKey.keys());
        List<String> byTag = consume(MessageKey.tagAndKeys());
        awaitSettled(6);
        assertThat(byKeys).as("the trap").hasSize(1);
        assertThat(byTag).containsExactlyInAnyOrder("created 42", "paid 42");
    }

    @Test
    void eachOrderIsHandledOnceAGroupWhateverItsMessageIds() throws Exception {
        Message reused = scene.message("", "");
        String one = send(scene.message("", ""), "1");
        assertThat(send(scene.message("", ""), "1")).as("one order, two ids").isNotEqualTo(one);
        String two = send(reused, "2");
        assertThat(send(reused, "3")).as("two orders, one id").isEqualTo(two);

        List<String> shipping = consume(MessageKey.property("order"));
        List<String> billing = consume(MessageKey.property("order"));
        List<String> byId = consume(MessageKey.messageId());
        awaitSettled(12);
        assertThat(shipping).containsExactlyInAnyOrder("1", "2", "3");
        assertThat(billing).containsExactlyInAnyOrder("1", "2", "3");
        assertThat(byId).hasSize(3).filteredOn("1"::equals).hasSize(2);
    }

    private String send(Message message, String order) throws Exception {
        message.putUserProperty("order", order);
        message.setBody(order.getBytes(UTF_8));
        return scene.server.producer().send(message).getMsgId();
    }

    @Test
    void twoTopicsKeepEqualKeysApart() throws Exception {
        try (Scene other = new Scene(1)) {
            scene.send("here", "42");
            other.send("there", "42");
            List<String> handled = consume(MessageKey.keys(), other.topic);
            awaitSettled(2);
            assertThat(handled).containsExactlyInAnyOrder("here 42", "there 42");
        }
    }

    @Test
    void everyBroadcastInstanceHandlesAKeyOnceAndRetriesInPlace() throws Exception {
        scene.send("", "a", "a");
        List<String> handled = new CopyOnWriteArrayList<>();
        for (String instance : List.of("left", "right")) {
            DefaultMQPushConsumer consumer = scene.consumer();
            AtomicInteger attempts = new AtomicInteger();
            consumer.registerMessageListener(
                    RocketDedup.of(consumer, dedup, MessageKey.keys()).concurrently(message -> {
                        if (attempts.incrementAndGet() < 3) {
                            throw new Declined("not yet");
                        }
                        handled.add(instance);
                    }));
            consumer.setMessageModel(MessageModel.BROADCASTING);
            consumer.start();
        }
        awaitSettled(4);
        assertThat(handled).containsExactlyInAnyOrder("left", "right");
    }

    @Test
    void messagesWithoutAKeyAreAllHandled() throws Exception {
        scene.send("x", null, null, " ");
        List<String> handled = consume(MessageKey.tagAndKeys());
        awaitSettled(3);
        assertThat(handled).hasSize(3);
        assertThat(dedup.stats().keyless()).isEqualTo(3);
    }

    @Test
    void refusedKeysReachTheDeadLetterQueueAndNotTheHandler() throws Exception {
        scene.send("x", null, "k".repeat(2001), "fine");
        DefaultMQPushConsumer consumer = scene.consumer();
        consumer.setMaxReconsumeTimes(0);
        List<String> handled = new CopyOnWriteArrayList<>();
        RocketDedup listeners = RocketDedup.builder(consumer, dedup, MessageKey.keys())
                .whenNoKey(NoKey.FAIL)
                .build();
        consumer.registerMessageListener(listeners.concurrently(message -> handled.add(message.getKeys())));
        consumer.start();
        Scene.until(() -> scene.deadLetters() == 2 && !handled.isEmpty());
        assertThat(handled).containsExactly("fine");
        assertThat(listeners.stats()).isEqualTo(new ListenerStats(0, 2, 0));
    }
}
