package dev.bloomery.spring;

import dev.bloomery.contract.KafkaTopic;
import dev.bloomery.contract.ListenerContract;
import dev.bloomery.contract.Subscription;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.rocketmq.NoKey;
import dev.bloomery.spring.internal.listeners.ListenerObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.util.backoff.FixedBackOff;

/** The contract of all brokers, for {@code @KafkaListener} by record. */
class KafkaContractTest extends ListenerContract {
    boolean batch;

    record Lenient(Subscription.Handler handler) {
        @KafkaListener(topics = "${test.topic}", batch = "false", autoStartup = "#{!${test.batch}}")
        @Deduplicate(deduplicator = "contract", key = "#headers['eventId']", busyWait = "20ms")
        void one(String body) throws Exception {
            handler.handle(body);
        }

        @KafkaListener(topics = "${test.topic}", batch = "true", autoStartup = "${test.batch}")
        @Deduplicate(deduplicator = "contract", key = "#headers['eventId']", busyWait = "20ms")
        void many(List<String> bodies) throws Exception {
            for (String body : bodies) {
                handler.handle(body);
            }
        }
    }

    @Deduplicate(deduplicator = "contract", key = "#headers['eventId']", whenNoKey = NoKey.FAIL)
    record Strict(Lenient work) {
        @KafkaListener(topics = "${test.topic}", batch = "false", autoStartup = "#{!${test.batch}}")
        void one(String body) throws Exception {
            work.one(body);
        }

        @KafkaListener(topics = "${test.topic}", batch = "true", autoStartup = "${test.batch}")
        void many(List<String> bodies) throws Exception {
            work.many(bodies);
        }
    }

    @Override
    protected Subscription subscribe(int retries) throws Exception {
        return new KafkaTopic(1) {
            @Override
            public Supplier<DeliveryStats> consume(Deduplicator dedup, boolean requireKey, Handler handler) {
                var factory = KafkaApplication.factory(this);
                factory.setCommonErrorHandler(new DefaultErrorHandler(
                        (record, failure) -> deadLetters.incrementAndGet(), new FixedBackOff(10, retries)));
                List<Supplier<DeliveryStats>> stats = new ArrayList<>();
                AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
                TestPropertyValues.of("test.topic=" + topic, "test.batch=" + batch)
                        .applyTo(context);
                context.registerBean(
                        "kafkaListenerContainerFactory", ConcurrentKafkaListenerContainerFactory.class, () -> factory);
                context.registerBean(Deduplicator.class, () -> dedup);
                context.registerBean(ListenerObserver.class, () -> (name, listener) -> stats.add(listener::stats));
                if (requireKey) {
                    context.registerBean(Strict.class, () -> new Strict(new Lenient(handler)));
                } else {
                    context.registerBean(Lenient.class, () -> new Lenient(handler));
                }
                context.register(KafkaApplication.class, BloomeryAutoConfiguration.class);
                context.refresh();
                closers.push(context::close);
                // Only one of the two listeners runs.
                return () -> stats.get(0).get().equals(new DeliveryStats(0, 0, 0))
                        ? stats.get(1).get()
                        : stats.get(0).get();
            }
        };
    }

    @Override
    protected boolean keepsOrder() {
        return true;
    }

    @Override
    protected boolean repeatsFailedBatches() {
        return batch;
    }
}
