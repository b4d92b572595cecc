package dev.bloomery.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.dedup.Deduplicator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** What a real broker cannot be made to do at an exact moment, or in one exact poll. */
class PollTest {
    private static final TopicPartition FIRST = new TopicPartition("topic", 0);
    private static final TopicPartition SECOND = new TopicPartition("topic", 1);

    private final MockConsumer<String, String> consumer = new MockConsumer<>("earliest");
    private final KafkaDedup<String, String> kafka = KafkaDedup.of(
            consumer,
            Deduplicator.builder()
                    .window(Duration.ofHours(1))
                    .expectedKeys(100_000)
                    .filterOnly(1e-9)
                    .build(),
            RecordKey.recordKey());

    PollTest() {
        consumer.assign(Set.of(FIRST, SECOND));
        consumer.updateBeginningOffsets(Map.of(FIRST, 0L, SECOND, 0L));
    }

    private void add(TopicPartition partition, String... keys) {
        for (int offset = 0; offset < keys.length; offset++) {
            consumer.addRecord(new ConsumerRecord<>("topic", partition.partition(), offset, keys[offset], ""));
        }
    }

    @Test
    void aPartitionThatIsTakenAwayDuringTheWorkDoesNotKeepTheOthersFromBeingRewound() {
        add(FIRST, "a");
        add(SECOND, "b");
        int settled = kafka.poll(Duration.ZERO, record -> {
            consumer.assign(Set.of(SECOND));
            throw new IllegalStateException("a planned failure");
        });
        assertThat(settled).isZero();
        assertThat(consumer.position(SECOND)).isZero();
    }

    @Test
    void aBatchIsOnePartitionsRecordsWithoutTheDuplicates() {
        add(FIRST, "a", "b", "a", "c");
        add(SECOND, "d", "e");
        List<List<String>> calls = new ArrayList<>();
        int settled = kafka.pollBatches(
                Duration.ZERO,
                records -> calls.add(records.stream().map(ConsumerRecord::key).toList()));
        assertThat(settled).isEqualTo(6);
        assertThat(calls).containsExactlyInAnyOrder(List.of("a", "b", "c"), List.of("d", "e"));
    }

    @Test
    void aPollMayBeLargerThanTheLargestBatch() {
        add(
                FIRST,
                IntStream.rangeClosed(0, Deduplicator.MAX_BATCH)
                        .mapToObj(i -> "k" + i)
                        .toArray(String[]::new));
        List<Integer> sizes = new ArrayList<>();
        kafka.pollBatches(Duration.ZERO, records -> sizes.add(records.size()));
        assertThat(sizes).startsWith(Deduplicator.MAX_BATCH);
    }
}
