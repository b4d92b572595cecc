package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.contract.Await;
import dev.bloomery.contract.KafkaTopic;
import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.kafka.KafkaDedup;
import dev.bloomery.kafka.RecordKey;
import dev.bloomery.rocketmq.NoKey;
import dev.bloomery.testkit.KafkaServer;
import dev.bloomery.testkit.TestDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.annotation.KafkaHandler;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.RetryableTopic;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.kafka.listener.ConsumerAwareRebalanceListener;
import org.springframework.kafka.listener.ContainerProperties.AckMode;
import org.springframework.kafka.listener.KafkaListenerErrorHandler;
import org.springframework.kafka.listener.ListenerExecutionFailedException;
import org.springframework.kafka.listener.adapter.DefaultBatchToRecordAdapter;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.converter.BatchMessagingMessageConverter;
import org.springframework.kafka.support.converter.ConversionException;
import org.springframework.kafka.support.converter.MessagingMessageConverter;
import org.springframework.kafka.transaction.KafkaTransactionManager;
import org.springframework.messaging.Message;
import org.springframework.messaging.handler.annotation.SendTo;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.transaction.annotation.Transactional;

/** With a real broker, and a ledger in PostgreSQL. */
class KafkaListenerTest {
    private final KafkaTopic topic = new KafkaTopic(1) {
        @Override
        public Supplier<DeliveryStats> consume(Deduplicator dedup, boolean requireKey, Handler handler) {
            throw new UnsupportedOperationException("the application has the consumers");
        }
    };
    private final TestDatabase database = Contexts.postgres("CREATE TABLE effect (number serial, what text)");

    KafkaListenerTest() throws Exception {}

    private ApplicationContextRunner runner(
            Class<?> listener, Consumer<ConcurrentKafkaListenerContainerFactory<String, String>> settings) {
        return KafkaApplication.on(Contexts.on(database), topic, settings)
                .withUserConfiguration(listener)
                .withBean(SimpleMeterRegistry.class)
                .withPropertyValues(
                        "bloomery.single-process=true",
                        "bloomery.deduplicators.events.mode=ledger",
                        "bloomery.deduplicators.events.window=1h",
                        "bloomery.deduplicators.events.expected-keys=1000");
    }

    private void send(String... keys) throws Exception {
        for (String key : keys) {
            topic.send(key, key);
        }
    }

    private String effects() throws Exception {
        return database.text("SELECT string_agg(what, ' ' ORDER BY number) FROM effect");
    }

    private long committed() throws Exception {
        return topic.server.committed(topic.group);
    }

    abstract static class Base {
        static final String TOPIC = "${test.topic}";

        final List<Object> calls = new CopyOnWriteArrayList<>();

        @Autowired
        JdbcTemplate jdbc;

        void effect(String what) {
            jdbc.update("INSERT INTO effect (what) VALUES (?)", what);
        }

        List<Object> calls() {
            return calls;
        }
    }

    static class Batches extends Base {
        private final AtomicInteger failures = new AtomicInteger();

        @KafkaListener(topics = TOPIC, batch = "true")
        @Deduplicate(deduplicator = "events", key = "#payload")
        @Transactional
        public void on(List<String> bodies) {
            calls.add(bodies);
            bodies.forEach(this::effect);
            if (bodies.contains("bad") && failures.incrementAndGet() <= 2) {
                throw new BatchListenerFailedException("after its inserts", bodies.indexOf("bad"));
            }
        }
    }

    @Test
    void aBatchComesWithoutItsDuplicatesAndOneThatRollsBackLosesNoRecord() throws Exception {
        send("a", "b", "a", "bad", "c");
        runner(Batches.class, factory -> {}).run(context -> {
            Await.until(topic::isDrained);
            assertThat(effects()).isEqualTo("a b bad c");
            assertThat(context.getBean(Batches.class).calls())
                    .containsExactly(
                            List.of("a", "b", "bad", "c"),
                            List.of("a"),
                            List.of("b"),
                            List.of("bad"),
                            List.of("bad"),
                            List.of("c"));
        });
    }

    record Event(String id) {}

    static class Events extends Base {
        @KafkaListener(topics = TOPIC, batch = "true")
        @Deduplicate(deduplicator = "events", key = "#payload.id", whenNoKey = NoKey.FAIL)
        void on(List<Event> events) {
            events.forEach(event -> effect(event.id()));
        }
    }

    @Test
    void theKeyOfABatchListenerSeesEachConvertedPayload() throws Exception {
        MessagingMessageConverter byType = new MessagingMessageConverter() {
            @Override
            protected Object extractAndConvertValue(ConsumerRecord<?, ?> record, Type type) {
                return type == Event.class ? new Event("event-" + record.value()) : record.value();
            }
        };
        send("a", "b", "a");
        runner(Events.class, factory -> factory.setBatchMessageConverter(new BatchMessagingMessageConverter(byType)))
                .run(context -> {
                    assertThat(context).hasNotFailed();
                    Await.until(topic::isDrained);
                    assertThat(effects()).isEqualTo("event-a event-b");
                });
    }

    static class WholePolls extends Base {
        @KafkaListener(topics = TOPIC, batch = "true")
        @Deduplicate(deduplicator = "events", key = "{#record.value(), #position}")
        void on(ConsumerRecords<String, String> records) {
            records.forEach(record -> effect(record.value()));
        }
    }

    @Test
    void aListenerMayTakeWholePollsAndGoByPositions() throws Exception {
        send("a", "a");
        runner(WholePolls.class, factory -> {}).run(context -> {
            Await.until(topic::isDrained);
            assertThat(effects()).isEqualTo("a a");
            assertThat(database.text("SELECT max(scope || ' ' || dedup_key) FROM bloomery_ledger"))
                    .startsWith(topic.scope() + " a||0-1-");
        });
    }

    @KafkaListener(topics = Base.TOPIC, properties = "max.poll.interval.ms=4000")
    @Deduplicate(deduplicator = "events", key = "#headers['eventId']")
    static class Handlers extends Base {
        @KafkaHandler
        void on(String body) {
            calls.add(body);
            effect(body);
            if (calls.size() == 2) {
                throw new ConversionException("which Spring by itself never retries", null);
            }
        }
    }

    @Test
    void neitherAFailureNorALongWaitPassesARecordOrEndsTheMembership() throws Exception {
        AtomicInteger assignments = new AtomicInteger();
        runner(
                        Handlers.class,
                        factory -> factory.getContainerProperties()
                                .setConsumerRebalanceListener(new ConsumerAwareRebalanceListener() {
                                    @Override
                                    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                                        assignments.incrementAndGet();
                                    }
                                }))
                .run(context -> {
                    Claims owner =
                            context.getBean(Deduplicator.class).claim(List.of(DedupKey.of(topic.scope(), "busy")));
                    send("a", "fails", "busy", "b");
                    Await.until(() -> count(context, "postponed") >= 10);
                    assertThat(committed()).isEqualTo(2);
                    owner.close();
                    Await.until(topic::isDrained);
                    assertThat(effects()).isEqualTo("a fails busy b");
                    assertThat(assignments).hasValue(1);
                });
    }

    private double count(ApplicationContext context, String meter) {
        return context.getBean(MeterRegistry.class)
                .get("bloomery.listener." + meter)
                .tag("listener", topic.group)
                .functionCounter()
                .count();
    }

    static class ByHand extends Base {
        @KafkaListener(topics = TOPIC)
        @Deduplicate(deduplicator = "events", key = "#payload")
        void on(String body, Acknowledgment acknowledgment) {
            calls.add(body);
            effect(body);
            if (calls.size() == 1) {
                acknowledgment.acknowledge();
                throw new IllegalStateException("after its acknowledgement");
            } else if (calls.size() == 2) {
                acknowledgment.nack(Duration.ZERO);
            } else if (calls.size() > 3) {
                acknowledgment.acknowledge();
            }
        }
    }

    @Test
    void aListenerThatAcknowledgesByHandIsDoneOnlyWhenItDoesSoAndReturns() throws Exception {
        send("a", "a");
        runner(ByHand.class, factory -> {
                    factory.getContainerProperties().setAckMode(AckMode.MANUAL_IMMEDIATE);
                    factory.setRecordFilterStrategy(record -> false);
                })
                .run(context -> {
                    Await.until(topic::isDrained);
                    assertThat(context.getBean(ByHand.class).calls()).hasSize(4);
                    assertThat(effects()).isEqualTo("a");
                });
    }

    static class Filtered extends Base {
        @KafkaListener(topics = TOPIC, groupId = "one-${test.topic}")
        @Deduplicate(deduplicator = "events", key = "#headers['eventId']", whenNoKey = NoKey.FAIL)
        void one(String body) {
            effect(body);
        }

        @KafkaListener(topics = TOPIC, batch = "true")
        @Deduplicate(deduplicator = "events", key = "#headers['eventId']", whenNoKey = NoKey.FAIL)
        void many(List<String> bodies) {
            bodies.forEach(this::effect);
        }
    }

    @Test
    void aRecordThatTheFilterDiscardsNeedsNoKeyAndHidesNoOther() throws Exception {
        topic.send("42", "created");
        topic.send(null, "foreign");
        topic.send("42", "paid");
        topic.send("42", "paid");
        topic.send("43", "created");
        runner(
                        Filtered.class,
                        factory -> factory.setRecordFilterStrategy(
                                record -> !record.value().equals("paid")))
                .run(context -> {
                    assertThat(context).hasNotFailed();
                    Await.until(() -> topic.isDrained() && topic.server.committed("one-" + topic.topic) == 5);
                    assertThat(effects()).isEqualTo("paid paid");
                });
    }

    /** Each version of Boot brings another version of Kafka's client. */
    @Test
    void aPlainLoopWorksWithThisClient() throws Exception {
        send("a", "a", "fails");
        AtomicInteger calls = new AtomicInteger();
        try (Deduplicator dedup = Deduplicator.builder()
                        .window(Duration.ofHours(1))
                        .expectedKeys(10)
                        .filterOnly(1e-9)
                        .build();
                KafkaConsumer<String, String> consumer =
                        new KafkaConsumer<>(KafkaServer.consumerSettings(topic.server.address(), topic.group))) {
            consumer.subscribe(Set.of(topic.topic));
            KafkaDedup<String, String> kafka = KafkaDedup.of(consumer, dedup, RecordKey.header("eventId"));
            Await.until(() -> {
                kafka.poll(
                        Duration.ofMillis(50),
                        record -> assertThat(calls.incrementAndGet()).isNotEqualTo(2));
                return topic.isDrained();
            });
        }
        assertThat(calls).hasValue(3);
    }

    static class NoListener {
        @Deduplicate(deduplicator = "events", key = "#payload")
        void on(String body) {}
    }

    static class Later {
        @KafkaListener(topics = Base.TOPIC)
        @Deduplicate(deduplicator = "events", key = "#payload")
        @Async
        void on(String body) {}
    }

    static class Future {
        @KafkaListener(topics = Base.TOPIC)
        @Deduplicate(deduplicator = "events", key = "#payload")
        CompletableFuture<Void> on(String body) {
            return new CompletableFuture<>();
        }
    }

    static class Replying {
        @KafkaListener(topics = Base.TOPIC)
        @Deduplicate(deduplicator = "events", key = "#payload")
        @SendTo("replies")
        String on(String body) {
            return body;
        }
    }

    static class Swallowing implements KafkaListenerErrorHandler {
        @KafkaListener(topics = Base.TOPIC, errorHandler = "#{__listener}")
        @Deduplicate(deduplicator = "events", key = "#payload")
        void on(String body) {}

        @Override
        public Object handleError(Message<?> message, ListenerExecutionFailedException failure) {
            return null;
        }
    }

    static class RocketMqKey {
        @KafkaListener(topics = Base.TOPIC)
        @Deduplicate(deduplicator = "events", key = "#message.keys")
        void on(String body) {}
    }

    static class Retrying {
        @RetryableTopic(kafkaTemplate = "template", autoCreateTopics = "false")
        @KafkaListener(topics = Base.TOPIC)
        @Deduplicate(deduplicator = "events", key = "#payload")
        void on(String body) {}
    }

    private void assertRefused(
            Class<?> listener,
            String reason,
            Consumer<ConcurrentKafkaListenerContainerFactory<String, String>> settings) {
        runner(listener, settings)
                .withBean("template", KafkaTemplate.class, () -> new KafkaTemplate<>(producers()))
                .withBean(ThreadPoolTaskScheduler.class)
                .run(context ->
                        assertThat(Contexts.story(context.getStartupFailure())).contains("@Deduplicate on", reason));
    }

    private DefaultKafkaProducerFactory<String, String> producers() {
        return new DefaultKafkaProducerFactory<>(
                Map.of("bootstrap.servers", topic.server.address(), "transactional.id", "unused"));
    }

    @Test
    void aSetUpThatCouldLoseOrRepeatWorkStopsTheStartUp() {
        assertRefused(NoListener.class, "its method on needs @", factory -> {});
        assertRefused(Later.class, "@Async", factory -> {});
        assertRefused(Future.class, "asynchronous result", factory -> {});
        assertRefused(Replying.class, "@SendTo", factory -> factory.setReplyTemplate(new KafkaTemplate<>(producers())));
        assertRefused(Swallowing.class, "hide a failure", factory -> {});
        assertRefused(
                Batches.class,
                "hide a failure",
                factory -> factory.setBatchToRecordAdapter(new DefaultBatchToRecordAdapter<>()));
        assertRefused(RocketMqKey.class, "uses #message", factory -> {});
        assertRefused(Retrying.class, "@RetryableTopic", factory -> {});
        assertRefused(
                Batches.class,
                "transaction manager",
                factory -> factory.getContainerProperties()
                        .setKafkaAwareTransactionManager(new KafkaTransactionManager<>(producers())));
    }
}
