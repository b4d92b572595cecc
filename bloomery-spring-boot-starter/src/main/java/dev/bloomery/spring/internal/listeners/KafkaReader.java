package dev.bloomery.spring.internal.listeners;

import dev.bloomery.dedup.internal.delivery.MessageReader;
import dev.bloomery.kafka.RecordKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter;

/** Reads the keys of one Kafka listener's records, by SpEL. */
final class KafkaReader implements MessageReader<ConsumerRecord<Object, Object>> {
    private final SpelKey key;
    private final @Nullable KafkaPayloads payloads;
    private volatile @Nullable String group;

    KafkaReader(String text, MessagingMessageListenerAdapter<?, ?> adapter) {
        this.key = new SpelKey(
                text, List.of("payload", "record", "headers", "position"), "{#record.key(), #headers['version']}");
        this.payloads = key.uses("payload") ? new KafkaPayloads(adapter) : null;
    }

    /** Several settings can name the group, and only the consumer knows which of them won. */
    void learnGroup(@Nullable Consumer<?, ?> consumer) {
        if (group == null && consumer != null) {
            group = consumer.groupMetadata().groupId();
        }
    }

    @Override
    public @Nullable String key(ConsumerRecord<Object, Object> record) throws Exception {
        Map<String, byte[]> headers = new HashMap<>();
        record.headers().forEach(header -> headers.put(header.key(), header.value()));
        return key.of(
                payloads == null ? null : payloads.of(record),
                record,
                headers,
                RecordKey.position().of(record));
    }

    @Override
    public String scope(ConsumerRecord<Object, Object> record) {
        return Objects.requireNonNull(group, "the consumer's group is unknown") + "/" + record.topic();
    }

    @Override
    public String describe(ConsumerRecord<Object, Object> record) {
        return "Group " + group + ": record " + record.offset() + " of " + record.topic() + "-" + record.partition();
    }
}
