package dev.bloomery.kafka;

import dev.bloomery.contract.EndToEndContract;
import dev.bloomery.contract.Subscription;
import dev.bloomery.contract.Worker;
import dev.bloomery.testkit.ChildJvm;
import dev.bloomery.testkit.KafkaServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** The process that is killed handles records one by one, and the other in batches. */
class EndToEndTest extends EndToEndContract {
    @Override
    protected Subscription subscribe() throws Exception {
        return new PollLoop(4, 0);
    }

    @Override
    protected String address() {
        return KafkaServer.shared().address();
    }

    @Override
    protected List<String> command(String... arguments) {
        return ChildJvm.command(List.of(), Main.class, arguments);
    }

    static final class Main {
        private Main() {}

        public static void main(String[] arguments) {
            Worker worker = new Worker(arguments);
            Map<String, Object> settings = KafkaServer.consumerSettings(worker.address, worker.group);
            settings.putAll(Map.of("session.timeout.ms", 4000, "heartbeat.interval.ms", 500));
            KafkaConsumer<String, String> consumer = new KafkaConsumer<>(settings);
            consumer.subscribe(Set.of(worker.topic));
            KafkaDedup<String, String> kafka = KafkaDedup.of(consumer, worker.dedup, RecordKey.header("eventId"));
            while (worker.name.equals("first")) {
                kafka.poll(Duration.ofSeconds(1), (record, connection) -> worker.handle(record.value(), connection));
            }
            while (true) {
                kafka.pollBatches(Duration.ofSeconds(1), (records, connection) -> {
                    for (var record : records) {
                        worker.handle(record.value(), connection);
                    }
                });
            }
        }
    }
}
