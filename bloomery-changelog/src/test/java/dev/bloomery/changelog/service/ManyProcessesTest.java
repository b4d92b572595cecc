package dev.bloomery.changelog.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardStats.State;
import dev.bloomery.guard.GuardedReader;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.ValueCache;
import dev.bloomery.guard.ValueCodec;
import dev.bloomery.redis.guard.RedisGuardStore;
import dev.bloomery.testkit.RedisCluster;
import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Processes that share one reading of PostgreSQL's log through Redis. */
@Timeout(300)
@ResourceLock("postgresql")
class ManyProcessesTest {
    private static final ValueCodec<String> TEXT = new ValueCodec<>() {
        @Override
        public byte[] encode(String value) {
            return value.getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public String decode(byte[] bytes) {
            return new String(bytes, StandardCharsets.UTF_8);
        }
    };

    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private TestDatabase database;
    private RedisServer redis;

    @BeforeEach
    void startServers() throws Exception {
        database = Service.withItems(SqlServer.POSTGRESQL.newDatabase());
        redis = keep(RedisServer.start());
    }

    @AfterEach
    void stopAll() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        open.push(resource);
        return resource;
    }

    private Service start() {
        return start(options -> options);
    }

    private Service start(UnaryOperator<GuardedTable.Builder> options) {
        return keep(Service.following(database, redis.uri(), builder -> options.apply(builder.fpp(1e-6))));
    }

    private int slots() throws SQLException {
        return Integer.parseInt(
                database.text("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"));
    }

    private static void requireFoundAtOnce(long from, Service... services) throws SQLException {
        for (long id = from; id < from + 20; id++) {
            services[0].insert(id);
            for (int i = 0; i < services.length; i++) {
                assertThat(services[(int) (id + i) % services.length].finds(id)).isTrue();
            }
        }
    }

    @Test
    void oneProcessReadsAndScansForAllAndAnotherTakesOver() throws Exception {
        database.execute("CREATE TABLE orders (id int PRIMARY KEY, code text)");
        Service first = start(options -> options.expectedKeys(500_000)).awaitRejecting();
        Service second = start();
        GuardedTable firstOrders =
                keep(first.table("orders").follow(Service.logOf(database)).build());
        GuardedTable secondOrders =
                keep(second.table("orders").follow(Service.logOf(database)).build());
        requireFoundAtOnce(100, first, second);
        second.awaitRejecting();
        Service.awaitRejecting(secondOrders.column("id"));

        requireFoundAtOnce(200, first, second);
        assertThat(List.of(1L, 100L, 119L))
                .allMatch(id -> second.ids.getUncached(id, Optional::of).isPresent());
        assertThat(second.ids.stats().rebuilds()).isZero();
        assertThat(List.of(second.items, secondOrders))
                .noneMatch(table -> table.feedStats().orElseThrow().leader());
        assertThat(slots()).isEqualTo(1);

        firstOrders.close();
        first.close();
        Service.until(() -> second.feed().leader());
        requireFoundAtOnce(300, second);
        requireFoundAtOnce(400, second.awaitRejecting());
        Service.until(() -> slots() == 1);
    }

    @Test
    void aTableThatTheLeaderDoesNotGuardIsFollowedByAProcessThatDoes() throws Exception {
        database.execute("CREATE TABLE orders (id int PRIMARY KEY, code text)");
        start().awaitRejecting();
        Guard<Object> orders = keep(start().table("orders")
                        .follow(Service.logOf(database))
                        .build())
                .column("id");

        Service.awaitRejecting(orders);
        database.execute("INSERT INTO orders VALUES (5, '')");

        assertThat(orders.getUncached(5, Optional::of)).isPresent();
    }

    @Test
    void aPausedLeaderIsReplacedAndHarmsNobodyWhenItWakes() throws Exception {
        LeaderProcess leader = keep(new LeaderProcess(database, redis.uri()));
        Service other = start().awaitRejecting();

        leader.signal("STOP");
        requireFoundAtOnce(100, other);
        Service.until(() -> other.feed().leader());
        requireFoundAtOnce(200, other.awaitRejecting());
        leader.signal("CONT");
        requireFoundAtOnce(300, other);

        Service.until(() -> slots() == 1);
        requireFoundAtOnce(400, other.awaitRejecting());
    }

    @Test
    void losingRedisMakesLookupsPassThroughAndNothingElse() throws Exception {
        Service first = start().awaitRejecting();
        Service second = start().awaitRejecting();

        redis.kill();
        first.items.write(Map.of("id", 50, "code", "c50"), () -> first.insert(50));
        requireFoundAtOnce(100, first, second);
        Service.until(() -> second.ids.stats().state() == State.UNREACHABLE && slots() == 0);
        second.items.write(Map.of("id", 51, "code", "c51"), () -> second.insert(51));
        redis.restart();

        requireFoundAtOnce(200, first.awaitRejecting(), second.awaitRejecting());
        for (long id : new long[] {50, 51, 100, 119}) {
            assertThat(first.finds(id) && second.finds(id)).isTrue();
        }
    }

    @Test
    void aProcessThatMissesRelayedEntriesFetchesTheFiltersAgain() throws Exception {
        Service first = start().awaitRejecting();
        Service second = start().awaitRejecting();
        String relay = redis.call("KEYS", "*:relay").strip();
        AtomicLong id = new AtomicLong(100);

        Service.until(() -> {
            first.insert(id.incrementAndGet());
            assertThat(first.finds(id.get())).isTrue();
            redis.call("XTRIM", relay, "MAXLEN", "0");
            assertThat(second.finds(id.get())).isTrue();
            return second.feed().resyncs() > 0;
        });

        second.awaitRejecting();
        assertThat(LongStream.rangeClosed(101, id.get()))
                .allMatch(key -> second.ids.getUncached(key, Optional::of).isPresent());
    }

    @Test
    void aProcessThatDoesNotLeadCanRebuildForAll() throws Exception {
        Service first = start().awaitRejecting();
        Service second = start().awaitRejecting();
        Service.until(() -> second.ids.getUncached(1L, Optional::of).isPresent());
        database.execute("DELETE FROM items WHERE id = 1");

        second.items.rebuild();

        Service.until(() -> first.ids.getUncached(1L, Optional::of).isEmpty());
        assertThat(first.ids.stats().rebuilds()).isEqualTo(1);
        assertThat(first.feed().resyncs() + second.feed().resyncs()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"in the process", "in the guard's Redis", "in another Redis"})
    void anUpdateByHandIsSeenThroughEveryCache(String where) throws Exception {
        start().awaitRejecting();
        Service reader = start().awaitRejecting();
        Duration day = Duration.ofDays(1);
        ValueCache<String> cache = switch (where) {
            case "in the process" -> ValueCache.inProcess(100, day);
            case "in the guard's Redis" -> ValueCache.shared(reader.redis, TEXT, day);
            default ->
                ValueCache.shared(
                        keep(RedisGuardStore.connect(keep(RedisServer.start()).uri())), TEXT, day);
        };
        GuardedReader<Object, String> codes = reader.ids.reader("code", cache);

        for (String change : List.of("", "", "; INSERT INTO items (id) SELECT generate_series(1000, 6000)")) {
            String code = UUID.randomUUID().toString();
            long hits = reader.ids.stats().cacheHits();
            Service.until(() -> codes.get(1L, id -> reader.select("id", id)).isPresent()
                    && reader.ids.stats().cacheHits() > hits + 50);

            database.execute("UPDATE items SET code = '" + code + "' WHERE id = 1" + change);

            Service.until(() -> codes.get(1L, id -> reader.select("id", id)).equals(Optional.of(code)));
        }
        long before = reader.ids.stats().cacheHits();
        Service.until(() -> codes.get(2L, id -> reader.select("id", id)).isPresent()
                && reader.ids.stats().cacheHits() > before);
        reader.ids.write(2L, () -> reader.execute("UPDATE items SET code = 'mine' WHERE id = 2"));
        assertThat(codes.get(2L, id -> reader.select("id", id))).contains("mine");
    }

    @Test
    void aCacheInAnotherRedisIsVoidedAfterItsOnlyReaderWasAway() throws Exception {
        Service leader = start().awaitRejecting();
        ValueCache<String> cache = ValueCache.shared(
                keep(RedisGuardStore.connect(keep(RedisServer.start()).uri())), TEXT, Duration.ofDays(1));
        Service before = start().awaitRejecting();
        GuardedReader<Object, String> cached = before.ids.reader("code", cache);
        Service.until(() -> cached.get(1L, id -> before.select("id", id)).isPresent()
                && before.ids.stats().cacheHits() > 500);
        before.close();
        database.execute("UPDATE items SET code = 'new' WHERE id = 1");
        requireFoundAtOnce(100, leader);

        Service after = start().awaitRejecting();
        GuardedReader<Object, String> codes = after.ids.reader("code", cache);
        Service.until(() -> codes.get(1L, id -> after.select("id", id)).equals(Optional.of("new")));
    }

    @Test
    void aRunningServiceMovesFromWrappedWritesToFollowingThroughTheSwitch() throws Exception {
        Service old =
                keep(new Service(database, redis.uri(), options -> options)).awaitRejecting();
        assertThatThrownBy(this::start).hasMessageContainingAll("follows the change log", "switch the guard off");

        old.items.switchOff();
        Service fresh = start();
        old.items.write(Map.of("id", 50, "code", "c50"), () -> old.insert(50));
        requireFoundAtOnce(100, fresh, old);
        old.close();
        fresh.items.switchOn();

        requireFoundAtOnce(200, fresh.awaitRejecting());
        assertThat(fresh.finds(50) && fresh.finds(100)).isTrue();
    }

    @Test
    void ifTheSwitchGoesOnTooEarlyTheOldProcessesTrustNoFilter() throws Exception {
        Service old =
                keep(new Service(database, redis.uri(), options -> options)).awaitRejecting();
        old.items.switchOff();
        Service fresh = start();

        // As if the old process had been the first to see the flip.
        redis.call(
                "HSET",
                "bloomery-guard:{shop.items}:board",
                "flips",
                "2",
                "heldUntil",
                Long.toString(Long.MAX_VALUE >> 12));
        old.items.switchOn();

        AtomicLong id = new AtomicLong(100);
        Service.until(() -> {
            fresh.insert(id.incrementAndGet());
            assertThat(old.finds(id.get()) && fresh.finds(id.get())).isTrue();
            return old.ids.stats().rebuilds() > 1 && old.ids.stats().state() == State.DISTRUSTED;
        });
        assertThat(fresh.ids.stats().problem()).contains("other settings");
    }

    @Test
    void aClusterRelaysTheLog() throws Exception {
        RedisCluster cluster = keep(new RedisCluster());
        Service first = keep(Service.following(database, cluster.uri(), options -> options))
                .awaitRejecting();
        Service second = keep(Service.following(database, cluster.uri(), options -> options))
                .awaitRejecting();

        requireFoundAtOnce(100, first, second);
    }
}
