package dev.bloomery.dedup;

import static dev.bloomery.dedup.Outcome.BUSY;
import static dev.bloomery.dedup.Outcome.DUPLICATE;
import static dev.bloomery.dedup.Outcome.PROCESSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.dedup.DedupStats.State;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeduplicatorTest {
    private static final long HOUR = 3_600_000;
    private static final DedupKey A = DedupKey.of("a");
    private static final DedupKey B = DedupKey.of("b");

    private final AtomicLong millis = new AtomicLong();
    private final Set<String> done = ConcurrentHashMap.newKeySet();

    private DeduplicatorBuilder builder() {
        return Deduplicator.builder()
                .window(Duration.ofMillis(HOUR))
                .expectedKeys(10_000)
                .clock(() -> Instant.ofEpochMilli(millis.get()));
    }

    private Deduplicator warm(boolean confirmed) {
        Deduplicator dedup =
                (confirmed ? builder().confirmWith(done::contains) : builder().filterOnly(1e-9)).build();
        millis.addAndGet(HOUR);
        return dedup;
    }

    private Outcome run(Deduplicator dedup, String key) {
        return dedup.run(key, () -> done.add(key));
    }

    @Test
    void aMillionDistinctMessagesAreAllProcessedWithFewExactChecks() {
        BitSet handled = new BitSet();
        Deduplicator dedup = builder()
                .expectedKeys(1_000_000)
                .confirmWith(key -> handled.get(Integer.parseInt(key)))
                .build();
        for (int i = 0; i < 1_000_000; i++) {
            int order = i;
            millis.set(HOUR + i * HOUR / 1_000_000);
            dedup.run(Integer.toString(i), () -> handled.set(order));
        }
        DedupStats stats = dedup.stats();
        assertThat(handled.cardinality()).isEqualTo(1_000_000);
        assertThat(stats.falsePositives()).isEqualTo(stats.exactChecks()).isBetween(100L, 10_000L);
        assertThat(stats.exactChecksSaved() + stats.exactChecks()).isEqualTo(stats.processed());
    }

    @Test
    void afterARestartEveryKeyIsCheckedUntilAWholeWindowWasWatched() {
        done.add("before");
        Deduplicator dedup = builder().confirmWith(done::contains).build();
        millis.set(HOUR - 1);
        assertThat(List.of(run(dedup, "before"), run(dedup, "new"))).containsExactly(DUPLICATE, PROCESSED);
        assertThat(dedup.stats().state()).isEqualTo(State.COLD);

        millis.set(HOUR);
        assertThat(run(dedup, "later")).isEqualTo(PROCESSED);
        assertThat(dedup.stats()).isEqualTo(new DedupStats(State.WARM, null, 2, 1, 0, 0, 0, 2, 1, 0, 2, 0));
    }

    @Test
    void aWarmingThatFailsLeavesTheFilterColdAndIsTriedAgain() throws Exception {
        done.addAll(List.of("first", "second", "third"));
        AtomicInteger attempts = new AtomicInteger();
        CountDownLatch repaired = new CountDownLatch(1);
        DoneKeys source = (window, keys) -> {
            keys.accept("first");
            if (attempts.incrementAndGet() == 1) {
                throw new IOException("connection reset");
            }
            repaired.await();
            done.forEach(keys);
        };
        try (Deduplicator dedup =
                builder().confirmWith(done::contains).warmFrom(source).build()) {
            Waits.until(() -> attempts.get() == 2);
            assertThat(dedup.stats().problem()).contains("connection reset");
            assertThat(run(dedup, "second")).isEqualTo(DUPLICATE);

            repaired.countDown();
            assertThat(dedup.awaitWarm(Waits.LONG)).isTrue();
            assertThat(List.of(run(dedup, "third"), run(dedup, "fourth"))).containsExactly(DUPLICATE, PROCESSED);
            assertThat(dedup.stats().exactChecksSaved()).isOne();
        }
    }

    @Test
    void anErrorFromTheSourceShowsInTheStatsAndTheWarmingIsTriedAgain() throws Exception {
        AtomicBoolean repaired = new AtomicBoolean();
        DoneKeys source = (window, keys) -> {
            if (!repaired.get()) {
                throw new NoClassDefFoundError("orders/Dao");
            }
        };
        try (Deduplicator dedup =
                builder().confirmWith(done::contains).warmFrom(source).build()) {
            Waits.until(() -> dedup.stats().problem().contains("NoClassDefFoundError: orders/Dao"));
            repaired.set(true);
            assertThat(dedup.awaitWarm(Waits.LONG)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailureIsRethrownAndFreesTheKey(boolean confirmed) {
        Deduplicator dedup = warm(confirmed);
        IOException failure = new IOException("disk full");
        assertThatThrownBy(() -> dedup.run("a", () -> {
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(List.of(run(dedup, "a"), run(dedup, "a"))).containsExactly(PROCESSED, DUPLICATE);
        assertThat(dedup.stats().failures()).isOne();
        assertThat(dedup.stats().runs()).isEqualTo(3);
    }

    @Test
    void workThatCommitsAndThenThrowsIsNotRepeated() {
        Deduplicator dedup = warm(true);
        try (Claims claims = dedup.claim(List.of(A))) {
            assertThatThrownBy(() -> claims.run(A, () -> {
                        done.add("a");
                        throw new IOException("the commit's reply was lost");
                    }))
                    .isInstanceOf(IOException.class);
            assertThat(claims.run(A, () -> {})).isEqualTo(DUPLICATE);
        }
        assertThat(run(dedup, "a")).isEqualTo(DUPLICATE);
    }

    @Test
    void aFailedExactCheckRunsNothingAndFreesTheKey() {
        AtomicInteger checks = new AtomicInteger();
        Deduplicator dedup =
                builder().confirmWith(key -> 1 / checks.getAndIncrement() == 0).build();
        assertThatThrownBy(() -> run(dedup, "a")).isInstanceOf(ArithmeticException.class);
        assertThat(done).isEmpty();
        assertThat(run(dedup, "a")).isEqualTo(PROCESSED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void racingCopiesHaveOneEffect(boolean confirmed) throws Exception {
        Deduplicator dedup = warm(confirmed);
        AtomicIntegerArray effects = new AtomicIntegerArray(10_000);
        List<Future<?>> threads = new ArrayList<>();
        for (int t = 0; t < 8; t++) {
            threads.add(Waits.inThread(() -> {
                for (int i = 0; i < effects.length(); i++) {
                    int index = i;
                    dedup.run("k" + i, () -> {
                        effects.incrementAndGet(index);
                        done.add("k" + index);
                    });
                }
                return null;
            }));
        }
        for (Future<?> thread : threads) {
            thread.get();
        }
        assertThat(done).hasSize(10_000);
        assertThat(dedup.stats().processed()).isEqualTo(10_000);
        assertThat(dedup.stats().runs()).isEqualTo(80_000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCopyIsBusyUntilItsOwnerEndsAndCanWaitForThat(boolean confirmed) throws Exception {
        Deduplicator dedup = warm(confirmed);
        Future<Outcome> patient;
        try (Claims owner = dedup.claim(List.of(A))) {
            patient = Waits.inThread(() -> {
                try (Claims claims = dedup.claim(A, Waits.LONG)) {
                    return claims.run(A, () -> {});
                }
            });
            try (Claims brief = dedup.claim(A, Duration.ofMillis(30))) {
                assertThat(brief.run(A, () -> {})).isEqualTo(BUSY);
            }
            assertThat(run(dedup, "a")).as("a busy copy frees nothing").isEqualTo(BUSY);
            owner.run(A, () -> done.add("a"));
        }
        assertThat(patient.get()).isEqualTo(DUPLICATE);
        assertThat(dedup.stats().busy()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBatchMayRepeatAKeyLackOneOrLeaveOneUnrun(boolean confirmed) {
        Deduplicator dedup = warm(confirmed);
        List<DedupKey> keys = List.of(A, DedupKey.NONE, A, DedupKey.NONE, B);
        try (Claims claims = dedup.claim(keys)) {
            assertThat(keys.subList(0, 4).stream().map(key -> claims.run(key, () -> done.add(key.key()))))
                    .containsExactly(PROCESSED, PROCESSED, DUPLICATE, PROCESSED);
            assertThatThrownBy(() -> claims.run(DedupKey.of("c"), () -> {})).hasMessageContaining("not among");
        }
        assertThat(List.of(run(dedup, "a"), run(dedup, "b"))).containsExactly(DUPLICATE, PROCESSED);
        assertThat(dedup.stats().keyless()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keysThatRunTogetherWaitForABusyOneAndLeaveOutWhatIsDone(boolean confirmed) {
        Deduplicator dedup = warm(confirmed);
        List<DedupKey> keys = List.of(A, B, A);
        List<Integer> due = new ArrayList<>();
        try (Claims owner = dedup.claim(List.of(B));
                Claims claims = dedup.claim(keys)) {
            assertThat(claims.runTogether(keys, due::addAll)).isEqualTo(BUSY);
            owner.run(B, () -> done.add("b"));
        }
        try (Claims claims = dedup.claim(keys)) {
            assertThat(claims.runTogether(keys, due::addAll)).isEqualTo(PROCESSED);
            done.add("a");
        }
        assertThat(due).containsExactly(0);
        assertThat(run(dedup, "a")).isEqualTo(DUPLICATE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theWindowStartsWhenTheWorkEnds(boolean confirmed) {
        Deduplicator dedup = warm(confirmed);
        dedup.run("a", () -> {
            millis.addAndGet(2 * HOUR);
            done.add("a");
        });
        millis.addAndGet(HOUR - 1);
        assertThat(run(dedup, "a")).isEqualTo(DUPLICATE);
    }

    @Test
    void aKeyThatArrivesJustAsASaturationEndsIsNotDropped() {
        for (int readings = 1; readings <= 4; readings++) {
            AtomicInteger untilExpiry = new AtomicInteger(Integer.MAX_VALUE);
            Deduplicator dedup = builder()
                    .clock(() -> Instant.ofEpochMilli(untilExpiry.decrementAndGet() < 0 ? 2 * HOUR : 0))
                    .expectedKeys(1000)
                    .filterOnly(1e-9)
                    .maxBytes(20_000)
                    .build();
            for (int i = 0; i < 100_000; i++) {
                dedup.run("k" + i, () -> {});
            }
            untilExpiry.set(readings);
            assertThat(run(dedup, "new")).as("after %d readings", readings).isEqualTo(PROCESSED);
        }
    }

    @Test
    void filterOnlyRemembersForTheWindowEvenWhileCold() {
        Deduplicator dedup = builder().filterOnly(1e-9).build();
        assertThat(run(dedup, "a")).isEqualTo(PROCESSED);
        millis.set(HOUR - 1);
        assertThat(run(dedup, "a")).isEqualTo(DUPLICATE);
        millis.set(HOUR + HOUR / 4);
        assertThat(run(dedup, "a")).isEqualTo(PROCESSED);
    }

    @Test
    void aSaturatedFilterDropsNothingAndRecovers() {
        Deduplicator dedup =
                builder().expectedKeys(1000).filterOnly(1e-9).maxBytes(20_000).build();
        for (int i = 0; i < 100_000; i++) {
            run(dedup, "k" + i);
        }
        assertThat(done).hasSize(100_000);
        assertThat(dedup.stats().state()).isEqualTo(State.SATURATED);

        millis.set(2 * HOUR);
        assertThat(List.of(run(dedup, "a"), run(dedup, "a"))).containsExactly(PROCESSED, DUPLICATE);
        assertThat(dedup.stats().state()).isEqualTo(State.WARM);
    }

    @Test
    void scopesKeepEqualKeysApart() {
        Set<DedupKey> handled = ConcurrentHashMap.newKeySet();
        List<DedupKey> keys =
                List.of(DedupKey.of("ab", "c"), DedupKey.of("a", "bc"), DedupKey.of("abc"), DedupKey.of("x", "c"));
        for (Deduplicator dedup : List.of(
                warm(false), builder().confirmScopedWith(handled::contains).build())) {
            handled.clear();
            assertThat(keys.stream().map(key -> dedup.run(key, () -> handled.add(key))))
                    .containsOnly(PROCESSED);
            assertThat(keys.stream().map(key -> dedup.run(key, () -> {}))).containsOnly(DUPLICATE);
        }
    }

    @Test
    void aCheckThatSeesNoScopeServesOnlyOne() {
        Deduplicator dedup = warm(true);
        dedup.run(DedupKey.of("created", "42"), () -> done.add("42"));
        assertThatThrownBy(() -> dedup.run(DedupKey.of("paid", "42"), () -> {}))
                .hasMessageContainingAll("\"paid\"", "\"created\"", "confirmScopedWith");
    }

    @Test
    void aClosedDeduplicatorRefusesWork() {
        Deduplicator dedup = warm(true);
        dedup.close();
        assertThatThrownBy(() -> run(dedup, "a")).hasMessageContaining("closed");
        assertThat(dedup.stats().state()).isEqualTo(State.CLOSED);
    }
}
