package dev.bloomery.redis;

import static dev.bloomery.redis.Fixtures.CAPACITY;
import static dev.bloomery.redis.Fixtures.PATIENCE;
import static dev.bloomery.redis.Fixtures.STORED;
import static dev.bloomery.redis.Fixtures.assertAnswers;
import static dev.bloomery.redis.Fixtures.await;
import static dev.bloomery.redis.Fixtures.awaitState;
import static dev.bloomery.redis.Fixtures.chunks;
import static dev.bloomery.redis.Fixtures.connect;
import static dev.bloomery.redis.Fixtures.fileOf;
import static dev.bloomery.redis.Fixtures.filled;
import static dev.bloomery.redis.Fixtures.keys;
import static dev.bloomery.redis.Fixtures.refill;
import static dev.bloomery.redis.Fixtures.strings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.BloomFilter;
import dev.bloomery.redis.FilterStatus.State;
import dev.bloomery.testkit.RedisCluster;
import dev.bloomery.testkit.RedisServer;
import io.lettuce.core.cluster.RedisClusterClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("client")
class ClusterTest {
    private static RedisCluster cluster;
    private static RedisStore store;

    @BeforeAll
    static void start() throws IOException {
        cluster = new RedisCluster();
        store = connect(cluster.uri());
    }

    @AfterAll
    static void stop() {
        store.close();
        cluster.close();
    }

    private static List<String> allChunks(String name) {
        return cluster.masters().stream()
                .flatMap(master -> chunks(master, name).stream())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"u", "a{b}c", "a{}b", "a%7B%7Db", "}{", "用户 ']] *\n"})
    void anyNameWorks(String name) throws IOException {
        try (RedisFilter<String> filter =
                strings(store, name).expectedKeys(CAPACITY).localCopy().open()) {
            assertThat(filter.stats().estimatedKeys()).isZero();
            filter.putEach(STORED);
            assertAnswers(filter);
            BloomFilter<String> pulled = filter.pull();
            filter.push(pulled);
            assertThat(fileOf(filter.pull())).isEqualTo(fileOf(pulled));
            filter.expireAfter(Duration.ofHours(1));
        }
    }

    @Test
    void chunksSpreadOverAllMasters() {
        try (RedisFilter<String> filter =
                strings(store, "wide").expectedKeys(20_000_000).open()) {
            filter.putEach(STORED.subList(0, 500));
            boolean[] isNew = filter.putEachReportingNew(STORED);
            assertThat(IntStream.range(0, isNew.length)).allMatch(key -> isNew[key] == (key >= 500));
            assertAnswers(filter);
            assertThat(cluster.masters())
                    .allMatch(master -> chunks(master, "wide").size() >= 16);
            filter.delete();
            assertThat(allChunks("wide")).isEmpty();
        }
    }

    @Test
    void filtersOnAllMastersAreListed() {
        List<String> names = keys("listed", 12);
        names.forEach(name -> strings(store, name).openUnfilled().close());
        assertThat(cluster.masters())
                .noneMatch(master -> master.call("KEYS", "*listed*").isEmpty());
        assertThat(store.filters().keySet()).containsAll(names);
    }

    @Test
    void aReplacementWhoseSlotMovesStopsWaitingForWriters() {
        try (RedisFilter<String> filter =
                strings(store, "doomed").maxWriteTime(Duration.ofHours(1)).openUnfilled()) {
            CompletableFuture<?> replacing = CompletableFuture.runAsync(() -> filter.replace(1000, 0.01));
            String record = "bloomery:{doomed}:record";
            cluster.masterOf(record).await("next", "HKEYS", record);
            cluster.moveSlotOf(allChunks("doomed").get(0));
            assertThat(replacing).failsWithin(PATIENCE).withThrowableThat().withMessageContaining("cannot go live");
            assertThat(filter.check().replacing()).isFalse();
        }
    }

    @Test
    void flushedScriptsAndMovedSlotsGiveNoErrorAndNoFalseNo() {
        try (RedisFilter<String> filter = filled(strings(store, "moved").lease(Duration.ofMillis(5)))) {
            cluster.masters().forEach(master -> master.call("SCRIPT", "FLUSH"));
            assertAnswers(filter);

            AtomicBoolean done = new AtomicBoolean();
            CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> {
                for (int round = 0; !done.get(); round++) {
                    List<String> fresh = keys("round-" + round, 50);
                    filter.putEach(fresh);
                    assertThat(filter.lookupEach(fresh)).doesNotContain(Answer.ABSENT);
                }
            });
            cluster.moveSlotOf(allChunks("moved").get(0));
            cluster.masters().forEach(master -> master.call("SCRIPT", "FLUSH"));
            cluster.moveSlotOf("bloomery:{moved}:record");
            done.set(true);
            traffic.join();

            awaitState(filter, State.DAMAGED);
            refill(filter);
            assertAnswers(filter);
        }
    }

    @Test
    void anOlderSnapshotOfOneMasterIsDistrusted() throws IOException {
        try (RedisFilter<String> filter =
                strings(store, "old").expectedKeys(10_000_000).open()) {
            List<RedisServer> others = new ArrayList<>(cluster.masters());
            others.remove(cluster.masterOf("bloomery:{old}:record"));
            others.get(0).call("SAVE");
            filter.putEach(STORED);
            others.get(0).kill();
            others.get(0).restart();
            cluster.awaitReady();

            await("the damage is found", () -> {
                assertThat(filter.lookupEach(STORED)).containsOnly(Answer.UNKNOWN);
                return filter.status().state() == State.DAMAGED;
            });
            refill(filter);
            assertAnswers(filter);
        }
    }

    @Test
    void anAclUserNeedsOnlyTheDocumentedRules() {
        String[] user = ("ACL SETUSER app on >secret " + ConnectionTest.RULES + " +cluster|nodes").split(" ");
        cluster.masters().forEach(master -> master.call(user));
        try (RedisStore limited = connect(cluster.uri().replace("//", "//app:secret@"))) {
            assertAnswers(filled(strings(limited, "acl")));
        }
    }

    @Test
    void worksWithTheApplicationsClient() {
        try (RedisClusterClient client = RedisClusterClient.create(cluster.uri());
                RedisStore own = RedisStore.using(client, PATIENCE)) {
            assertAnswers(filled(strings(own, "own")));
        }
    }
}
