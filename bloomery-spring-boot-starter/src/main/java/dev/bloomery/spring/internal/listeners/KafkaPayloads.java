package dev.bloomery.spring.internal.listeners;

import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.adapter.BatchMessagingMessageListenerAdapter;
import org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter;
import org.springframework.kafka.support.KafkaNull;
import org.springframework.messaging.Message;
import org.springframework.util.ReflectionUtils;

/** Converts a record by its listener adapter's own, protected, methods: no other is certain to give what the listener gets. */
final class KafkaPayloads {
    private final Object adapter;
    private final boolean inLists;
    private final Method convert;

    KafkaPayloads(MessagingMessageListenerAdapter<?, ?> adapter) {
        this.adapter = adapter;
        // The converter of single records would take a listener's List<Event> for the type of each.
        this.inLists = adapter instanceof BatchMessagingMessageListenerAdapter
                && ReflectionUtils.invokeMethod(method(MessagingMessageListenerAdapter.class, "getType"), adapter)
                        instanceof ParameterizedType type
                && type.getRawType() == List.class;
        this.convert = method(
                inLists ? BatchMessagingMessageListenerAdapter.class : MessagingMessageListenerAdapter.class,
                "toMessagingMessage");
    }

    /** It goes by the name alone, because the parameters' types differ between spring-kafka 3 and 4. */
    private static Method method(Class<?> owner, String name) {
        Method method = Stream.of(owner.getDeclaredMethods())
                .filter(declared -> declared.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "#payload is not available with this spring-kafka; use #record.value()"));
        ReflectionUtils.makeAccessible(method);
        return method;
    }

    @Nullable
    Object of(ConsumerRecord<Object, Object> record) {
        Object message = ReflectionUtils.invokeMethod(convert, adapter, inLists ? List.of(record) : record, null, null);
        Object payload = message instanceof Message<?> converted ? converted.getPayload() : null;
        if (inLists && payload instanceof List<?> one) {
            payload = one.get(0);
        }
        return payload instanceof KafkaNull ? null : payload;
    }
}
