package dev.bloomery.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.testkit.RocketMqServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;

/** One test's topic and group, on the broker that all tests share. */
final class Scene implements AutoCloseable {
    private static RocketMqServer shared;

    final RocketMqServer server = server();
    final String topic = unique("topic");
    final String group = unique("group");

    private final List<DefaultMQPushConsumer> consumers = new ArrayList<>();

    Scene(int queues) throws Exception {
        server.createTopic(topic, queues);
        server.createGroup(group);
    }

    private static synchronized RocketMqServer server() throws Exception {
        if (shared == null) {
            shared = RocketMqServer.start(Certificates.serverOptions());
        }
        return shared;
    }

    static Deduplicator filterOnly() {
        return Deduplicator.builder()
                .window(Duration.ofHours(1))
                .expectedKeys(1000)
                .filterOnly(1e-9)
                .build();
    }

    static String unique(String start) {
        return start + "-" + UUID.randomUUID();
    }

    DefaultMQPushConsumer consumer() throws Exception {
        return consumer(group);
    }

    DefaultMQPushConsumer consumer(String of) throws Exception {
        DefaultMQPushConsumer consumer = RocketMqServer.consumer(server.address(), of, topic);
        consumer.setSuspendCurrentQueueTimeMillis(20);
        consumers.add(consumer);
        return consumer;
    }

    /** A message whose body is its tag and keys. */
    Message message(String tag, String keys) {
        return new Message(topic, tag, keys, (tag + " " + keys).getBytes(UTF_8));
    }

    void send(String tag, String... keys) throws Exception {
        for (String key : keys) {
            server.producer().send(message(tag, key));
        }
    }

    static String body(MessageExt message) {
        return new String(message.getBody(), UTF_8);
    }

    long deadLetters() throws Exception {
        return server.deadLetters(group);
    }

    /** Waits for a condition, with a time-out that only a real fault reaches. */
    static void until(Callable<Boolean> condition) throws Exception {
        long began = System.nanoTime();
        while (!condition.call()) {
            assertThat(Duration.ofNanos(System.nanoTime() - began))
                    .as("time waited")
                    .isLessThan(Duration.ofMinutes(3));
            Thread.sleep(20);
        }
    }

    @Override
    public void close() {
        consumers.forEach(DefaultMQPushConsumer::shutdown);
    }
}
