package dev.bloomery.spring.internal.listeners;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.BatchAcknowledgingConsumerAwareMessageListener;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.adapter.AbstractDelegatingMessageListenerAdapter;
import org.springframework.kafka.listener.adapter.RecordFilterStrategy;
import org.springframework.kafka.support.Acknowledgment;

/**
 * Stands before a listener that takes batches, and passes on the records that are not duplicates.
 *
 * <p>The listener's own {@link BatchListenerFailedException} never reaches the container, which would commit the records
 * before its index although their transaction was rolled back.
 */
final class KafkaBatchListener extends AbstractDelegatingMessageListenerAdapter<BatchMessageListener<Object, Object>>
        implements BatchAcknowledgingConsumerAwareMessageListener<Object, Object> {
    private final RecordFilterStrategy<Object, Object> filter;
    private final KafkaDeliveries deliveries;

    KafkaBatchListener(
            BatchMessageListener<Object, Object> listener,
            RecordFilterStrategy<Object, Object> filter,
            KafkaDeliveries deliveries) {
        super(listener);
        this.filter = filter;
        this.deliveries = deliveries;
    }

    @Override
    public void onMessage(
            List<ConsumerRecord<Object, Object>> records,
            @Nullable Acknowledgment acknowledgment,
            @Nullable Consumer<?, ?> consumer) {
        Objects.requireNonNull(acknowledgment, "@Deduplicate set a manual ack mode, which must not be changed");
        KafkaDeliveries.Unsettled unsettled =
                deliveries.handle(kept(records), consumer, (due, deferred) -> passOn(due, deferred, consumer));
        if (unsettled == null) {
            acknowledgment.acknowledge();
        } else if (unsettled.failure() == null) {
            acknowledgment.nack(records.indexOf(unsettled.record()), unsettled.sleep());
        } else {
            throw new BatchListenerFailedException("The record failed", unsettled.failure(), unsettled.record());
        }
    }

    /** In the order of the poll, because everything before an unsettled record is committed. */
    private List<ConsumerRecord<Object, Object>> kept(List<ConsumerRecord<Object, Object>> records) {
        Set<Position> kept = filter.filterBatch(new ArrayList<>(records)).stream()
                .map(Position::new)
                .collect(Collectors.toSet());
        return records.stream()
                .filter(record -> kept.contains(new Position(record)))
                .toList();
    }

    private record Position(TopicPartition partition, long offset) {
        Position(ConsumerRecord<?, ?> record) {
            this(KafkaDeliveries.partitionOf(record), record.offset());
        }
    }

    @SuppressWarnings({"unchecked", "deprecation"}) // Kafka 3.9 has only this constructor.
    private void passOn(
            List<ConsumerRecord<Object, Object>> due,
            @Nullable Acknowledgment acknowledgment,
            @Nullable Consumer<?, ?> consumer) {
        if (!delegate.wantsPollResult()) {
            // A listener may change its list.
            delegate.onMessage(new ArrayList<>(due), acknowledgment, consumer);
            return;
        }
        Map<TopicPartition, List<ConsumerRecord<Object, Object>>> byPartition = new LinkedHashMap<>();
        for (ConsumerRecord<Object, Object> record : due) {
            byPartition
                    .computeIfAbsent(KafkaDeliveries.partitionOf(record), first -> new ArrayList<>())
                    .add(record);
        }
        delegate.onMessage(new ConsumerRecords<>(byPartition), acknowledgment, (Consumer<Object, Object>) consumer);
    }
}
