package dev.bloomery.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.GuardStats.State;
import dev.bloomery.guard.spi.log.RowListener.Missing;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The protocol of a following guard, one step at a time. */
@Timeout(120)
class FollowingTest {
    private static final Object[] NO_ROW = null;

    private final ScriptedLog log = new ScriptedLog();
    private final Set<Object> rows = ConcurrentHashMap.newKeySet();
    private final AtomicInteger loads = new AtomicInteger();
    private TestDatabase database;
    private GuardedTable table;
    private Guard<Object> ids;

    @BeforeEach
    void createTable(@TempDir Path folder) throws Exception {
        database = Databases.SQLITE
                .create(folder)
                .execute(
                        "CREATE TABLE users (id integer, name text)",
                        "INSERT INTO users VALUES (1, 'ada'), (7, 'gone')");
        rows.add(1L);
    }

    private GuardedTable.Builder builder() {
        return GuardedTable.builder(database::connect, "users")
                .columns("id", "name")
                .follow(log)
                .fpp(1e-9)
                .auditBudget(0)
                .absenceLifetime(Duration.ofHours(1))
                .maxBarrierWait(Waits.LONG)
                .checkInterval(Duration.ofMillis(20));
    }

    private void start(GuardedTable.Builder builder) {
        table = builder.build();
        ids = table.column("id");
        awaitLive();
    }

    private void awaitLive() {
        Waits.until(() -> ids.stats().state() == State.LIVE && !ids.stats().rebuilding());
    }

    @AfterEach
    void close() {
        if (table != null) {
            table.close();
        }
        assertThat(log.openStreams).hasValue(0);
    }

    private static Object[] row(Object id, Object name) {
        return new Object[] {id, name};
    }

    private Optional<Object> load(Object id) {
        loads.incrementAndGet();
        return Optional.of(id).filter(rows::contains);
    }

    private boolean finds(long id) {
        return ids.reader("user").get(id, this::load).isPresent();
    }

    private void commit(long id) throws SQLException {
        database.execute("INSERT INTO users VALUES (" + id + ", 'x')");
        rows.add(id);
    }

    private FeedStats feed() {
        return table.feedStats().orElseThrow();
    }

    /** Starts a lookup, and lets the log go on only when that waits for a barrier. */
    private boolean findsWhileTheLogIsHeld(Supplier<Boolean> lookup) {
        long waits = feed().barrierWaits();
        CompletableFuture<Boolean> found = Waits.inThread(lookup);
        Waits.until(() -> found.isDone() || feed().barrierWaits() > waits);
        log.paused = false;
        return found.join();
    }

    @ParameterizedTest
    @ValueSource(strings = {"the filter", "a batch", "a cached absence"})
    void anEmptyAnswerWaitsForRowsThatAreStillInTheLog(String from) throws Exception {
        start(builder());
        long id = from.equals("a cached absence") ? 7 : 2;
        Waits.until(() -> !finds(id) && ids.stats().absenceHits() + ids.stats().rejections() > 0);

        log.paused = true;
        log.log(NO_ROW, row(id, "x"));
        commit(id);

        assertThat(findsWhileTheLogIsHeld(() -> from.equals("a batch")
                        ? !ids.getEach(List.of(id), keys -> Map.of(id, id)).isEmpty()
                        : finds(id)))
                .isTrue();
    }

    @Test
    void aLoadFromBeforeACommitAnswersNoLookupAfterIt() throws Exception {
        start(builder());
        CompletableFuture<Void> gate = new CompletableFuture<>();
        CompletableFuture<Optional<Object>> early =
                Waits.blocked(() -> ids.reader("user").get(7L, id -> Optional.ofNullable(gate.join())));
        log.paused = true;
        log.log(NO_ROW, row(7L, "x"));
        commit(7);
        CompletableFuture<Boolean> late = Waits.blocked(() -> finds(7));

        assertThat(findsWhileTheLogIsHeld(() -> gate.complete(null) && late.join()))
                .isTrue();
        assertThat(early.join()).isEmpty();
    }

    @Test
    void aLookupNeverSharesTheBarrierThatIsUnderWayButAllWhoWaitShareTheNext() throws Exception {
        start(builder().checkInterval(Duration.ofSeconds(30)));
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Void> answer = new CompletableFuture<>();
        log.atBarrier = () -> {
            asked.complete(null);
            answer.join();
        };
        CompletableFuture<Boolean> first = Waits.inThread(() -> finds(2));
        asked.join();
        int before = log.barriers.get();
        log.paused = true;
        log.log(NO_ROW, row(2L, "x"));
        commit(2);
        List<CompletableFuture<Boolean>> later = IntStream.range(0, 20)
                .mapToObj(i -> Waits.inThread(() -> finds(2)))
                .toList();
        Waits.until(() -> Thread.getAllStackTraces().values().stream()
                        .filter(stack -> Arrays.toString(stack).matches(".*Barriers.endsWithin.*Barriers.await.*"))
                        .count()
                == 21);

        answer.complete(null);
        assertThat(first.join()).isFalse();
        log.paused = false;

        assertThat(later).allMatch(CompletableFuture::join);
        assertThat(log.barriers.get() - before).isBetween(1, 3);
    }

    @Test
    void aRowThatIsLoggedButNotVisibleIsCarriedIntoNewFiltersAndNotCached() throws Exception {
        start(builder());
        Object transaction = new Object();
        log.invisible.add(transaction);
        log.log(transaction, NO_ROW, row(2L, "x"));

        assertThat(finds(2)).isFalse();
        table.rebuild();
        assertThat(finds(2)).isFalse();
        commit(2);

        assertThat(finds(2)).isTrue();
    }

    @Test
    void aScanWaitsForAnInvisibleTransactionThatIsTooLargeToCarry() throws Exception {
        start(builder().expectedKeys(300_000));
        Object transaction = new Object();
        log.invisible.add(transaction);
        log.send(listener ->
                LongStream.range(100, 150_000).forEach(id -> listener.row(transaction, NO_ROW, row(id, "x"))));
        assertThat(finds(149_999)).isFalse();

        CompletableFuture<Void> rebuilt = CompletableFuture.runAsync(table::rebuild, job -> new Thread(job).start());
        Waits.until(() -> ids.stats().rebuilding());
        int barriers = log.barriers.get();
        Waits.until(() -> log.barriers.get() > barriers + 10);
        assertThat(rebuilt).isNotDone();
        commit(149_999);
        assertThat(finds(149_999)).isTrue();
        log.invisible.clear();
        rebuilt.join();

        assertThat(finds(149_999)).isTrue();
    }

    @Test
    void theFirstScanWaitsForTransactionsThatTheStreamWillNotReport() throws Exception {
        log.ready = false;
        table = builder().build();
        ids = table.column("id");
        Waits.until(() -> ids.stats().problem().contains("waiting for transactions"));
        assertThat(ids.stats().state()).isEqualTo(State.LOADING);

        commit(2);
        log.ready = true;
        awaitLive();

        assertThat(finds(2)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"fingerprint", "lost", "failure", "unknown value", "reset"})
    void whatTheLogCannotVouchForPassesThroughAndStartsARebuild(String how) throws Exception {
        start(builder().maxBarrierWait(Duration.ofSeconds(1)));
        commit(2);
        switch (how) {
            case "fingerprint" -> log.fingerprint = "two";
            case "lost" -> log.send(listener -> listener.lost("the table was swapped"));
            case "unknown value" -> log.log(NO_ROW, row(Missing.UNKNOWN, "x"));
            case "reset" -> log.reset();
            default ->
                log.send(listener -> {
                    throw new IllegalStateException("cut off");
                });
        }

        Waits.until(() -> {
            assertThat(finds(2)).isTrue();
            return ids.stats().rebuilds() > 1 && ids.stats().state() == State.LIVE;
        });
        assertThat(finds(2)).isTrue();
        assertThat(feed().resyncs()).isPositive();
    }

    @Test
    void aLogThatIsBehindCostsOneWaitAndThenLookupsPassThroughUntilItHasCaughtUp() throws Exception {
        start(builder().maxBarrierWait(Duration.ofMillis(200)));
        log.paused = true;
        log.log(NO_ROW, row(2L, "x"));
        commit(2);

        assertThat(finds(2)).isTrue();
        Waits.until(() -> ids.stats().state() == State.LAGGING);
        long waits = feed().barrierWaits();
        assertThat(finds(3)).isFalse();
        assertThat(feed().barrierWaits()).isEqualTo(waits);
        assertThat(ids.stats().passedThrough()).isEqualTo(2);
        assertThat(feed().problem()).contains("behind");

        log.paused = false;
        awaitLive();
        assertThat(ids.stats().rebuilds()).isEqualTo(1);
    }

    @Test
    void underAStatedStalenessANoWaitsForNothingAndEndsWithThatTime() throws Exception {
        Duration staleness = Duration.ofMillis(300);
        start(builder().maxStaleness(staleness));
        Waits.until(() -> !finds(2) && ids.stats().rejections() > 0);
        assertThat(feed().barrierWaits()).isZero();

        log.paused = true;
        log.log(NO_ROW, row(2L, "x"));
        commit(2);
        long committed = System.nanoTime();
        Waits.until(() -> System.nanoTime() - committed > staleness.toNanos());

        assertThat(finds(2)).isTrue();
        assertThat(ids.stats().state()).isEqualTo(State.LAGGING);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWrappedWriteFindsItsOwnRowsAndNeverFails(boolean stale) {
        GuardedTable.Builder builder = builder().group("id", "name");
        start(stale ? builder.maxStaleness(Duration.ofHours(1)) : builder);

        table.write(Map.of("id", 2L), () -> assertThat(rows.add(2L) && finds(2)).isTrue());
        assertThat(finds(2)).isTrue();

        ids.write(new Object(), () -> rows.add(3L));
        table.group("id", "name").write(List.of(5L), () -> rows.add(5L));
        table.close();
        ids.write(4L, () -> rows.add(4L));
        assertThat(rows).contains(3L, 4L, 5L);
    }

    @Test
    void theLogClearsCachedValuesUnderNewAndOldKeysAndVoidsAllIfTheOldOneIsMissing() {
        start(builder());
        GuardedReader<Object, String> byName =
                table.column("name").reader("user", ValueCache.inProcess(100, Duration.ofHours(1)));
        Consumer<String> cache = value -> Waits.until(() -> {
            long hits = table.column("name").stats().cacheHits();
            return byName.get("ada", key -> Optional.of(value)).equals(Optional.of(value))
                    && table.column("name").stats().cacheHits() > hits;
        });

        cache.accept("first");
        log.log(row(1L, "ada"), row(1L, "ada"));
        cache.accept("updated");
        log.log(row(1L, "ada"), row(1L, "eve"));
        cache.accept("renamed");
        log.log(row(1L, Missing.UNKNOWN), row(1L, "joe"));
        cache.accept("renamed without old values");

        assertThat(feed().resyncs()).isZero();
    }

    @Test
    void anUnchangedPartOfAGroupComesFromTheOldRow() {
        start(builder().group("id", "name"));

        log.log(row(1L, "ada"), row(2L, Missing.UNCHANGED));

        assertThat(table.group("id", "name").getUncached(List.of(2, "ada"), Optional::of))
                .isPresent();
        assertThat(feed().resyncs()).isZero();
    }

    @Test
    void loggedDeletesStartARebuild() {
        start(builder());

        LongStream.range(0, 300).forEach(id -> log.log(row(id, Missing.UNKNOWN), NO_ROW));

        Waits.until(() -> ids.stats().rebuilds() == 2);
        assertThat(feed().resyncs()).isZero();
    }

    @Test
    void guardsShareOneStreamWhichEndsWithTheLastThatIsOn() {
        start(builder());
        try (GuardedTable other = builder().build()) {
            assertThat(other.awaitLive(Waits.LONG)).isTrue();
            assertThat(log.streams).hasValue(1);
        }
        assertThat(log.openStreams).hasValue(1);

        table.switchOff();
        Waits.until(() -> log.openStreams.get() == 0);
        table.switchOn();
        awaitLive();
    }

    @Test
    void theAuditFindsARowThatIsInNoLogAndRaisesNoAlarmForOneThatIsLate() throws Exception {
        start(builder().auditBudget(1).maxStaleness(Duration.ofHours(1)));
        log.paused = true;
        log.log(NO_ROW, row(2L, "x"));
        commit(2);
        assertThat(finds(2)).isFalse();
        Waits.until(() -> feed().barrierWaits() > 0);
        log.paused = false;
        Waits.until(() -> ids.stats().audits() == 1);
        assertThat(ids.stats().alarms()).isZero();

        commit(3);
        Waits.until(() -> finds(3) && ids.stats().alarms() == 1);
    }

    @Test
    void whatCannotWorkIsRefusedAtTheStart() {
        assertThatThrownBy(builder().catchUp("id", Duration.ofSeconds(1), Duration.ofSeconds(1))::build)
                .hasMessageContaining("not both");
        assertThatThrownBy(Databases.guard(database, "users", "id").maxStaleness(Duration.ofSeconds(1))::build)
                .hasMessageContaining("need follow");
        assertThatThrownBy(() -> builder().maxStaleness(Duration.ZERO)).hasMessageContaining("maxStaleness is PT0S");

        log.obstacles = List.of("Set one thing.", "Grant another.");
        assertThatThrownBy(builder()::build)
                .isInstanceOf(GuardException.class)
                .hasMessageEndingWith("users:\n- Set one thing.\n- Grant another.");
    }
}
