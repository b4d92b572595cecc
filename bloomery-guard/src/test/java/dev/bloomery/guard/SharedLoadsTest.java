package dev.bloomery.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.nio.channels.ClosedByInterruptException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which lookups may share a load or an absence, and that waiting for one never hangs or spreads an interrupt. */
@Timeout(120)
class SharedLoadsTest {
    private final Store store = new Store(1000);
    private final Guard<Long> guard =
            store.manual().absenceLifetime(Duration.ofHours(1)).build();
    private final GuardedReader<Long, Long> reader = guard.reader("key");

    @BeforeEach
    void build() {
        guard.rebuild();
    }

    @AfterEach
    void close() {
        guard.close();
    }

    private Optional<Long> throughOneHelper(Function<Long, Optional<Long>> query) {
        return guard.get(5L, query::apply);
    }

    private Optional<Long> withFlag(boolean onlyActive) {
        return guard.get(5L, key -> store.load(key).filter(row -> !onlyActive));
    }

    private record Filtered(Store store, boolean onlyActive) implements Loader<Long, Long, RuntimeException> {
        @Override
        public Optional<Long> load(Long key) {
            return store.load(key).filter(row -> !onlyActive);
        }
    }

    @Test
    void queriesThatShareALambdaOrAClassShareNoAbsence() {
        assertThat(throughOneHelper(onlyActive -> Optional.empty())).isEmpty();
        assertThat(throughOneHelper(store::load)).contains(5L);

        assertThat(withFlag(true)).isEmpty();
        assertThat(withFlag(false)).contains(5L);

        assertThat(guard.get(5L, new Filtered(store, true))).isEmpty();
        assertThat(guard.get(5L, new Filtered(store, false))).contains(5L);
    }

    @Test
    void oneQueryThroughAHelperStillSharesItsAbsence() {
        store.keys.remove(5L);
        for (int i = 0; i < 10; i++) {
            assertThat(throughOneHelper(store::load)).isEmpty();
        }
        assertThat(store.loads).hasValue(1);
    }

    @Test
    void loadersThatReadTheirParentsDoNotWaitForEachOther() {
        long leaf = 3;
        long middle = 2;
        long root = 1;
        CompletableFuture<Void> batchBegun = new CompletableFuture<>();
        CompletableFuture<Void> singleBegun = new CompletableFuture<>();

        CompletableFuture<Map<Long, Long>> batch = Waits.inThread(() -> reader.getEach(List.of(leaf, root), keys -> {
            batchBegun.complete(null);
            singleBegun.join();
            return Map.of(leaf, reader.get(middle, store::load).orElseThrow(), root, root);
        }));
        CompletableFuture<Optional<Long>> single = Waits.inThread(() -> reader.get(middle, key -> {
            singleBegun.complete(null);
            batchBegun.join();
            return reader.get(root, store::load).map(parent -> middle);
        }));

        assertThat(batch).succeedsWithin(Duration.ofSeconds(10)).isEqualTo(Map.of(leaf, middle, root, root));
        assertThat(single).succeedsWithin(Duration.ofSeconds(10)).isEqualTo(Optional.of(middle));
    }

    @Test
    void aLoadThatIsStuckIsNoLongerWaitedFor() {
        AtomicLong clock = new AtomicLong();
        Guard.Builder<Long> builder = store.manual();
        builder.ticker = clock::get;
        CompletableFuture<Void> gate = new CompletableFuture<>();
        try (Guard<Long> timed = builder.build()) {
            GuardedReader<Long, Long> keys = timed.reader("key");
            CompletableFuture<Optional<Long>> stuck = Waits.blocked(
                    () -> keys.get(5L, key -> Optional.ofNullable(gate.join()).map(never -> key)));
            clock.addAndGet(Duration.ofSeconds(15).minusMillis(20).toNanos());
            CompletableFuture<Optional<Long>> waiting = Waits.blocked(() -> keys.get(5L, store::load));
            clock.addAndGet(Duration.ofMillis(20).toNanos());

            assertThat(waiting.join()).contains(5L);
            assertThat(stuck).isNotDone();
        } finally {
            gate.complete(null);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"wrapped twice", "flag only", "in I/O"})
    void callersThatWaitedForAnInterruptedOneLoadAgain(String how) {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        CompletableFuture<Optional<Long>> interrupted = Waits.blocked(() -> reader.get(5L, key -> {
            gate.join();
            if (how.equals("flag only")) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("no connection");
            }
            Exception root = how.equals("in I/O") ? new ClosedByInterruptException() : new InterruptedException();
            throw new IllegalStateException("no connection", new SQLException("interrupted", root));
        }));
        CompletableFuture<Optional<Long>> waiting = Waits.blocked(() -> reader.get(5L, store::load));
        gate.complete(null);

        assertThatThrownBy(interrupted::join).hasMessageContaining("no connection");
        assertThat(waiting.join()).contains(5L);
    }

    @Test
    void aGuardThatIsOffShedsNothing() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        try (Guard<Long> narrow = store.manual().maxLoads(1, Duration.ZERO).build()) {
            narrow.switchOff();
            List<CompletableFuture<Optional<Long>>> lookups = LongStream.range(0, 20)
                    .mapToObj(key -> Waits.blocked(() -> narrow.get(key, same -> {
                        gate.join();
                        return store.load(same);
                    })))
                    .toList();
            gate.complete(null);

            assertThat(lookups).allMatch(lookup -> lookup.join().isPresent());
        }
    }

    @Test
    void aCacheThatWasMadeForOneRequestIsNotKept() {
        Object value = new Object();
        WeakReference<Object> cached = new WeakReference<>(value);
        guard.reader("row", ValueCache.inProcess(10, Duration.ofHours(1))).get(5L, key -> Optional.of(cached.get()));
        assertThat(cached.refersTo(value)).isTrue();
        value = null;

        Waits.until(() -> {
            System.gc();
            guard.reader("row", ValueCache.inProcess(10, Duration.ofHours(1))).get(6L, Optional::of);
            return cached.refersTo(null);
        });
    }

    @Test
    void aWriteWhosePrepareFailsIsClosedByCommit() {
        try (Guard<Long> closed = store.manual().build()) {
            GuardedWrite write = GuardedWrite.begin().put(guard, 5000L).put(closed, 5000L);
            closed.close();

            assertThatThrownBy(() -> write.commit(() -> store.keys.add(5000L))).hasMessageContaining("is closed");

            assertThatThrownBy(write::prepare).hasMessageContaining("This write is closed");
            assertThat(guard.get(5000L, store::load)).isEmpty();
            assertThat(guard.stats().passedThrough()).isZero();
        }
    }
}
