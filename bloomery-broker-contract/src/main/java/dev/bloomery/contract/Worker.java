package dev.bloomery.contract;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.redis.dedup.RedisDedupStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import javax.sql.DataSource;

/** The part of a consumer process of {@link EndToEndContract} that is the same for all brokers. */
public final class Worker {
    public final String name;
    public final String address;
    public final String group;
    public final String topic;
    public final HikariDataSource pool = new HikariDataSource();
    public final Deduplicator dedup;

    private final Path folder;
    private final AtomicInteger calls = new AtomicInteger();

    /** Takes the arguments of the process. It ends when its parent does. */
    public Worker(String[] arguments) {
        this(arguments, source -> JdbcLedger.of(source::getConnection));
    }

    public Worker(String[] arguments, Function<DataSource, JdbcLedger> ledger) {
        name = arguments[0];
        address = arguments[1];
        group = arguments[2].substring(0, arguments[2].indexOf('/'));
        topic = arguments[2].substring(group.length() + 1);
        folder = Path.of(arguments[3]);
        pool.setJdbcUrl(arguments[5]);
        pool.setUsername(arguments[6]);
        pool.setPassword(arguments[7]);
        pool.setMaximumPoolSize(5);
        dedup = Deduplicator.builder()
                .name("contract")
                .window(Duration.ofHours(6))
                .expectedKeys(100_000)
                .claimTime(Duration.ofSeconds(2))
                .ledger(ledger.apply(pool))
                .shared(RedisDedupStore.connect(arguments[4]))
                .build();
        new Thread(Worker::haltWithParent).start();
    }

    private static void haltWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException failure) {
            failure.printStackTrace(System.out);
        }
        Runtime.getRuntime().halt(0);
    }

    /** Inserts a row, and then fails one time in fifty. On request it hangs there, so that a kill meets open work. */
    public void handle(String key, Connection connection) throws Exception {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO effects VALUES (?, ?)")) {
            insert.setString(1, key);
            insert.setString(2, name);
            insert.executeUpdate();
        }
        if (Files.deleteIfExists(folder.resolve("hang-" + name))) {
            new CountDownLatch(1).await();
        }
        if (calls.incrementAndGet() % 50 == 0) {
            throw new IllegalStateException("a planned failure");
        }
    }
}
