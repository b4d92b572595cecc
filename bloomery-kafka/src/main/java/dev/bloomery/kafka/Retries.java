package dev.bloomery.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The partitions whose first unsettled record is to be tried again. They are paused meanwhile, while polls go on. */
final class Retries {
    private static final long FIRST_PAUSE_NANOS = Duration.ofMillis(50).toNanos();
    private static final long LONGEST_WAIT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_BACKOFF_NANOS = Duration.ofSeconds(10).toNanos();

    private final Consumer<?, ?> consumer;
    private final Map<TopicPartition, Retry> retries = new HashMap<>();

    private static final class Retry {
        final long offset;
        long failures;
        long pauseNanos = FIRST_PAUSE_NANOS;
        long resumeAt;
        boolean paused;

        Retry(long offset) {
            this.offset = offset;
        }
    }

    Retries(Consumer<?, ?> consumer) {
        this.consumer = consumer;
    }

    private Retry of(TopicPartition partition, long offset) {
        Retry retry = retries.get(partition);
        if (retry == null || retry.offset != offset) {
            retry = new Retry(offset);
            retries.put(partition, retry);
        }
        return retry;
    }

    /** Returns how often the record has failed, with this time. */
    long countFailure(TopicPartition partition, long offset) {
        return ++of(partition, offset).failures;
    }

    /** Each pause at one record is twice as long as the last, up to a limit. */
    void pause(TopicPartition partition, long offset, boolean failed) {
        Retry retry = of(partition, offset);
        retry.pauseNanos = Math.min(2 * retry.pauseNanos, failed ? LONGEST_BACKOFF_NANOS : LONGEST_WAIT_NANOS);
        retry.resumeAt = System.nanoTime() + retry.pauseNanos;
        retry.paused = true;
        ifAssigned(partition, () -> consumer.pause(Set.of(partition)));
    }

    /**
     * With {@code group.protocol=consumer}, a background thread can take a partition away between two polls. Its next
     * owner starts at the committed offset, and the other partitions must still be rewound.
     */
    void ifAssigned(TopicPartition partition, Runnable action) {
        try {
            action.run();
        } catch (IllegalStateException e) {
            if (consumer.assignment().contains(partition)) {
                throw e;
            }
        }
    }

    boolean has(ConsumerRecord<?, ?> record) {
        Retry retry = retries.isEmpty() ? null : retries.get(new TopicPartition(record.topic(), record.partition()));
        return retry != null && retry.offset == record.offset();
    }

    void forget(TopicPartition partition) {
        retries.remove(partition);
    }

    /** Resumes the partitions whose pause is over. Returns the timeout, or less if another pause ends before it. */
    Duration resume(Duration timeout) {
        if (!retries.isEmpty()) {
            retries.keySet().retainAll(consumer.assignment());
        }
        Duration shortest = timeout;
        for (Map.Entry<TopicPartition, Retry> entry : retries.entrySet()) {
            Retry retry = entry.getValue();
            Duration left = Duration.ofNanos(retry.resumeAt - System.nanoTime());
            if (retry.paused && left.isNegative()) {
                retry.paused = false;
                ifAssigned(entry.getKey(), () -> consumer.resume(Set.of(entry.getKey())));
            } else if (retry.paused && left.compareTo(shortest) < 0) {
                shortest = left.plusMillis(1);
            }
        }
        return shortest;
    }
}
