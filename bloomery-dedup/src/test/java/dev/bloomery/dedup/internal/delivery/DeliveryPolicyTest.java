package dev.bloomery.dedup.internal.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupException;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whose fault an error is. A message is its own key, and its text says what goes wrong with it. */
class DeliveryPolicyTest implements MessageReader<String> {
    private final List<String> handled = new ArrayList<>();
    private final Deduplicator dedup = Deduplicator.builder()
            .window(Duration.ofHours(1))
            .expectedKeys(1000)
            .confirmWith(this::isDone)
            .build();
    private final DeliveryPolicy<String> policy = policy(dedup);
    private final Job<String> job = Job.plain(dedup, message -> {
        if (message.equals("handler")) {
            throw new DedupException("from a deduplicator of the handler's own", null);
        }
        handled.add(message);
    });

    private DeliveryPolicy<String> policy(Deduplicator of) {
        return new DeliveryPolicy<>(of, this, false, Duration.ZERO, System.getLogger("test"));
    }

    private boolean isDone(String key) {
        if (key.equals("check")) {
            throw new DedupException("from a deduplicator of the check's own", null);
        }
        return handled.contains(key);
    }

    @Override
    public String key(String message) {
        return switch (message) {
            case "unlinked key" -> throw new NoSuchMethodError();
            case "malformed key" -> throw new NumberFormatException();
            default -> message;
        };
    }

    @Override
    public String scope(String message) {
        return switch (message) {
            case "broken scope" -> throw new IllegalStateException();
            case "second scope" -> "another";
            default -> "group/topic";
        };
    }

    @Override
    public String describe(String message) {
        return message;
    }

    private static List<String> ends(List<Delivery<String>> batch) {
        return batch.stream()
                .map(delivery -> delivery.isSettled() ? "settled" : delivery.isWaiting() ? "waits" : "fails")
                .toList();
    }

    @Test
    void onlyAFailureOfTheUsersCodeOnThisMessageFailsIt() {
        assertThat(ends(policy.handle(List.of("handler", "check", "malformed key", "k".repeat(2001), "a"), job)))
                .containsExactly("fails", "fails", "fails", "fails", "settled");
        assertThat(policy.stats()).isEqualTo(new DeliveryStats(0, 0, 2));
    }

    @Test
    void anyOtherErrorLetsItWaitAndHoldsUpNoOtherMessage() {
        assertThat(ends(policy.handle(List.of("a", "unlinked key", "broken scope", "second scope", "b"), job)))
                .containsExactly("settled", "waits", "waits", "waits", "settled");
        dedup.close();
        assertThat(ends(policy.handle(List.of("c"), job))).containsExactly("waits");
        assertThat(policy.stats()).isEqualTo(new DeliveryStats(4, 4, 0));
    }

    @Test
    void inOrderNothingBehindAnUnsettledMessageIsHandled() {
        for (String stop : List.of("handler", "malformed key", "unlinked key", "second scope")) {
            assertThat(policy.handleInOrder(List.of("a", stop, "b"), job))
                    .extracting(delivery -> delivery.message)
                    .containsExactly(stop, "b");
        }
        assertThat(handled).containsExactly("a");
    }

    @Test
    void theMessagesBeforeABusyOneStillGoInFewCalls() {
        List<String> messages = IntStream.range(0, 500).mapToObj(i -> "m" + i).toList();
        List<List<String>> calls = new ArrayList<>();
        BatchJob<String> batches = BatchJob.plain(dedup, calls::add);
        Claims owner = dedup.claim(List.of(DedupKey.of("group/topic", "m450")));
        assertThat(policy.handleInBatches(messages, batches, message -> false))
                .hasSize(50)
                .allMatch(Delivery::isWaiting);
        assertThat(calls).hasSizeLessThan(10).flatMap(call -> call).isEqualTo(messages.subList(0, 450));

        owner.close();
        calls.clear();
        assertThat(policy.handleInBatches(messages.subList(450, 500), batches, "m450"::equals))
                .isEmpty();
        assertThat(calls).containsExactly(List.of("m450"), messages.subList(451, 500));
    }

    @Test
    void aFailedBatchOfASlowHandlerIsHandledOneByOneOnlyForAWhile() {
        long[] nanos = {0};
        var timed = new DeliveryPolicy<>(dedup, this, false, Duration.ZERO, System.getLogger("test"), () -> nanos[0]);
        BatchJob<String> slow = BatchJob.plain(dedup, batch -> {
            nanos[0] += DeliveryPolicy.LONGEST_ROUND.toNanos() / 4;
            if (batch.contains("poison")) {
                throw new IllegalStateException("a planned failure");
            }
        });
        assertThat(timed.handleInBatches(List.of("a", "b", "c", "d", "poison"), slow, message -> false))
                .allMatch(Delivery::isWaiting)
                .map(delivery -> delivery.message)
                .containsExactly("d", "poison");
    }

    @Test
    void aBatchMayBeLargerThanOneClaim() {
        List<String> many = IntStream.range(0, Deduplicator.MAX_BATCH + 1)
                .mapToObj(i -> "k" + i % 300)
                .toList();
        assertThat(policy.handleInOrder(many, job)).isEmpty();
        assertThat(ends(policy.handle(many, job))).containsOnly("settled");
        assertThat(handled).isEqualTo(many.subList(0, 300));
    }

    @Test
    void aKeyThatTheLedgerCannotStoreFailsButALedgerThatIsGoneLetsItWait() throws SQLException {
        TestDatabase database = SqlServer.POSTGRESQL
                .newDatabase()
                .execute(
                        "CREATE TABLE bloomery_ledger (name text, scope text, dedup_key varchar(20), recorded_at bigint, PRIMARY KEY (name, scope, dedup_key))");
        try (Deduplicator ledger = Deduplicator.builder()
                .name("a")
                .window(Duration.ofHours(1))
                .expectedKeys(1000)
                .ledger(JdbcLedger.of(database::connect))
                .build()) {
            Job<String> nothing = Job.transactional(ledger, (message, connection) -> {});
            assertThat(ends(policy(ledger).handle(List.of("a", "k".repeat(21)), nothing)))
                    .containsExactly("settled", "fails");
            database.execute("DROP TABLE bloomery_ledger");
            assertThat(ends(policy(ledger).handle(List.of("b"), nothing))).containsExactly("waits");
        }
    }
}
