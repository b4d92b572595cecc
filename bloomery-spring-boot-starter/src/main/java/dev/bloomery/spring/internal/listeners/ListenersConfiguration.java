package dev.bloomery.spring.internal.listeners;

import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.kafka.config.KafkaListenerConfigUtils;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;

@Configuration(proxyBeanMethods = false)
public final class ListenersConfiguration {
    @Bean
    ListenerCheck bloomeryListenerCheck(ConfigurableListableBeanFactory beans) {
        return new ListenerCheck(beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ListenerSettings bloomeryListenerSettings(ConfigurableListableBeanFactory beans, Environment environment) {
        return new ListenerSettings(beans, environment);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = ListenerCheck.ROCKETMQ)
    static class RocketMq {
        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static RocketMqContainers bloomeryListenerContainers(
                ConfigurableListableBeanFactory beans, ListenerSettings settings) {
            return new RocketMqContainers(beans, settings);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = ListenerCheck.KAFKA)
    static class Kafka {
        /** The registry is the one place that sees each container together with its method, whatever its factory. */
        @Bean
        static BeanFactoryPostProcessor bloomeryKafkaRegistry() {
            return beans -> {
                String name = KafkaListenerConfigUtils.KAFKA_LISTENER_ENDPOINT_REGISTRY_BEAN_NAME;
                if (beans.containsBeanDefinition(name)
                        && beans.getBeanDefinition(name) instanceof RootBeanDefinition registry
                        && KafkaListenerEndpointRegistry.class.getName().equals(registry.getBeanClassName())) {
                    registry.setBeanClass(KafkaContainers.class);
                    registry.setAutowireMode(RootBeanDefinition.AUTOWIRE_CONSTRUCTOR);
                }
            };
        }
    }
}
