package dev.bloomery.spring.internal.listeners;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.internal.delivery.BatchJob;
import dev.bloomery.dedup.internal.delivery.Declined;
import dev.bloomery.dedup.internal.delivery.Delivery;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.Acknowledgment;

/** What record listeners and batch listeners share. Thread-safe. */
final class KafkaDeliveries {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Deduplicator dedup;
    private final DeliveryPolicy<ConsumerRecord<Object, Object>> policy;
    private final KafkaReader reader;
    private final boolean manual;

    /** For each partition, the offset of the last record that was left unsettled. */
    private final Map<TopicPartition, Long> retried = new ConcurrentHashMap<>();

    /** Calls the application's listener. */
    interface Listener extends BiConsumer<List<ConsumerRecord<Object, Object>>, @Nullable Acknowledgment> {}

    /**
     * The first record that is not settled.
     *
     * @param failure null if the record is to come again after {@code sleep}, without using up a retry
     */
    record Unsettled(
            ConsumerRecord<Object, Object> record, @Nullable Throwable failure, Duration sleep) {}

    /** {@code manual} says whether the application's listener acknowledges by hand. */
    KafkaDeliveries(
            Deduplicator dedup,
            DeliveryPolicy<ConsumerRecord<Object, Object>> policy,
            KafkaReader reader,
            boolean manual) {
        this.dedup = dedup;
        this.policy = policy;
        this.reader = reader;
        this.manual = manual;
    }

    static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
        return new TopicPartition(record.topic(), record.partition());
    }

    /** Returns null if all records are settled. */
    @Nullable
    Unsettled handle(
            List<ConsumerRecord<Object, Object>> records, @Nullable Consumer<?, ?> consumer, Listener listener) {
        reader.learnGroup(consumer);
        DeferredAcknowledgment[] last = {new DeferredAcknowledgment(0)};
        BatchJob<ConsumerRecord<Object, Object>> job = BatchJob.plain(dedup, due -> {
            last[0] = new DeferredAcknowledgment(due.size());
            listener.accept(due, manual ? last[0] : null);
            if (manual) {
                last[0].requireDone();
            }
        });
        List<Delivery<ConsumerRecord<Object, Object>>> rest = policy.handleInBatches(
                records, job, record -> retried.getOrDefault(partitionOf(record), -1L) == record.offset());
        if (rest.isEmpty()) {
            return null;
        }
        ConsumerRecord<Object, Object> first = rest.get(0).message;
        Throwable failure = rest.get(0).failure();
        Duration sleep = last[0].sleep();
        retried.put(partitionOf(first), first.offset());
        if (failure instanceof Declined && sleep != null) {
            return new Unsettled(first, null, sleep);
        }
        if (failure == null) {
            // A sleep in the container would last until its next poll times out, which takes seconds.
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return new Unsettled(first, failure, Duration.ZERO);
    }
}
