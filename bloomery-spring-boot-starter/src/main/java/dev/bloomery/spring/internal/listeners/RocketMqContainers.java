package dev.bloomery.spring.internal.listeners;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.rocketmq.RocketDedup;
import dev.bloomery.spring.Deduplicate;
import dev.bloomery.spring.internal.Catalog;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.MessageListener;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.spring.support.DefaultRocketMQListenerContainer;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;

/**
 * Wraps a container's listener after its consumer is made and before it starts. Advice on {@code onMessage} would not
 * do: it sees neither the message nor the consumer, and could hand a busy copy back only by using up a retry.
 */
final class RocketMqContainers implements BeanPostProcessor {
    private final ConfigurableListableBeanFactory beans;
    private final ListenerSettings settings;

    RocketMqContainers(ConfigurableListableBeanFactory beans, ListenerSettings settings) {
        this.beans = beans;
        this.settings = settings;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DefaultRocketMQListenerContainer container) {
            Class<?> type = AopProxyUtils.ultimateTargetClass(
                    Objects.requireNonNullElse(container.getRocketMQListener(), container.getRocketMQReplyListener()));
            Deduplicate annotation = AnnotatedElementUtils.findMergedAnnotation(type, Deduplicate.class);
            if (annotation != null) {
                try {
                    requireFit(container, type);
                    wrap(container, annotation);
                } catch (IllegalArgumentException | IllegalStateException e) {
                    throw new IllegalStateException("@Deduplicate on " + type.getName() + ": " + e.getMessage(), e);
                }
            }
        }
        return bean;
    }

    private static void requireFit(DefaultRocketMQListenerContainer container, Class<?> type) {
        if (container.getRocketMQListener() == null) {
            throw new IllegalArgumentException("a RocketMQReplyListener would leave a duplicate without its reply");
        }
        if (AnnotatedElementUtils.hasAnnotation(type, Async.class)
                || Stream.of(type.getMethods())
                        .anyMatch(method -> method.getName().equals("onMessage")
                                && AnnotatedElementUtils.hasAnnotation(method, Async.class))) {
            throw new IllegalArgumentException("with @Async, a message would count as done before its work is");
        }
    }

    private void wrap(DefaultRocketMQListenerContainer container, Deduplicate annotation) {
        DefaultMQPushConsumer consumer = container.getConsumer();
        Deduplicator dedup =
                settings.deduplicator(annotation, List.of(container.getConsumerGroup() + "/" + container.getTopic()));
        RocketDedup.Builder builder = RocketDedup.builder(consumer, dedup, new RocketMqKey(annotation.key(), container))
                .whenNoKey(annotation.whenNoKey())
                .busyWait(settings.busyWait(annotation));
        if (!annotation.instance().isEmpty()) {
            builder.instance(settings.resolve(annotation.instance()));
        }
        RocketDedup rocket = builder.build();
        MessageListener own = consumer.getMessageListener();
        if (own instanceof MessageListenerOrderly orderly) {
            consumer.registerMessageListener(rocket.wrap(orderly));
        } else {
            consumer.registerMessageListener(rocket.wrap((MessageListenerConcurrently) own));
        }

        String group = Catalog.LISTENERS + container.getConsumerGroup();
        String name = group;
        for (int number = 2; beans.containsBean(name); number++) {
            name = group + "#" + number;
        }
        beans.registerSingleton(name, rocket);
    }
}
