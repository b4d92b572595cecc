package dev.bloomery.spring.internal.listeners;

import dev.bloomery.spring.Deduplicate;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Set;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Refuses {@link Deduplicate} anywhere but on a listener, because it would promise what nothing does. */
record ListenerCheck(ConfigurableListableBeanFactory beans) implements SmartInitializingSingleton {
    static final String ROCKETMQ = "org.apache.rocketmq.spring.annotation.RocketMQMessageListener";
    static final String KAFKA = "org.springframework.kafka.annotation.KafkaListener";
    static final String KAFKA_HANDLER = "org.springframework.kafka.annotation.KafkaHandler";
    private static final String KAFKA_REGISTRY = "org.springframework.kafka.config.KafkaListenerEndpointRegistry";
    private static final String DEDUPLICATE = Deduplicate.class.getName();

    @Override
    public void afterSingletonsInstantiated() {
        for (String name : beans.getBeanDefinitionNames()) {
            // Only the beans that exist, or are annotated, are looked at. Others may name classes that are absent.
            Class<?> type =
                    beans.containsSingleton(name) || beans.findAnnotationOnBean(name, Deduplicate.class, false) != null
                            ? AutoProxyUtils.determineTargetClass(beans, name)
                            : null;
            if (type == null || type.getName().matches("(java|org\\.springframework)\\..*")) {
                continue;
            }
            for (Method method : methodsWith(type, DEDUPLICATE)) {
                require(has(method, KAFKA), name, "its method " + method.getName() + " needs @" + KAFKA);
                requireOwnRegistry(name);
            }
            if (has(type, DEDUPLICATE) && !has(type, ROCKETMQ)) {
                require(
                        has(type, KAFKA) || !methodsWith(type, KAFKA).isEmpty(),
                        name,
                        "it needs @" + ROCKETMQ + " or @" + KAFKA);
                requireOwnRegistry(name);
            }
        }
    }

    private void requireOwnRegistry(String bean) {
        Class<?> registry = ClassUtils.resolveClassName(KAFKA_REGISTRY, beans.getBeanClassLoader());
        require(
                beans.getBeansOfType(registry).values().stream().allMatch(KafkaContainers.class::isInstance),
                bean,
                "it does not work beside a KafkaListenerEndpointRegistry of the application's own");
    }

    static Set<Method> methodsWith(Class<?> type, String annotation) {
        try {
            return MethodIntrospector.selectMethods(
                    type, (ReflectionUtils.MethodFilter) method -> has(method, annotation));
        } catch (IllegalStateException absentClass) {
            return Set.of();
        }
    }

    private static boolean has(AnnotatedElement element, String annotation) {
        return MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY).isPresent(annotation);
    }

    private static void require(boolean holds, String bean, String otherwise) {
        if (!holds) {
            throw new IllegalStateException("@Deduplicate on the bean \"" + bean + "\": " + otherwise
                    + ". For other work, inject the Deduplicator and call run.");
        }
    }
}
