package dev.bloomery.kafka;

import dev.bloomery.contract.KafkaTopic;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.testkit.KafkaServer;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.WakeupException;

/** A topic whose consumers each poll on a thread of their own. */
final class PollLoop extends KafkaTopic {
    final Map<String, Object> settings = KafkaServer.consumerSettings(server.address(), group);

    boolean batches;

    private final int retries;

    PollLoop(int partitions, int retries) throws Exception {
        super(partitions);
        this.retries = retries;
    }

    @Override
    public Supplier<DeliveryStats> consume(Deduplicator dedup, boolean requireKey, Handler handler) {
        KafkaConsumer<String, String> consumer = new KafkaConsumer<>(settings);
        consumer.subscribe(Set.of(topic));
        var builder = KafkaDedup.builder(consumer, dedup, RecordKey.header("eventId"))
                .deadLetterAfter(retries, (record, failure) -> deadLetters.incrementAndGet());
        KafkaDedup<String, String> kafka = (requireKey ? builder.requireKey() : builder).build();
        CompletableFuture<Void> loop = CompletableFuture.runAsync(
                () -> {
                    try (consumer) {
                        while (true) {
                            poll(kafka, handler);
                        }
                    } catch (WakeupException stopped) {
                        return;
                    }
                },
                task -> new Thread(task).start());
        closers.push(() -> {
            consumer.wakeup();
            loop.join();
        });
        return kafka::stats;
    }

    private void poll(KafkaDedup<String, String> kafka, Handler handler) {
        if (!batches) {
            kafka.poll(Duration.ofSeconds(1), record -> handler.handle(record.value()));
            return;
        }
        kafka.pollBatches(Duration.ofSeconds(1), records -> {
            for (var record : records) {
                handler.handle(record.value());
            }
        });
    }
}
