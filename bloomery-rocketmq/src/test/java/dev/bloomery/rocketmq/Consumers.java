package dev.bloomery.rocketmq;

import dev.bloomery.contract.Subscription;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import java.util.function.Supplier;

/** Starts consumers of one version of the client. No class of RocketMQ's appears here. */
public interface Consumers extends AutoCloseable {
    /** With {@code trusted}, the consumer uses TLS and verifies the broker against that certificate. */
    record Settings(String address, String group, String topic, boolean orderly, int retries, String trusted) {}

    /** Where the client's classes come from. */
    String jar();

    Supplier<DeliveryStats> start(
            Settings settings, Deduplicator dedup, boolean requireKey, Subscription.Handler handler) throws Exception;

    /** Asks the name server for the topic's queues, and returns their number. */
    int queues(Settings settings) throws Exception;

    @Override
    void close();
}
