package dev.bloomery.spring.internal.listeners;

import dev.bloomery.rocketmq.MessageKey;
import java.lang.reflect.Method;
import java.util.List;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.spring.support.DefaultRocketMQListenerContainer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** The key of a RocketMQ message, by SpEL. */
final class RocketMqKey implements MessageKey {
    private final DefaultRocketMQListenerContainer container;
    private final SpelKey key;

    /** The container's own, private, conversion: no other is certain to give what the listener gets. */
    private final @Nullable Method convert;

    RocketMqKey(String text, DefaultRocketMQListenerContainer container) {
        this.container = container;
        this.key = new SpelKey(text, List.of("payload", "message"), "{#message.tags, #message.keys}");
        this.convert = key.uses("payload") ? conversion() : null;
    }

    private static Method conversion() {
        Method method = ReflectionUtils.findMethod(
                DefaultRocketMQListenerContainer.class, "doConvertMessage", MessageExt.class);
        if (method == null) {
            throw new IllegalArgumentException("#payload is not available with this rocketmq-spring; use #message");
        }
        ReflectionUtils.makeAccessible(method);
        return method;
    }

    @Override
    public @Nullable String of(MessageExt message) {
        Object payload = convert == null ? null : ReflectionUtils.invokeMethod(convert, container, message);
        return key.of(payload, message);
    }
}
