package dev.bloomery.spring.internal.listeners;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.dedup.internal.delivery.Job;
import dev.bloomery.rocketmq.NoKey;
import dev.bloomery.spring.Deduplicate;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.kafka.config.KafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaListenerEndpoint;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.config.MethodKafkaListenerEndpoint;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.ContainerProperties.AckMode;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.DelegatingMessageListener;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.listener.adapter.AbstractFilteringMessageListener;
import org.springframework.kafka.listener.adapter.KafkaBackoffAwareMessageListenerAdapter;
import org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter;
import org.springframework.kafka.listener.adapter.RecordFilterStrategy;
import org.springframework.messaging.handler.annotation.SendTo;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.backoff.FixedBackOff;

/**
 * Takes the place of spring-kafka's registry, to wrap the listener of each new container that has {@link Deduplicate}.
 * Such a container gets a manual ack mode, because only a nack brings a busy record back without using up a retry.
 */
final class KafkaContainers extends KafkaListenerEndpointRegistry {
    private static final System.Logger LOG = System.getLogger("dev.bloomery.kafka");
    private static final long RETRY_MILLIS = 1000;

    private final ListenerSettings settings;
    private final ObjectProvider<ListenerObserver> observers;
    private final Set<String> names = ConcurrentHashMap.newKeySet();

    KafkaContainers(ListenerSettings settings, ObjectProvider<ListenerObserver> observers) {
        this.settings = settings;
        this.observers = observers;
    }

    @Override
    protected MessageListenerContainer createListenerContainer(
            KafkaListenerEndpoint endpoint, KafkaListenerContainerFactory<?> factory) {
        MessageListenerContainer container = super.createListenerContainer(endpoint, factory);
        if (endpoint instanceof MethodKafkaListenerEndpoint<?, ?> listener) {
            Class<?> type = AopProxyUtils.ultimateTargetClass(listener.getBean());
            List<AnnotatedElement> places = new ArrayList<>();
            // A class with @KafkaHandler methods has no single method.
            if (listener.getMethod() != null) {
                places.add(ClassUtils.getMostSpecificMethod(listener.getMethod(), type));
            }
            places.add(type);
            Deduplicate annotation = places.stream()
                    .map(place -> AnnotatedElementUtils.findMergedAnnotation(place, Deduplicate.class))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            try {
                if (annotation != null) {
                    if (listener.getMethod() == null) {
                        places.addAll(ListenerCheck.methodsWith(type, ListenerCheck.KAFKA_HANDLER));
                    }
                    refuseIf(
                            places.stream().anyMatch(place -> AnnotatedElementUtils.hasAnnotation(place, Async.class)),
                            "with @Async, a record would count as done before its work is");
                    refuseIf(
                            places.stream().anyMatch(place -> AnnotatedElementUtils.hasAnnotation(place, SendTo.class)),
                            "with @SendTo, a record would count as done before its result is sent. Send it in the listener, and wait for that.");
                    wrap((AbstractMessageListenerContainer<?, ?>) container, listener, annotation);
                }
            } catch (IllegalArgumentException | IllegalStateException e) {
                throw new IllegalStateException("@Deduplicate on " + places.get(0) + ": " + e.getMessage(), e);
            }
        }
        return container;
    }

    @SuppressWarnings("unchecked") // The wrappers never look at a record's key or value.
    private void wrap(
            AbstractMessageListenerContainer<?, ?> container, KafkaListenerEndpoint endpoint, Deduplicate annotation) {
        ContainerProperties properties = container.getContainerProperties();
        // The container puts its advice around whatever listener it is given.
        Object own = Objects.requireNonNullElse(
                AopProxyUtils.getSingletonTarget(properties.getMessageListener()), properties.getMessageListener());
        // The record filter must come first, or the key of a record that it discards would hide a later one that it
        // keeps.
        RecordFilterStrategy<Object, Object> filter = record -> false;
        if (own instanceof AbstractFilteringMessageListener<?, ?, ?> filtering) {
            filter = (RecordFilterStrategy<Object, Object>)
                    Objects.requireNonNull(field(filtering, "recordFilterStrategy"));
            own = filtering.getDelegate();
        }
        List<Object> chain = Stream.iterate(own, Objects::nonNull, KafkaContainers::delegateOf)
                .toList();
        if (!(chain.get(chain.size() - 1) instanceof MessagingMessageListenerAdapter<?, ?> adapter)) {
            throw new IllegalArgumentException("its container's listener was replaced by a "
                    + own.getClass().getName());
        }
        requireFit(properties, adapter, chain);
        refuseIf(
                field(endpoint, "errorHandler") != null
                        || (own instanceof BatchMessageListener && field(endpoint, "batchToRecordAdapter") != null),
                "its errorHandler or BatchToRecordAdapter would hide a failure, and the record would count as done. Give the container factory a CommonErrorHandler instead.");
        refuseIf(!annotation.instance().isEmpty(), "instance is for RocketMQ's broadcasts; leave it out");
        String group = Objects.requireNonNullElse(
                container.getGroupId(), properties.getKafkaConsumerProperties().getProperty("group.id", ""));
        refuseIf(group.isEmpty(), "the listener needs a consumer group");

        Deduplicator dedup = settings.deduplicator(
                annotation, topics(properties).map(topic -> group + "/" + topic).toList());
        Job.requirePlain(dedup);
        KafkaReader reader = new KafkaReader(annotation.key(), adapter);
        DeliveryPolicy<ConsumerRecord<Object, Object>> policy = new DeliveryPolicy<>(
                dedup, reader, annotation.whenNoKey() == NoKey.FAIL, settings.busyWait(annotation), LOG);
        AckMode mode = properties.getAckMode();
        boolean manual = mode == AckMode.MANUAL || mode == AckMode.MANUAL_IMMEDIATE;
        KafkaDeliveries deliveries = new KafkaDeliveries(dedup, policy, reader, manual);
        if (!manual) {
            properties.setAckMode(mode == AckMode.RECORD ? AckMode.MANUAL_IMMEDIATE : AckMode.MANUAL);
        }
        properties.setMessageListener(
                own instanceof BatchMessageListener<?, ?>
                        ? new KafkaBatchListener((BatchMessageListener<Object, Object>) own, filter, deliveries)
                        : new KafkaRecordListener((MessageListener<Object, Object>) own, filter, deliveries));
        if (container.getCommonErrorHandler() == null) {
            container.setCommonErrorHandler(retryForEver());
        }
        String name = group;
        for (int number = 2; !names.add(name); number++) {
            name = group + "#" + number;
        }
        for (ListenerObserver observer : observers) {
            observer.observe(name, policy);
        }
    }

    /** spring-kafka has no public getter for these. */
    private static @Nullable Object field(Object owner, String name) {
        return new DirectFieldAccessor(owner).getPropertyValue(name);
    }

    private static @Nullable Object delegateOf(Object listener) {
        return listener instanceof DelegatingMessageListener<?> delegating ? delegating.getDelegate() : null;
    }

    private static void requireFit(
            ContainerProperties properties, MessagingMessageListenerAdapter<?, ?> adapter, List<Object> chain) {
        refuseIf(
                adapter.isAsyncReplies() || properties.isAsyncAcks(),
                "with an asynchronous result or asyncAcks, a record would count as done before its work is");
        refuseIf(
                chain.stream().anyMatch(KafkaBackoffAwareMessageListenerAdapter.class::isInstance),
                "@RetryableTopic retries under another group and topic, where a key is not known as a copy. Use a DefaultErrorHandler with a DeadLetterPublishingRecoverer.");
        refuseIf(
                hasKafkaTransactions(properties),
                "its container has a transaction manager. If that transaction failed after the key was recorded, the retry would be skipped. Use a container factory without one.");
    }

    @SuppressWarnings("removal") // It still takes effect.
    private static boolean hasKafkaTransactions(ContainerProperties properties) {
        return properties.getKafkaAwareTransactionManager() != null || properties.getTransactionManager() != null;
    }

    /** A pattern stands for several. */
    private static Stream<String> topics(ContainerProperties properties) {
        if (properties.getTopicPattern() != null) {
            return Stream.of(properties.getTopicPattern().pattern(), "another topic of that pattern");
        }
        return properties.getTopics() != null
                ? Stream.of(properties.getTopics())
                : Stream.of(properties.getTopicPartitions()).map(partition -> partition.getTopic());
    }

    /** Spring's own default logs a record after ten attempts, or at once for some failures, and commits past it. */
    private static DefaultErrorHandler retryForEver() {
        DefaultErrorHandler handler =
                new DefaultErrorHandler(new FixedBackOff(RETRY_MILLIS, FixedBackOff.UNLIMITED_ATTEMPTS));
        handler.setClassifications(Map.of(), true);
        return handler;
    }

    private static void refuseIf(boolean wrong, String why) {
        if (wrong) {
            throw new IllegalArgumentException(why);
        }
    }
}
