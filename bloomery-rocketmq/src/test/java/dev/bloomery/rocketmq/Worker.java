package dev.bloomery.rocketmq;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.dedup.internal.delivery.Declined;
import dev.bloomery.redis.dedup.RedisDedupStore;
import dev.bloomery.testkit.RocketMqServer;
import java.io.OutputStream;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.Random;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;

/** A consumer process that inserts a row for each message, and then fails one time in fifty. */
final class Worker {
    private Worker() {}

    /** Takes its name, the name server, group, topic, Redis, and the database's URL, user and password. */
    public static void main(String[] arguments) throws Exception {
        String name = arguments[0];
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(arguments[5]);
        pool.setUsername(arguments[6]);
        pool.setPassword(arguments[7]);
        pool.setMaximumPoolSize(5);
        Deduplicator dedup = Deduplicator.builder()
                .name("shipping")
                .window(Duration.ofHours(6))
                .expectedKeys(100_000)
                .claimTime(Duration.ofSeconds(2))
                .ledger(JdbcLedger.of(pool::getConnection))
                .shared(RedisDedupStore.connect(arguments[4]))
                .build();

        Random failures = new Random(name.hashCode());
        DefaultMQPushConsumer consumer = RocketMqServer.consumer(arguments[1], arguments[2], arguments[3]);
        consumer.setConsumeThreadMin(4);
        consumer.setConsumeMessageBatchMaxSize(4);
        consumer.registerMessageListener(RocketDedup.builder(consumer, dedup, MessageKey.keys())
                .busyWait(Duration.ofMillis(50))
                .build()
                .concurrently((message, connection) -> {
                    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO effects VALUES (?, ?)")) {
                        insert.setString(1, message.getKeys());
                        insert.setString(2, name);
                        insert.executeUpdate();
                    }
                    if (failures.nextInt(50) == 0) {
                        throw new Declined("a planned failure");
                    }
                }));
        consumer.start();

        System.in.transferTo(OutputStream.nullOutputStream());
        System.out.println(name + ": " + dedup.stats());
        Runtime.getRuntime().halt(0);
    }
}
