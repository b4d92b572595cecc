package dev.bloomery.redis.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.GuardStats.State;
import dev.bloomery.guard.GuardedTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What keeps a shared guard true runs in the background, and lookups pass through when it stops. */
class BackgroundWorkTest extends Fleet {
    private GuardedTable.Builder guard(ConnectionSource connections, RedisGuardStore store, String name) {
        return GuardedTable.builder(connections, "items")
                .columns("id")
                .shared(store)
                .name(name)
                .fpp(1e-6)
                .auditBudget(0)
                .maxWriteTime(Duration.ofMillis(500))
                .checkInterval(Shop.CHECK_INTERVAL);
    }

    private static boolean letsThrough(GuardedTable table, long id) {
        return table.column("id").getUncached(id, Optional::of).isPresent();
    }

    private static State state(GuardedTable table) {
        return table.column("id").stats().state();
    }

    private static ConnectionSource cutBy(AtomicBoolean cut, Pool pool) {
        return () -> {
            if (cut.get()) {
                throw new SQLException("no route to the database");
            }
            return pool.open();
        };
    }

    @Test
    void aCatchUpThatLosesItsDatabaseIsTakenOverAndUntilThenLookupsPassThrough() throws Exception {
        AtomicBoolean firstCut = new AtomicBoolean();
        AtomicBoolean secondCut = new AtomicBoolean();
        UnaryOperator<GuardedTable.Builder> catchUp =
                options -> options.withoutSwitch().catchUp("id", Duration.ofMillis(50), Duration.ofMillis(100));
        try (Pool pool = new Pool(database);
                RedisGuardStore store = RedisGuardStore.connect(redis.uri());
                GuardedTable first = catchUp.apply(guard(cutBy(firstCut, pool), store, "shop"))
                        .build()) {
            assertThat(first.awaitLive(Shop.LONG)).isTrue();
            try (GuardedTable second =
                    catchUp.apply(guard(cutBy(secondCut, pool), store, "shop")).build()) {
                Shop.until(() -> !letsThrough(second, 2000));
                secondCut.set(true);
                firstCut.set(true);
                database.execute("INSERT INTO items VALUES (2000, '')");

                Shop.until(() -> state(second) == State.LAGGING);
                assertThat(letsThrough(second, 2000)).isTrue();
                assertThat(second.column("id").stats().problem()).contains("catch-up");
                assertThat(second.feedStats().orElseThrow().lag()).isGreaterThan(Shop.CHECK_INTERVAL.multipliedBy(5));

                secondCut.set(false);
                Shop.until(() -> !letsThrough(first, 3000) && !letsThrough(second, 3000));
                assertThat(List.of(first, second)).allMatch(table -> letsThrough(table, 2000));
                assertThat(second.feedStats().orElseThrow().leader()).isTrue();
                assertThat(first.feedStats().orElseThrow().leader()).isFalse();
            }
        }
    }

    @Test
    void guardsOnOneDatabaseReadTheirSwitchesInOneQuery() throws Exception {
        AtomicInteger borrowed = new AtomicInteger();
        List<GuardedTable> guards = new ArrayList<>();
        try (Pool pool = new Pool(database);
                RedisGuardStore store = RedisGuardStore.connect(redis.uri())) {
            for (int i = 0; i < 20; i++) {
                ConnectionSource own = () -> {
                    borrowed.incrementAndGet();
                    return pool.open();
                };
                guards.add(guard(own, store, "shop-" + i).rebuildOnlyOnRequest().build());
            }
            database.execute("CREATE TABLE bloomery_switch (guard varchar(100) PRIMARY KEY, flips bigint NOT NULL)");
            borrowed.set(0);
            long began = System.nanoTime();

            for (int i = 0; i < 5; i++) {
                GuardedTable switched = guards.get(i);
                database.execute("INSERT INTO bloomery_switch VALUES ('shop-" + i + "', 1)");
                Shop.until(() -> state(switched) == State.OFF);
            }

            long intervals = (System.nanoTime() - began) / Shop.CHECK_INTERVAL.toNanos() + 2;
            assertThat(borrowed.get()).isLessThanOrEqualTo(3 * (int) intervals);
            assertThat(guards.subList(5, 20)).noneMatch(table -> state(table) == State.OFF);
        } finally {
            guards.forEach(GuardedTable::close);
        }
    }

    @Test
    void scansThatHangDelayNoOtherTablesLease() throws Exception {
        database.execute("CREATE TABLE locked (id bigint)");
        List<GuardedTable> stuck = new ArrayList<>();
        try (Pool pool = new Pool(database);
                RedisGuardStore store = RedisGuardStore.connect(redis.uri());
                GuardedTable healthy = guard(pool, store, "shop").build();
                Connection locker = database.connect()) {
            assertThat(healthy.awaitLive(Shop.LONG)).isTrue();
            for (int i = 0; i < 12; i++) {
                stuck.add(GuardedTable.builder(pool, "locked")
                        .columns("id")
                        .shared(store)
                        .name("locked-" + i)
                        .checkInterval(Shop.CHECK_INTERVAL)
                        .rebuildOnlyOnRequest()
                        .build());
            }
            locker.setAutoCommit(false);
            locker.createStatement().execute("LOCK TABLE locked");
            stuck.forEach(GuardedTable::requestRebuild);
            Shop.until(() -> stuck.stream()
                            .filter(table -> table.column("id").stats().rebuilding())
                            .count()
                    == 8);

            long began = System.nanoTime();
            Shop.until(
                    () -> System.nanoTime() - began > 6 * Shop.CHECK_INTERVAL.toNanos() && !letsThrough(healthy, 2000));
            assertThat(stuck).allMatch(table -> table.column("id").stats().rebuilds() == 0);
        } finally {
            stuck.forEach(GuardedTable::close);
        }
    }

    @Test
    void oneDamagedRecordFailsNoOtherGuard() throws Exception {
        redis.call("SET", "bloomery-guard:{damaged}:board", "text");
        try (Pool pool = new Pool(database);
                RedisGuardStore store = RedisGuardStore.connect(redis.uri());
                GuardedTable damaged = guard(pool, store, "damaged").build();
                GuardedTable healthy = guard(pool, store, "shop").build()) {
            assertThat(healthy.awaitLive(Shop.LONG)).isTrue();
            assertThat(damaged.column("id").stats().problem()).contains("WRONGTYPE");
        }
    }
}
