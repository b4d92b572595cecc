package dev.bloomery.spring.internal.listeners;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.internal.delivery.BatchJob;
import dev.bloomery.dedup.internal.delivery.Declined;
import dev.bloomery.dedup.internal.delivery.Delivery;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.Acknowledgment;

/**
 * What record listeners and batch listeners share.
 *
 * @param manual whether the application's listener acknowledges by hand
 * @param filtered whether a record filter stands before that listener
 */
record KafkaDeliveries(
        Deduplicator dedup,
        DeliveryPolicy<ConsumerRecord<Object, Object>> policy,
        KafkaReader reader,
        boolean manual,
        boolean filtered) {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Calls the application's listener. */
    interface Listener extends BiConsumer<List<ConsumerRecord<Object, Object>>, @Nullable Acknowledgment> {}

    /**
     * The first record that is not settled.
     *
     * @param failure null if the record is to come again after {@code sleep}, without using up a retry
     */
    record Unsettled(int index, @Nullable Throwable failure, Duration sleep) {}

    /** Returns null if all records are settled. It passes them on together, and one by one only if that fails. */
    @Nullable
    Unsettled handle(
            List<ConsumerRecord<Object, Object>> records, @Nullable Consumer<?, ?> consumer, Listener listener) {
        reader.learnGroup(consumer);
        DeferredAcknowledgment[] last = {new DeferredAcknowledgment(0)};
        BatchJob<ConsumerRecord<Object, Object>> job = BatchJob.plain(dedup, due -> {
            last[0] = new DeferredAcknowledgment(due.size());
            listener.accept(due, manual ? last[0] : null);
            if (manual) {
                last[0].requireDone(filtered);
            }
        });
        for (int from = 0; from < records.size(); from += Deduplicator.MAX_BATCH) {
            var part = records.subList(from, Math.min(records.size(), from + Deduplicator.MAX_BATCH));
            if (part.size() > 1 && policy.handleTogether(part, job)) {
                continue;
            }
            List<Delivery<ConsumerRecord<Object, Object>>> rest = policy.handleInOrder(part, job.single());
            if (!rest.isEmpty()) {
                return unsettled(from + part.size() - rest.size(), rest.get(0).failure(), last[0].sleep());
            }
        }
        return null;
    }

    private static Unsettled unsettled(int index, @Nullable Throwable failure, @Nullable Duration sleep) {
        if (failure instanceof Declined && sleep != null) {
            return new Unsettled(index, null, sleep);
        }
        if (failure == null) {
            // A sleep in the container would last until its next poll times out, which takes seconds.
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return new Unsettled(index, failure, Duration.ZERO);
    }
}
