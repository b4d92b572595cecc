package dev.bloomery.spring;

import dev.bloomery.contract.KafkaTopic;
import dev.bloomery.testkit.KafkaServer;
import java.util.function.Consumer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;

/** Kafka listeners on the test broker. They find their topic in {@code test.topic}. */
@Configuration(proxyBeanMethods = false)
@EnableKafka
class KafkaApplication {
    static ConcurrentKafkaListenerContainerFactory<String, String> factory(KafkaTopic topic) {
        var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
        factory.setConsumerFactory(
                new DefaultKafkaConsumerFactory<>(KafkaServer.consumerSettings(topic.server.address(), topic.group)));
        return factory;
    }

    static ApplicationContextRunner on(
            ApplicationContextRunner runner,
            KafkaTopic topic,
            Consumer<ConcurrentKafkaListenerContainerFactory<String, String>> settings) {
        var factory = factory(topic);
        settings.accept(factory);
        return runner.withUserConfiguration(KafkaApplication.class)
                .withBean("kafkaListenerContainerFactory", ConcurrentKafkaListenerContainerFactory.class, () -> factory)
                .withPropertyValues("test.topic=" + topic.topic);
    }
}
