package dev.bloomery.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.KeyType;
import dev.bloomery.guard.GuardStats.State;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** When a guard rebuilds by itself. */
@Timeout(120)
class RebuildTest {
    private final Store store = new Store(4000);
    private Guard<Long> guard;

    private void start(Guard.Builder<Long> builder) {
        guard = builder.build();
        assertThat(guard.awaitLive(Waits.LONG)).isTrue();
        awaitRebuilds(1);
    }

    private void awaitRebuilds(int count) {
        Waits.until(() -> guard.stats().rebuilds() >= count && !guard.stats().rebuilding());
    }

    @AfterEach
    void close() {
        guard.close();
    }

    private List<Long> falsePositives() {
        return LongStream.range(-50_000, 0)
                .boxed()
                .filter(key -> guard.getUncached(key, Optional::of).isPresent())
                .toList();
    }

    @Test
    void aHealthyGuardScansOnceAndEachGenerationHasOtherFalsePositives() {
        start(store.automatic());
        List<Long> first = falsePositives();
        LongStream.range(-200_000, 0).forEach(key -> guard.get(key, store::load));
        assertThat(store.scans).hasValue(1);

        guard.requestRebuild();
        awaitRebuilds(2);
        assertThat(falsePositives()).isNotEmpty().filteredOn(first::contains).hasSizeLessThan(first.size() / 4);
    }

    @Test
    void aSaturatedFilterIsReplacedByALargerOne() {
        start(store.automatic());
        long before = guard.stats().filterBytes();
        LongStream.range(4000, 20_000).forEach(key -> guard.write(key, () -> store.keys.add(key)));

        Waits.until(() -> guard.stats().filterBytes() > 3 * before);
        assertThat(store.keys).allMatch(key -> guard.get(key, store::load).isPresent());
    }

    @Test
    void aSourceThatCountsTooFewCostsOneMoreScan() {
        KeySource<Long> modest = new KeySource<>() {
            @Override
            public long count() {
                return 0;
            }

            @Override
            public void scan(Consumer<Long> keys) {
                store.scan(keys);
            }

            @Override
            public boolean contains(Long key) {
                return store.contains(key);
            }
        };
        start(Guard.builder(KeyType.longs(), modest).singleProcess().checkInterval(Duration.ofMillis(10)));
        awaitRebuilds(2);

        assertThat(falsePositives()).hasSizeLessThan(500);
        assertThat(store.scans).hasValue(2);
    }

    @Test
    void aRateAboveThePromiseStartsARebuild() {
        start(store.automatic());
        store.keys.removeIf(key -> key < 500);
        LongStream.range(0, 500).forEach(key -> guard.get(key, store::load));
        awaitRebuilds(2);

        store.loads.set(0);
        LongStream.range(0, 500).forEach(key -> guard.getUncached(key, store::load));
        assertThat(store.loads).hasValueLessThan(25);
    }

    @Test
    void rowsThatTheLoaderHidesStartNoRebuild() {
        AtomicInteger checks = new AtomicInteger();
        store.atAudit = key -> checks.incrementAndGet();
        start(store.automatic());

        Waits.until(() -> {
            LongStream.range(0, 500).forEach(key -> guard.getUncached(key, softDeleted -> Optional.empty()));
            return checks.get() >= 10;
        });
        assertThat(store.scans).hasValue(1);
    }

    @Test
    void deletesOfAQuarterOfTheRowsStartARebuild() {
        start(store.automatic());
        LongStream.range(0, 1000).forEach(key -> guard.delete(key, () -> store.keys.remove(key)));
        awaitRebuilds(2);

        LongStream.range(0, 1000).forEach(key -> guard.get(key, store::load));
        assertThat(store.loads).hasValueLessThan(50);
    }

    @Test
    void aScheduleFindsRowsWrittenBehindItsBack() {
        start(store.automatic().rebuildEvery(Duration.ofMillis(50)).fpp(1e-9));
        store.keys.add(-1L);

        Waits.until(() -> guard.get(-1L, store::load).isPresent());
        assertThat(guard.stats().alarms()).isZero();
    }

    @Test
    void failedScansAreRetriedAfterPausesThatDouble() {
        List<Long> attempts = new CopyOnWriteArrayList<>();
        store.atRow = row -> {
            if (row == 400 && attempts.add(System.nanoTime()) && attempts.size() <= 5) {
                throw new IllegalStateException("connection lost");
            }
        };
        start(store.automatic());

        assertThat(guard.stats().failedRebuilds()).isEqualTo(5);
        assertThat(guard.stats().rebuildFailure()).isNull();
        assertThat(Duration.ofNanos(attempts.get(5) - attempts.get(4))).isGreaterThanOrEqualTo(Duration.ofMillis(160));
    }

    @Test
    void rebuildsThatDoNotHelpComeAtLongerPauses() {
        start(store.automatic());
        List<Long> scans = new CopyOnWriteArrayList<>();
        store.atRow = row -> {
            if (row == 1) {
                scans.add(System.nanoTime());
            }
        };
        // Each scan finds these keys, and each lookup and each check of one comes just after its delete.
        store.atAudit = store.keys::remove;
        Waits.until(() -> {
            LongStream.range(0, 100).forEach(store.keys::add);
            LongStream.range(0, 100).forEach(key -> guard.getUncached(key, deleted -> Optional.empty()));
            return scans.size() >= 6;
        });

        assertThat(Duration.ofNanos(scans.get(5) - scans.get(4))).isGreaterThanOrEqualTo(Duration.ofMillis(320));
    }

    @Test
    void switchedOffItSaysNoToNothingAndComesBackThroughARebuild() {
        start(store.automatic().absenceLifetime(Duration.ofHours(1)));
        GuardedReader<Long, Long> reader = guard.reader("key");
        store.keys.remove(5L);
        assertThat(reader.get(5L, store::load)).isEmpty();

        guard.switchOff();
        store.keys.addAll(List.of(5L, -1L));
        assertThat(guard.stats().state()).isEqualTo(State.OFF);
        assertThat(List.of(5L, -1L))
                .allMatch(key -> reader.get(key, store::load).isPresent());
        assertThatThrownBy(guard::rebuild).hasMessageContaining("switched off");

        guard.switchOn();
        assertThat(reader.get(-1L, store::load)).isPresent();
        assertThat(guard.awaitLive(Waits.LONG)).isTrue();
        assertThat(List.of(5L, -1L))
                .allMatch(key -> reader.get(key, store::load).isPresent());
    }

    @Test
    void closingStopsAScanAndEveryThread() {
        CompletableFuture<Void> scanning = new CompletableFuture<>();
        store.atRow = row -> {
            scanning.complete(null);
            Waits.until(() -> guard != null && guard.stats().state() == State.CLOSED);
        };
        guard = store.automatic().name("closing").auditBudget(1).build();
        scanning.join();
        guard.close();

        Waits.until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().endsWith("-closing")));
        assertThat(guard.stats().rebuilds()).isZero();
    }
}
