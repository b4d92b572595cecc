package dev.bloomery.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.GuardStats.State;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The audit, shadow mode and the catch-up. */
@Timeout(120)
class BehindItsBackTest {
    private static final Duration TICK = Duration.ofMillis(10);

    private final Store store = new Store(100);
    private final List<GuardAlarm> alarms = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    private Guard<Long> audited(double budget) {
        Guard<Long> guard =
                store.manual().auditBudget(budget).onAlarm(alarms::add).build();
        guard.rebuild();
        return guard;
    }

    @Test
    void oneWrongNoRaisesAnAlarmAndOpensTheGuardUntilItIsRebuilt() {
        try (Guard<Long> guard = audited(1)) {
            store.keys.addAll(List.of(-1L, -2L));
            assertThat(guard.get(-1L, store::load)).isEmpty();
            Waits.until(() -> !alarms.isEmpty());

            assertThat(alarms).containsExactly(new GuardAlarm("keys", "key", GuardAlarm.Cause.WRONG_NO, -1L));
            assertThat(guard.stats().state()).isEqualTo(State.DISTRUSTED);
            assertThat(guard.get(-2L, store::load)).isPresent();
            guard.rebuild();
            assertThat(guard.stats().state()).isEqualTo(State.LIVE);
        }
    }

    @Test
    void aGuardedInsertThatFollowsANoIsNoAlarm() {
        try (Guard<Long> guard = audited(1)) {
            store.atAudit = key -> guard.write(key, () -> store.keys.add(key));
            assertThat(guard.get(-1L, store::load)).isEmpty();
            Waits.until(() -> guard.stats().audits() == 1);

            assertThat(alarms).isEmpty();
        }
    }

    @Test
    void theAuditRestsInProportionToItsCost() {
        try (Guard<Long> guard = audited(0.1)) {
            List<Long> checks = new CopyOnWriteArrayList<>();
            store.atAudit = key -> {
                long began = System.nanoTime();
                checks.add(began);
                Waits.until(() -> System.nanoTime() - began > 20_000_000);
            };
            Waits.until(() -> guard.get(-1L, store::load).isEmpty() && checks.size() >= 4);

            assertThat(Duration.ofNanos(checks.get(3) - checks.get(0))).isGreaterThan(Duration.ofMillis(400));
        }
    }

    @ParameterizedTest
    @EnumSource
    void byDefaultATableIsAuditedAndHealsItself(Databases engine) throws Exception {
        TestDatabase database = engine.create(folder).execute("CREATE TABLE users (id int, name varchar(9))");
        try (GuardedTable table = GuardedTable.builder(database::connect, "users")
                .group("id", "name")
                .singleProcess()
                .checkInterval(TICK)
                .onAlarm(alarms::add)
                .build()) {
            Guard<List<?>> guard = table.group("id", "name");
            Waits.until(() -> guard.stats().rebuilds() == 1 && !guard.stats().rebuilding());
            database.execute("INSERT INTO users VALUES (1, 'ada')");

            assertThat(guard.get(List.of("1", "ada"), Optional::of)).isEmpty();
            Waits.until(() -> guard.stats().rebuilds() == 2 && guard.stats().state() == State.LIVE);
            assertThat(guard.get(List.of(1, "ada"), Optional::of)).isPresent();
            assertThat(alarms).hasSize(1);
        }
    }

    @Test
    void inShadowModeEveryLookupReachesTheDatabaseAndAWrongNoIsAnAlarm() {
        try (Guard<Long> guard =
                store.manual().fpp(1e-9).shadow().onAlarm(alarms::add).build()) {
            guard.rebuild();
            store.keys.remove(5L);
            LongStream.of(-1, -1, 5, 5, 6).forEach(key -> guard.get(key, store::load));

            GuardStats stats = guard.stats();
            assertThat(stats.state()).isEqualTo(State.SHADOW);
            assertThat(List.of(stats.databaseReads(), stats.shadowRejections(), stats.rejections()))
                    .containsExactly(5L, 2L, 0L);
            store.keys.add(-1L);
            assertThat(guard.get(-1L, store::load)).isPresent();
            assertThat(alarms).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "POSTGRESQL | bigint | 9007199254740993 | 9007199254740994 | 9007199254740995",
                "MARIADB | bigint | 9007199254740993 | 9007199254740994 | 9007199254740995",
                "POSTGRESQL | timestamptz | '2026-01-01 10:00:00.1' | '2026-01-01 10:00:00.2' | '2026-01-01 10:00:01'",
                "MARIADB | datetime(3) | '2026-01-01 10:00:00.1' | '2026-01-01 10:00:00.2' | '2026-01-01 10:00:01'",
                "MYSQL | bigint | 9007199254740993 | 9007199254740994 | 9007199254740995",
                "MYSQL | datetime(3) | '2026-01-01 10:00:00.1' | '2026-01-01 10:00:00.2' | '2026-01-01 10:00:01'",
                "SQLITE | integer | 9 | 10 | 11"
            })
    void theCatchUpFindsARowThatCommitsAfterALaterOne(
            Databases engine, String type, String first, String late, String last) throws Exception {
        String insert = "INSERT INTO users VALUES (%s, %s)";
        TestDatabase database = engine.create(folder)
                .execute("CREATE TABLE users (id int, at " + type + ")", insert.formatted(1, first));
        try (GuardedTable table = Databases.guard(database, "users", "id")
                .catchUp("at", TICK, Duration.ofMillis(1500))
                .build()) {
            table.rebuild();
            Guard<Object> ids = table.column("id");
            database.execute(insert.formatted(3, last));
            Waits.until(() -> ids.get(3, Optional::of).isPresent());
            assertThat(ids.get(2, Optional::of)).isEmpty();
            database.execute(insert.formatted(2, late));

            Waits.until(() -> ids.get(2, Optional::of).isPresent());
            assertThat(ids.stats().rebuilds()).isEqualTo(1);
        }
    }

    @Test
    void theCatchUpStartsFromAnEmptyTableAndMovesOn() throws Exception {
        TestDatabase database = SqlServer.POSTGRESQL.newDatabase().execute("CREATE TABLE users (id int)");
        AtomicInteger queries = new AtomicInteger();
        ConnectionSource counted = () -> {
            queries.incrementAndGet();
            return database.connect();
        };
        try (GuardedTable table = GuardedTable.builder(counted, "users")
                .columns("id")
                .singleProcess()
                .auditBudget(0)
                .seed(1)
                .catchUp("id", TICK, TICK)
                .build()) {
            assertThat(table.awaitLive(Waits.LONG)).isTrue();
            database.execute("INSERT INTO users VALUES (50)");
            Waits.until(() -> table.column("id").get(50, Optional::of).isPresent());
            awaitMore(queries);
            database.execute("INSERT INTO users VALUES (40)");
            awaitMore(queries);

            assertThat(table.column("id").get(40, Optional::of))
                    .as("a row far too late")
                    .isEmpty();
        }
    }

    private static void awaitMore(AtomicInteger queries) {
        int before = queries.get();
        Waits.until(() -> queries.get() > before + 10);
    }
}
