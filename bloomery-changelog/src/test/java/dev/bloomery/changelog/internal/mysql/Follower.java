package dev.bloomery.changelog.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.changelog.ChangeLog;
import dev.bloomery.guard.spi.log.BarrierSession;
import dev.bloomery.guard.spi.log.FollowedTable;
import dev.bloomery.guard.spi.log.LogStream;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import dev.bloomery.guard.spi.log.RowListener;
import dev.bloomery.guard.spi.log.Subscription;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A stream and a barrier, used as the guard uses them, with everything that they report written down. */
final class Follower implements AutoCloseable {
    final LogStream stream;
    final BarrierSession barrier;
    volatile long applied;
    volatile Throwable failure;

    private final TestDatabase database;
    private final Thread thread;

    Follower(TestDatabase database) throws SQLException {
        this.database = database;
        LoggedDatabase log = log(database).database();
        this.stream = log.openStream();
        this.barrier = log.openBarrier();
        this.thread = new Thread(this::run, "follower");
        thread.start();
    }

    static ChangeLog log(TestDatabase database) {
        return ChangeLog.of(database.url(), database.user(), database.password());
    }

    static List<String> obstacles(TestDatabase database, String table, String... columns) throws SQLException {
        try (Connection scans = database.connect()) {
            return log(database)
                    .database()
                    .obstacles(new FollowedTable(database.name(), table, List.of(columns)), scans);
        }
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        while (!condition.call()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left until " + what)
                    .isPositive();
            Thread.sleep(2);
        }
    }

    private void run() {
        try {
            stream.run(position -> {
                assertThat(position).isGreaterThan(applied);
                applied = position;
            });
        } catch (Throwable e) {
            failure = e;
        }
    }

    /** Subscribes after all that has been logged, and waits until a scan could begin. */
    Feed follow(String table, String... columns) throws Exception {
        Feed feed = subscribe(table, columns);
        await("the subscription is ready", () -> feed.subscription.isReady() || feed.lost != null);
        assertThat(feed.lost).isNull();
        return feed;
    }

    Feed subscribe(String table, String... columns) throws Exception {
        catchUp();
        Feed feed = new Feed();
        feed.subscription = stream.subscribe(new FollowedTable(database.name(), table, List.of(columns)), feed);
        return feed;
    }

    void catchUp() throws Exception {
        long end = barrier.end(List.of()).position();
        await("the stream reaches the barrier", () -> applied >= end || failure != null);
        if (failure != null) {
            throw new AssertionError("The stream failed", failure);
        }
    }

    boolean hasEnded(Object transaction) throws SQLException {
        return stream.ended().test(transaction);
    }

    @Override
    public void close() throws InterruptedException {
        stream.close();
        barrier.close();
        thread.join();
    }

    /** Writes a row as {@code +1,a}, {@code -1,a} or {@code 1,a>1,b}, and bytes in hex. */
    final class Feed implements RowListener {
        private final List<String> rows = Collections.synchronizedList(new ArrayList<>());
        Subscription subscription;
        volatile Object transaction;
        volatile String lost;

        @Override
        public void row(Object transaction, Object[] before, Object[] after) {
            rows.add(
                    before == null
                            ? "+" + text(after)
                            : after == null ? "-" + text(before) : text(before) + ">" + text(after));
            this.transaction = transaction;
        }

        @Override
        public void lost(String reason) {
            lost = reason;
        }

        /** The rows since the last call, up to a barrier. The subscription must still hold. */
        List<String> rows() throws Exception {
            assertThat(loss()).isNull();
            List<String> taken = List.copyOf(rows);
            rows.clear();
            return taken;
        }

        String loss() throws Exception {
            catchUp();
            return lost;
        }
    }

    static String text(Object[] values) {
        return Arrays.stream(values)
                .map(value -> value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value))
                .collect(Collectors.joining(","));
    }
}
