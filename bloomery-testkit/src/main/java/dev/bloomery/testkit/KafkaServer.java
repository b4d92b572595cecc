package dev.bloomery.testkit;

import static dev.bloomery.testkit.ServerProcess.HOST;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * A real Kafka broker, in a child JVM on this JVM's class path, which must have {@code kafka_2.13}. One serves the whole
 * JVM and stops with it, so give each test its own topics and groups.
 */
public final class KafkaServer {
    private static @Nullable KafkaServer shared;

    private final ServerProcess process = new ServerProcess("kafka", "KILL");
    private final Admin admin;
    private final Producer<String, String> producer;

    private KafkaServer() throws IOException {
        String controller = HOST + ":" + ServerProcess.freePort();
        Path properties = Files.write(
                process.folder().resolve("server.properties"),
                List.of(
                        "process.roles=broker,controller",
                        "node.id=1",
                        "listeners=PLAINTEXT://" + address() + ",CONTROLLER://" + controller,
                        "advertised.listeners=PLAINTEXT://" + address(),
                        "controller.listener.names=CONTROLLER",
                        "controller.quorum.voters=1@" + controller,
                        "log.dirs=" + process.folder().resolve("data"),
                        "log.cleaner.dedupe.buffer.size=2000000",
                        "auto.create.topics.enable=false",
                        "offsets.topic.replication.factor=1",
                        "offsets.topic.num.partitions=1",
                        "group.initial.rebalance.delay.ms=0",
                        "group.min.session.timeout.ms=1000",
                        "group.consumer.min.heartbeat.interval.ms=500",
                        "group.consumer.heartbeat.interval.ms=500",
                        // A busy machine must not make the controller give the broker up.
                        "broker.session.timeout.ms=120000"));
        process.start(
                ChildJvm.command(List.of(), KafkaMain.class, properties.toString()),
                () -> new Socket(InetAddress.getLoopbackAddress(), process.port()).close());
        Map<String, Object> client = Map.of("bootstrap.servers", address(), "linger.ms", 0);
        admin = Admin.create(client);
        producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
    }

    public static synchronized KafkaServer shared() {
        if (shared == null) {
            try {
                shared = new KafkaServer();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    public String address() {
        return HOST + ":" + process.port();
    }

    /** The settings of a consumer of strings that reads from the first record, and commits only when it is told to. */
    public static Map<String, Object> consumerSettings(String address, String group) {
        return new HashMap<>(Map.of(
                "bootstrap.servers",
                address,
                "group.id",
                group,
                "auto.offset.reset",
                "earliest",
                "enable.auto.commit",
                false,
                "fetch.max.wait.ms",
                100,
                "key.deserializer",
                StringDeserializer.class,
                "value.deserializer",
                StringDeserializer.class));
    }

    public Producer<String, String> producer() {
        return producer;
    }

    public void createTopic(String topic, int partitions) throws Exception {
        admin.createTopics(Set.of(new NewTopic(topic, partitions, (short) 1)))
                .all()
                .get();
    }

    /** The sum of the group's committed offsets. */
    public long committed(String group) throws Exception {
        return admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().values().stream()
                .mapToLong(offset -> offset == null ? 0 : offset.offset())
                .sum();
    }
}
