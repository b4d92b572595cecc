package dev.bloomery.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.testkit.KafkaServer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** What the subscriptions of Kafka's consumers share. A record's key is in its header {@code eventId}. */
public abstract class KafkaTopic implements Subscription {
    public final KafkaServer server = KafkaServer.shared();
    public final String topic = "topic-" + UUID.randomUUID();
    public final String group = "group-" + UUID.randomUUID();

    protected final AtomicInteger deadLetters = new AtomicInteger();
    protected final Deque<Runnable> closers = new ArrayDeque<>();

    private final int partitions;
    private int sent;

    protected KafkaTopic(int partitions) throws Exception {
        this.partitions = partitions;
        server.createTopic(topic, partitions);
    }

    @Override
    public String scope() {
        return group + "/" + topic;
    }

    /** The partitions take turns. */
    @Override
    public void send(@Nullable String key, String body) throws Exception {
        ProducerRecord<String, String> record = new ProducerRecord<>(topic, sent++ % partitions, null, body);
        if (key != null) {
            record.headers().add("eventId", key.getBytes(UTF_8));
        }
        server.producer().send(record).get();
    }

    @Override
    public long deadLetters() {
        return deadLetters.get();
    }

    @Override
    public boolean isDrained() throws Exception {
        return server.committed(group) == sent;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
