package dev.bloomery.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.contract.Subscription;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import java.util.List;
import java.util.function.Supplier;
import org.apache.rocketmq.common.message.Message;

record RemotingTopic(Scene scene, Consumers consumers, boolean orderly, int retries) implements Subscription {
    @Override
    public String scope() {
        return scene.group + "/" + scene.topic;
    }

    @Override
    public void send(String key, String body) throws Exception {
        scene.server.producer().send(new Message(scene.topic, "", key, body.getBytes(UTF_8)));
    }

    @Override
    public Supplier<DeliveryStats> consume(Deduplicator dedup, boolean requireKey, Handler handler) throws Exception {
        return consumers.start(
                new Consumers.Settings(scene.server.address(), scene.group, scene.topic, orderly, retries, null),
                dedup,
                requireKey,
                handler);
    }

    @Override
    public long deadLetters() throws Exception {
        return scene.deadLetters();
    }

    @Override
    public boolean isDrained() throws Exception {
        for (String topic : List.of(scene.topic, "%RETRY%" + scene.group)) {
            if (scene.server.acknowledged(scene.group, topic) < scene.server.messages(topic)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        consumers.close();
    }
}
