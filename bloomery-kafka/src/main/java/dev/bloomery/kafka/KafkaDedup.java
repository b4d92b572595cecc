package dev.bloomery.kafka;

import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.dedup.internal.delivery.BatchJob;
import dev.bloomery.dedup.internal.delivery.Delivery;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.dedup.internal.delivery.Job;
import dev.bloomery.internal.Arguments;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Polls a Kafka consumer, and runs a handler for each record that is not a duplicate. Like the consumer, it belongs to
 * one thread. Only {@link #stats} may be called from others.
 *
 * <pre>{@code
 * KafkaDedup<String, String> kafka = KafkaDedup.of(consumer, dedup, RecordKey.header("eventId"));
 * while (running) {
 *     kafka.poll(Duration.ofSeconds(1), (record, connection) -> ship(connection, record));
 * }
 * }</pre>
 *
 * <p>A key's {@linkplain DedupKey#scope scope} is {@code GROUP/TOPIC}. Each partition is handled in order. At a record
 * that fails or is busy, the partition is rewound to it and paused for a while. So when a poll returns, the
 * consumer's position is not past an unsettled record. Set {@code enable.auto.commit=false}: before Kafka's client 4.0,
 * {@code group.protocol=consumer} would commit in the background during the work.
 */
public final class KafkaDedup<K, V> {
    private static final System.Logger LOG = System.getLogger("dev.bloomery.kafka");

    private final Consumer<K, V> consumer;
    private final Deduplicator dedup;
    private final DeliveryPolicy<ConsumerRecord<K, V>> policy;
    private final Retries retries;
    private final long maxRetries;
    private final @Nullable DeadLetters<K, V> deadLetters;
    private boolean uncommitted;

    private KafkaDedup(Builder<K, V> builder) {
        consumer = builder.consumer;
        dedup = builder.dedup;
        String group = consumer.groupMetadata().groupId();
        // A group whose name fits no scope is refused now, and not with each record.
        DedupKey.of(group + "/topic", "key");
        // A paused partition waits at no cost, so the thread never does.
        policy = new DeliveryPolicy<>(
                dedup, new RecordReader<>(group, builder.key), builder.requireKey, Duration.ZERO, LOG);
        retries = new Retries(consumer);
        maxRetries = builder.maxRetries;
        deadLetters = builder.deadLetters;
    }

    /** With the default options. The consumer needs a {@code group.id}. */
    public static <K, V> KafkaDedup<K, V> of(Consumer<K, V> consumer, Deduplicator dedup, RecordKey<K, V> key) {
        return builder(consumer, dedup, key).build();
    }

    public static <K, V> Builder<K, V> builder(Consumer<K, V> consumer, Deduplicator dedup, RecordKey<K, V> key) {
        return new Builder<>(consumer, dedup, key);
    }

    /**
     * Polls once, handles the records, and commits the offsets of those that are settled. A handler's failure is logged,
     * not thrown. The consumer's own exceptions pass through. With a ledger, this needs managed transactions.
     *
     * @return how many records were settled
     */
    public int poll(Duration timeout, Handler<K, V> handler) {
        Job<ConsumerRecord<K, V>> job = Job.plain(dedup, handler::handle);
        return pollFor(timeout, records -> policy.handleInOrder(records, job));
    }

    /** As {@link #poll(Duration, Handler)}, for a deduplicator with a ledger. Each record has its own transaction. */
    public int poll(Duration timeout, TransactionHandler<K, V> handler) {
        Job<ConsumerRecord<K, V>> job = Job.transactional(dedup, handler::handle);
        return pollFor(timeout, records -> policy.handleInOrder(records, job));
    }

    /**
     * As {@link #poll(Duration, Handler)}, but the handler gets each partition's records together, without the
     * duplicates. If that call fails, it gets them one by one, so that only a poison record fails.
     * Without a ledger, that repeats what the failed call had done.
     */
    public int pollBatches(Duration timeout, BatchHandler<K, V> handler) {
        BatchJob<ConsumerRecord<K, V>> job = BatchJob.plain(dedup, handler::handle);
        return pollFor(timeout, records -> policy.handleInBatches(records, job, retries::has));
    }

    /** As {@link #pollBatches(Duration, BatchHandler)}, for a deduplicator with a ledger. Each call has one transaction. */
    public int pollBatches(Duration timeout, BatchTransactionHandler<K, V> handler) {
        BatchJob<ConsumerRecord<K, V>> job = BatchJob.transactional(dedup, handler::handle);
        return pollFor(timeout, records -> policy.handleInBatches(records, job, retries::has));
    }

    /** Handles records of one partition, and returns those from the first unsettled one on. */
    private interface Attempt<R> extends Function<List<R>, List<Delivery<R>>> {}

    private int pollFor(Duration timeout, Attempt<ConsumerRecord<K, V>> attempt) {
        if (policy.isClosed()) {
            throw new IllegalStateException("Deduplicator \"" + dedup.name() + "\" is closed");
        }
        ConsumerRecords<K, V> records = consumer.poll(retries.resume(timeout));
        Map<TopicPartition, Long> unsettled = new HashMap<>();
        int settled = 0;
        try {
            records.partitions()
                    .forEach(partition -> records.records(partition).stream()
                            .findFirst()
                            .ifPresent(first -> unsettled.put(partition, first.offset())));
            long began = System.nanoTime();
            for (TopicPartition partition : records.partitions()) {
                List<ConsumerRecord<K, V>> batch = records.records(partition);
                int count = handle(partition, batch, attempt);
                settled += count;
                if (count == batch.size()) {
                    unsettled.remove(partition);
                } else {
                    unsettled.put(partition, batch.get(count).offset());
                }
                // A partition can take long when the ledger waits for a lock or a connection. Several must not add up.
                if (System.nanoTime() - began > DeliveryPolicy.LONGEST_ROUND.toNanos()
                        || Thread.currentThread().isInterrupted()) {
                    break;
                }
            }
        } finally {
            rewind(unsettled);
        }
        uncommitted |= !records.isEmpty();
        commit();
        return settled;
    }

    /** Returns how many of the records, from the first on, are settled. */
    private int handle(
            TopicPartition partition, List<ConsumerRecord<K, V>> batch, Attempt<ConsumerRecord<K, V>> attempt) {
        for (int next = 0; next < batch.size(); next++) {
            List<Delivery<ConsumerRecord<K, V>>> rest = attempt.apply(batch.subList(next, batch.size()));
            if (rest.isEmpty()) {
                break;
            }
            next = batch.size() - rest.size();
            ConsumerRecord<K, V> record = batch.get(next);
            Throwable failure = rest.get(0).failure();
            if (Thread.currentThread().isInterrupted()) {
                return next;
            }
            if (failure == null
                    || retries.countFailure(partition, record.offset()) <= maxRetries
                    || !deadLetter(record, failure)) {
                retries.pause(partition, record.offset(), failure != null);
                return next;
            }
        }
        retries.forget(partition);
        return batch.size();
    }

    private boolean deadLetter(ConsumerRecord<K, V> record, Throwable failure) {
        try {
            Objects.requireNonNull(deadLetters).accept(record, failure);
            return true;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            policy.log(Level.ERROR, record, "could not be dead-lettered, and will be tried again", e);
            return false;
        }
    }

    /** The consumer refuses to seek on an interrupted thread. An automatic commit would then pass these records. */
    private void rewind(Map<TopicPartition, Long> offsets) {
        boolean interrupted = Thread.interrupted();
        offsets.forEach((partition, offset) -> retries.ifAssigned(partition, () -> consumer.seek(partition, offset)));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void commit() {
        try {
            if (uncommitted) {
                consumer.commitSync();
                uncommitted = false;
            }
        } catch (CommitFailedException | RebalanceInProgressException | RetriableException e) {
            LOG.log(Level.INFO, "The offsets were not committed. Records that come again will be skipped: " + e);
        }
    }

    public DeliveryStats stats() {
        return policy.stats();
    }

    /** The options of a consumer's loop. */
    public static final class Builder<K, V> {
        private final Consumer<K, V> consumer;
        private final Deduplicator dedup;
        private final RecordKey<K, V> key;
        private boolean requireKey;
        private long maxRetries = Long.MAX_VALUE;
        private @Nullable DeadLetters<K, V> deadLetters;

        private Builder(Consumer<K, V> consumer, Deduplicator dedup, RecordKey<K, V> key) {
            this.consumer = Objects.requireNonNull(consumer, "consumer is null");
            this.dedup = Objects.requireNonNull(dedup, "dedup is null");
            this.key = Objects.requireNonNull(key, "key is null");
        }

        /** Fails a record that has no key. By default it is handled without deduplication. */
        public Builder<K, V> requireKey() {
            requireKey = true;
            return this;
        }

        /**
         * Gives up on a record that has failed again in so many retries. By default it is retried for ever, and holds up
         * its partition. The count starts anew when the partition moves to another consumer.
         */
        public Builder<K, V> deadLetterAfter(int retries, DeadLetters<K, V> deadLetters) {
            this.maxRetries = Arguments.atLeast("retries", retries, 0);
            this.deadLetters = Objects.requireNonNull(deadLetters, "deadLetters is null");
            return this;
        }

        public KafkaDedup<K, V> build() {
            return new KafkaDedup<>(this);
        }
    }
}
