package dev.bloomery.spring.internal.listeners;

import dev.bloomery.dedup.internal.delivery.MessageReader;
import dev.bloomery.kafka.RecordKey;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaNull;
import org.springframework.messaging.Message;
import org.springframework.util.ReflectionUtils;

/** Reads the keys of one Kafka listener's records, by SpEL. */
final class KafkaReader implements MessageReader<ConsumerRecord<Object, Object>> {
    private final Object adapter;
    private final SpelKey key;

    /** The adapter's own, protected, conversion: no other is certain to give what the listener gets. */
    private final @Nullable Method convert;

    private volatile @Nullable String group;

    KafkaReader(String text, MessagingMessageListenerAdapter<?, ?> adapter) {
        this.adapter = adapter;
        this.key = new SpelKey(
                text, List.of("payload", "record", "headers", "position"), "{#record.key(), #headers['version']}");
        this.convert = key.uses("payload") ? conversion() : null;
    }

    private static Method conversion() {
        Method method = ReflectionUtils.findMethod(
                MessagingMessageListenerAdapter.class,
                "toMessagingMessage",
                ConsumerRecord.class,
                Acknowledgment.class,
                Consumer.class);
        if (method == null) {
            throw new IllegalArgumentException("#payload is not available with this spring-kafka; use #record.value()");
        }
        ReflectionUtils.makeAccessible(method);
        return method;
    }

    /** Several settings can name the group, and only the consumer knows which of them won. */
    void learnGroup(@Nullable Consumer<?, ?> consumer) {
        if (group == null && consumer != null) {
            group = consumer.groupMetadata().groupId();
        }
    }

    @Override
    public @Nullable String key(ConsumerRecord<Object, Object> record) throws Exception {
        Object message = convert == null ? null : ReflectionUtils.invokeMethod(convert, adapter, record, null, null);
        Object payload = message instanceof Message<?> converted ? converted.getPayload() : null;
        Map<String, byte[]> headers = new HashMap<>();
        record.headers().forEach(header -> headers.put(header.key(), header.value()));
        return key.of(
                payload instanceof KafkaNull ? null : payload,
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
