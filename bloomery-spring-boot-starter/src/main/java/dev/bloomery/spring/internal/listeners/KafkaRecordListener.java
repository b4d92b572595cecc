package dev.bloomery.spring.internal.listeners;

import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.AcknowledgingConsumerAwareMessageListener;
import org.springframework.kafka.listener.ListenerExecutionFailedException;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.listener.adapter.AbstractDelegatingMessageListenerAdapter;
import org.springframework.kafka.listener.adapter.RecordFilterStrategy;
import org.springframework.kafka.support.Acknowledgment;

/** Stands before a listener that takes one record a call. */
final class KafkaRecordListener extends AbstractDelegatingMessageListenerAdapter<MessageListener<Object, Object>>
        implements AcknowledgingConsumerAwareMessageListener<Object, Object> {
    private final RecordFilterStrategy<Object, Object> filter;
    private final KafkaDeliveries deliveries;

    KafkaRecordListener(
            MessageListener<Object, Object> listener,
            RecordFilterStrategy<Object, Object> filter,
            KafkaDeliveries deliveries) {
        super(listener);
        this.filter = filter;
        this.deliveries = deliveries;
    }

    @Override
    public void onMessage(
            ConsumerRecord<Object, Object> record,
            @Nullable Acknowledgment acknowledgment,
            @Nullable Consumer<?, ?> consumer) {
        Objects.requireNonNull(acknowledgment, "@Deduplicate set a manual ack mode, which must not be changed");
        KafkaDeliveries.Unsettled unsettled = filter.filter(record)
                ? null
                : deliveries.handle(
                        List.of(record), consumer, (due, deferred) -> delegate.onMessage(record, deferred, consumer));
        if (unsettled == null) {
            acknowledgment.acknowledge();
        } else if (unsettled.failure() == null) {
            acknowledgment.nack(unsettled.sleep());
        } else if (unsettled.failure() instanceof RuntimeException failure) {
            throw failure;
        } else {
            throw new ListenerExecutionFailedException("The record failed", unsettled.failure());
        }
    }
}
