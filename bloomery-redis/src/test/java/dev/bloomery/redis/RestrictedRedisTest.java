package dev.bloomery.redis;

import static dev.bloomery.redis.Fixtures.PATIENCE;
import static dev.bloomery.redis.Fixtures.assertAnswers;
import static dev.bloomery.redis.Fixtures.await;
import static dev.bloomery.redis.Fixtures.connect;
import static dev.bloomery.redis.Fixtures.filled;
import static dev.bloomery.redis.Fixtures.refill;
import static dev.bloomery.redis.Fixtures.strings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.Outcome;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.GuardedWrite;
import dev.bloomery.redis.dedup.RedisDedupStore;
import dev.bloomery.redis.guard.RedisGuardStore;
import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that allow scripts less than a stock Redis does. */
class RestrictedRedisTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            user default on nopass ~* +@all -info       | may not call INFO
            user default on nopass ~* +@all -time       | may not call TIME
            rename-command TIME ""                      | may not call TIME
            user default on nopass ~* +@all -@scripting | refuses EVAL
            """)
    void aMissingCommandIsNamedAtStartUp(String setting, String words) throws IOException {
        try (RedisServer server = RedisServer.start(setting);
                RedisClient client = RedisClient.create(server.uri())) {
            for (ThrowingCallable start : List.<ThrowingCallable>of(
                    () -> connect(server.uri()),
                    () -> RedisStore.using(client),
                    () -> RedisGuardStore.connect(server.uri()),
                    () -> RedisDedupStore.connect(server.uri()))) {
                assertThatIllegalStateException().isThrownBy(start).withMessageContaining(words);
            }
        }
    }

    @Test
    void aMissingCommandIsNamedWhenRedisIsFirstReachedAfterStartUp() throws Exception {
        try (RedisServer server = RedisServer.start("user default on nopass ~* +@all -time")) {
            server.kill();
            try (RedisGuardStore guards = RedisGuardStore.connect(server.uri());
                    GuardedTable table = guard(guards);
                    RedisDedupStore dedups = RedisDedupStore.connect(server.uri());
                    Deduplicator dedup = deduplicator(dedups)) {
                server.restart();
                await("the guard names it", () -> table.stats().toString().contains("may not call TIME"));
                await(
                        "the deduplicator names it",
                        () -> dedup.stats().toString().contains("may not call TIME"));

                server.call("ACL", "SETUSER", "default", "+time");
                assertThat(table.awaitLive(PATIENCE)).isTrue();
            }
        }
    }

    @Test
    void anAclUserWithOnlyItsOwnKeysIsNotRefused() throws IOException {
        try (RedisServer server = RedisServer.start("user default on nopass ~bloomery:{mine* +@all");
                RedisStore store = connect(server.uri())) {
            assertAnswers(filled(strings(store, "mine")));
        }
    }

    /** To a client that takes it for a single server, a cluster of one node is such a proxy. */
    @Test
    void everythingWorksWhereAScriptsKeysMustShareASlot() throws Exception {
        try (RedisServer server = RedisServer.start("cluster-enabled yes");
                RedisClient client = RedisClient.create(server.uri())) {
            server.call(Stream.concat(
                            Stream.of("CLUSTER", "ADDSLOTS"),
                            IntStream.range(0, 16_384).mapToObj(Integer::toString))
                    .toArray(String[]::new));
            server.await("cluster_state:ok", "CLUSTER", "INFO");
            try (RedisStore store = RedisStore.using(client, PATIENCE)) {
                RedisFilter<String> filter = filled(strings(store, "f").localCopy());
                refill(filter);
                assertAnswers(filter);
                assertThat(store.delete("f")).isTrue();

                RedisGuardStore guards = RedisGuardStore.using(store, RedisGuardStore.DEFAULT_LEASE);
                try (GuardedTable one = guard(guards)) {
                    assertThat(one.awaitLive(PATIENCE)).isTrue();
                    try (GuardedWrite write = GuardedWrite.begin()) {
                        IntStream.range(0, 100).forEach(id -> write.put(one.column("id"), (long) id));
                        write.commit(() -> {});
                    }
                }

                guards.erase("items");

                try (Deduplicator dedup = deduplicator(RedisDedupStore.using(store))) {
                    assertThat(Stream.of("a", "b", "a").map(key -> dedup.run(key, () -> {})))
                            .containsExactly(Outcome.PROCESSED, Outcome.PROCESSED, Outcome.DUPLICATE);
                }
                assertThat(server.call("INFO", "errorstats"))
                        .as("only the check at start-up is refused")
                        .containsPattern("errorstat_CROSSSLOT:count=1\\b");
            }
        }
    }

    private static GuardedTable guard(RedisGuardStore store) throws SQLException {
        TestDatabase database =
                SqlServer.POSTGRESQL.newDatabase().execute("CREATE TABLE items (id bigint PRIMARY KEY)");
        return GuardedTable.builder(database::connect, "items")
                .columns("id")
                .shared(store)
                .name("items")
                .maxWriteTime(Duration.ofSeconds(1))
                .checkInterval(Duration.ofMillis(150))
                .build();
    }

    private static Deduplicator deduplicator(RedisDedupStore store) {
        return Deduplicator.builder()
                .name("orders")
                .window(Duration.ofHours(1))
                .expectedKeys(10_000)
                .filterOnly(1e-6)
                .shared(store)
                .build();
    }
}
