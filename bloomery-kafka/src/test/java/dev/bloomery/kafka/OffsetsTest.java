package dev.bloomery.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.contract.Await;
import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Partition 0 has the records a, c and e, and partition 1 has b, d and f. The consumer also commits by itself. */
@ParameterizedClass
@ValueSource(strings = {"classic", "consumer"})
class OffsetsTest implements ConsumerRebalanceListener {
    private static final Duration POLL = Duration.ofMillis(50);

    private final PollLoop topic = new PollLoop(2, 0);
    private final Deduplicator dedup = Deduplicator.builder()
            .window(Duration.ofHours(1))
            .expectedKeys(1000)
            .filterOnly(1e-9)
            .build();
    private final List<String> handled = new ArrayList<>();
    private final Handler<String, String> handler = record -> handled.add(record.value());
    private KafkaConsumer<String, String> consumer;
    private int revocations;

    @Parameter
    String protocol;

    OffsetsTest() throws Exception {}

    @BeforeEach
    void start() throws Exception {
        for (String key : List.of("a", "b", "c", "d", "e", "f")) {
            topic.send(key, key);
        }
        topic.settings.putAll(Map.of(
                "group.protocol",
                protocol,
                "enable.auto.commit",
                true,
                "auto.commit.interval.ms",
                10,
                "max.poll.interval.ms",
                5000));
        consumer = new KafkaConsumer<>(topic.settings);
        consumer.subscribe(Set.of(topic.topic), this);
    }

    @AfterEach
    void stop() {
        consumer.close();
        topic.close();
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        revocations++;
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}

    private KafkaDedup.Builder<String, String> builder() {
        return KafkaDedup.builder(consumer, dedup, RecordKey.header("eventId"));
    }

    private static void pollUntil(
            KafkaDedup<String, String> kafka, Handler<String, String> handler, Callable<Boolean> condition)
            throws Exception {
        Await.until(() -> {
            kafka.poll(POLL, handler);
            return condition.call();
        });
    }

    private long committed() throws Exception {
        return topic.server.committed(topic.group);
    }

    @Test
    void aRecordThatIsBusyForLongerThanThePollIntervalHoldsUpOnlyItsPartition() throws Exception {
        KafkaDedup<String, String> kafka = builder().build();
        Claims owner = dedup.claim(List.of(DedupKey.of(topic.scope(), "c")));
        // Its pauses add up to more than five seconds.
        pollUntil(kafka, handler, () -> kafka.stats().postponed() >= 9);
        assertThat(handled).containsExactlyInAnyOrder("a", "b", "d", "f");
        assertThat(committed()).isEqualTo(4);
        owner.close();
        pollUntil(kafka, handler, topic::isDrained);
        assertThat(handled).hasSize(6).endsWith("c", "e");
        assertThat(revocations).isZero();
    }

    @Test
    void aFailingRecordIsNeverPassedAndMovesWithItsPartition() throws Exception {
        KafkaDedup<String, String> kafka = builder()
                .deadLetterAfter(1, (record, failure) -> {
                    throw new IOException("the dead letters are down too");
                })
                .build();
        Handler<String, String> failing = record -> {
            if (record.offset() == 1) {
                throw new IllegalStateException("a planned failure");
            }
        };
        pollUntil(kafka, failing, () -> dedup.stats().failures() >= 6);
        assertThat(committed()).isEqualTo(2);

        topic.consume(dedup, false, body -> {});
        pollUntil(kafka, failing, () -> committed() == 4);
        assertThat(consumer.assignment()).hasSize(1);
        consumer.close();
        Await.until(topic::isDrained);
        assertThat(dedup.stats().processed()).isEqualTo(6);
    }

    @Test
    void anInterruptCommitsNoUnfinishedRecord() throws Exception {
        KafkaDedup<String, String> kafka =
                builder().deadLetterAfter(0, (record, failure) -> {}).build();
        Handler<String, String> interrupted = record -> {
            if (record.offset() == 1) {
                throw new InterruptedException();
            }
        };
        assertThatThrownBy(() -> pollUntil(kafka, interrupted, () -> false))
                .isInstanceOfAny(InterruptException.class, InterruptedException.class);
        Thread.interrupted();
        consumer.close();
        assertThat(committed()).isOne();
    }
}
