package dev.bloomery.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupException;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeduplicatorBuilder;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every kind of listener does with copies, failures, busy keys and missing keys. */
public abstract class ListenerContract {
    private final List<String> handled = new CopyOnWriteArrayList<>();

    /** A topic of one queue, whose messages are dead-lettered after so many retries. */
    protected abstract Subscription subscribe(int retries) throws Exception;

    protected abstract boolean keepsOrder();

    /** Whether a failure repeats the handler's call for the messages before it in a batch. */
    protected boolean repeatsFailedBatches() {
        return false;
    }

    private static DeduplicatorBuilder builder() {
        return Deduplicator.builder()
                .name("contract")
                .window(Duration.ofHours(1))
                .expectedKeys(1000);
    }

    private void assertHandled(String... bodies) {
        List<String> calls =
                repeatsFailedBatches() ? handled.stream().distinct().toList() : handled;
        if (keepsOrder()) {
            assertThat(calls).containsExactly(bodies);
        } else {
            assertThat(calls).containsExactlyInAnyOrder(bodies);
        }
    }

    @Test
    void copiesAreSkippedAndAFailedMessageIsRetriedAndThoseWithoutAKeyAreHandledOnce() throws Exception {
        AtomicBoolean failed = new AtomicBoolean();
        try (Deduplicator dedup = builder().filterOnly(1e-9).build();
                Subscription topic = subscribe(3)) {
            topic.send("a", "a");
            topic.send(null, "no key");
            topic.send("b", "fails once");
            topic.send("a", "a");
            topic.send(null, "no key either");
            topic.send("c", "c");
            topic.consume(dedup, false, body -> {
                if (body.equals("fails once") && !failed.getAndSet(true)) {
                    throw new IllegalStateException("a planned failure");
                }
                handled.add(body);
            });
            Await.until(() -> dedup.stats().processed() >= 5);
            long duplicates = dedup.stats().duplicates();
            topic.send("b", "a copy of the one that was retried");
            Await.until(() -> dedup.stats().duplicates() > Math.max(1, duplicates) && topic.isDrained());

            assertHandled("a", "no key", "fails once", "no key either", "c");
            assertThat(topic.deadLetters()).isZero();
        }
    }

    @Test
    void onlyThePoisonMessagesOfABatchAreDeadLettered() throws Exception {
        try (Deduplicator dedup = builder().filterOnly(1e-9).build();
                Subscription topic = subscribe(0)) {
            topic.send("a", "a");
            topic.send("poison", "poison");
            topic.send("b", "b");
            topic.send(null, "no key");
            topic.send("c", "c");
            Supplier<DeliveryStats> stats = topic.consume(dedup, true, body -> {
                if (body.equals("poison")) {
                    throw new DedupException("from a deduplicator of the handler's own", null);
                }
                handled.add(body);
            });
            Await.until(() -> topic.deadLetters() >= 2 && dedup.stats().processed() >= 3 && topic.isDrained());

            assertHandled("a", "b", "c");
            assertThat(topic.deadLetters()).isEqualTo(2);
            assertThat(stats.get()).isEqualTo(new DeliveryStats(0, 0, 1));
        }
    }

    @Test
    void neitherABusyKeyNorAnOutageOfTheLedgerUsesUpARetry(@TempDir Path folder) throws Exception {
        TestDatabase database =
                TestDatabase.sqlite(folder.resolve("ledger.db")).with("busy_timeout=60000&synchronous=OFF");
        AtomicBoolean down = new AtomicBoolean();
        JdbcLedger ledger = JdbcLedger.builder(database::connect)
                .transactions(body -> {
                    if (down.get()) {
                        throw new SQLException("a planned outage");
                    }
                    try (Connection connection = database.connect()) {
                        connection.setAutoCommit(false);
                        body.accept(connection);
                        connection.commit();
                    }
                })
                .build();
        try (Deduplicator dedup = builder().ledger(ledger).build();
                Subscription topic = subscribe(0)) {
            topic.send("a", "a");
            topic.send("busy", "busy");
            topic.send("b", "b");
            Claims owner = dedup.claim(List.of(DedupKey.of(topic.scope(), "busy")));
            Supplier<DeliveryStats> stats = topic.consume(dedup, false, handled::add);
            Await.until(() -> stats.get().postponed() >= 3 && handled.size() >= (keepsOrder() ? 1 : 2));
            down.set(true);
            owner.close();
            Await.until(() -> stats.get().errors() >= 2);
            assertThat(handled).doesNotContain("busy");
            down.set(false);
            Await.until(() -> dedup.stats().processed() == 3 && topic.isDrained());

            assertHandled("a", "busy", "b");
            assertThat(topic.deadLetters()).isZero();
        }
    }
}
