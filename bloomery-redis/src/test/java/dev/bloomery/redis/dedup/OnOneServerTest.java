package dev.bloomery.redis.dedup;

import static dev.bloomery.dedup.Outcome.BUSY;
import static dev.bloomery.dedup.Outcome.DUPLICATE;
import static dev.bloomery.dedup.Outcome.PROCESSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.KeyType;
import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.DedupStats.State;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.internal.Internals;
import dev.bloomery.testkit.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OnOneServerTest extends SharedContract {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private static RedisServer redis;

    OnOneServerTest() {
        super(List.of(redis));
    }

    @BeforeAll
    static void start() throws IOException {
        redis = RedisServer.start();
    }

    @AfterAll
    static void stop() {
        redis.close();
    }

    @Test
    void aThreeSecondHandlerKeepsItsOneSecondClaim() throws Exception {
        Deduplicator owner = group.join(builder -> builder.filterOnly(1e-9).claimTime(SECOND));
        Deduplicator other = group.filterOnly();
        owner.run("a", () -> {
            for (int redelivery = 0; redelivery < 2; redelivery++) {
                Thread.sleep(1500);
                assertThat(group.run(other, "a")).isEqualTo(BUSY);
            }
            group.work("a");
        });
        assertThat(group.run(other, "a")).isEqualTo(DUPLICATE);
        assertThat(group.effects).hasValue(1);
    }

    @Test
    void aSilentOwnersClaimExpiresAndItCannotUseOrClearTheNextOne() {
        Deduplicator former = group.join(builder -> builder.filterOnly(1e-9).claimTime(SECOND));
        Deduplicator next = group.filterOnly();
        Claims stale = former.claim(List.of(A));
        former.close();

        try (Claims fresh = next.claim(A, Group.LONG)) {
            assertThat(stale.run(A, () -> group.work("a"))).isEqualTo(BUSY);
            stale.close();
            assertThat(former.stats().lostClaims()).isOne();
            assertThat(group.run(next, "a")).isEqualTo(BUSY);
            assertThat(fresh.run(A, () -> group.work("a"))).isEqualTo(PROCESSED);
        }
        assertThat(group.effects).hasValue(1);
    }

    @Test
    void workUnderWayDuringAFlushGetsItsClaimAndItsKeyBack() throws Exception {
        Deduplicator dedup = group.warmed();
        dedup.run("a", () -> {
            redis.call("FLUSHALL");
            Group.until(() -> redis.call("KEYS", "*:claim:*").endsWith(":a"));
            assertThat(group.run(dedup, "a")).isEqualTo(BUSY);
            group.run(dedup, "notices the loss");
            assertThat(dedup.awaitWarm(Group.LONG)).isTrue();
            group.work("a");
        });
        assertThat(group.run(dedup, "a")).as("the warming missed it").isEqualTo(DUPLICATE);
        assertThat(dedup.stats().lostClaims()).isOne();
    }

    @Test
    void aWarmingThatALossInterruptsDoesNotCount() throws Exception {
        for (int i = 0; i < 5000; i++) {
            group.done.add("k" + i);
        }
        AtomicInteger scans = new AtomicInteger();
        Semaphore second = new Semaphore(0);
        Deduplicator dedup = group.join(builder -> builder.confirmWith(group.done::contains)
                .claimTime(Duration.ofMillis(100))
                .warmFrom((window, keys) -> {
                    if (scans.incrementAndGet() == 2) {
                        second.acquire();
                    }
                    group.done.forEach(keys);
                    if (scans.get() == 1) {
                        redis.call("FLUSHALL");
                    }
                }));
        Group.until(() -> scans.get() == 2);
        assertThat(dedup.stats().state()).isEqualTo(State.COLD);
        assertThat(group.run(dedup, 0, 1000)).doesNotContain(PROCESSED);
        second.release();
        assertThat(dedup.awaitWarm(Group.LONG)).isTrue();
        assertThat(group.run(dedup, 0, 5000)).doesNotContain(PROCESSED);
    }

    @Test
    void aKeyIsKeptForItsWindowAndThenItsMemoryIsFreed() throws Exception {
        Deduplicator dedup = group.join(builder -> builder.filterOnly(1e-9).window(Duration.ofSeconds(2)));
        long before = System.nanoTime();
        group.run(dedup, 0, 1000);
        assertThat(bytes()).isGreaterThan(256 * 534);
        Group.until(() -> group.run(dedup, "k0") == PROCESSED);
        assertThat(Duration.ofNanos(System.nanoTime() - before)).isGreaterThan(Duration.ofSeconds(2));
        Group.until(() -> bytes() == 256 * 534);
        assertThat(dedup.awaitWarm(Group.LONG)).as("it has watched a window").isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void workThatOutlastsItsStagePutsItsKeyInALaterOne(boolean confirmed) throws Exception {
        Deduplicator dedup =
                group.join(builder -> (confirmed ? builder.confirmWith(key -> false) : builder.filterOnly(1e-9))
                        .window(Duration.ofSeconds(2)));
        List<DedupKey> keys = keysOfOneShard(2);
        dedup.run(keys.get(0), () -> {});
        long[] ended = {0};
        dedup.run(keys.get(1), () -> {
            Thread.sleep(600);
            ended[0] = System.currentTimeMillis();
        });
        String newestCloses =
                "local s = redis.call('GET', KEYS[1]) return (struct.unpack('<d', s, 42 + 29 * s:byte(70)))";
        assertThat(Long.parseLong(redis.call("EVAL", newestCloses, "1", "bloomery-dedup:{" + group.name + ":0}")))
                .isGreaterThan(ended[0]);
    }

    private long bytes() {
        String sum = "local n = 0 for i = 0, 255 do n = n + redis.call('STRLEN', ARGV[1] .. i .. '}') end return n";
        return Long.parseLong(redis.call("EVAL", sum, "0", "bloomery-dedup:{" + group.name + ":"));
    }

    /** The smallest filter has room for 1,024 keys a shard, so this overfills one shard with chosen keys. */
    private List<DedupKey> keysOfOneShard(int count) {
        var hasher = Internals.hasher(KeyType.strings(), 0);
        return IntStream.iterate(0, i -> i + 1)
                .mapToObj(i -> "k" + i)
                .filter(key -> Shards.of(hasher.hash(key)) == 0)
                .limit(count)
                .map(DedupKey::of)
                .toList();
    }

    private static void runAll(Deduplicator dedup, List<DedupKey> keys) {
        for (int from = 0; from < keys.size(); from += 100) {
            List<DedupKey> batch = keys.subList(from, from + 100);
            try (Claims claims = dedup.claim(batch)) {
                batch.forEach(key -> claims.run(key, () -> {}));
            }
        }
    }

    @Test
    void anOverfilledShardDropsNothingAndSaysSo() throws Exception {
        Deduplicator dedup = group.filterOnly();
        List<DedupKey> keys = keysOfOneShard(5000);
        runAll(dedup, keys);
        assertThat(dedup.stats().processed()).isEqualTo(5000);
        assertThat(dedup.run(keys.get(0), () -> {})).as("an earlier stage").isEqualTo(DUPLICATE);
        assertThat(dedup.run(keys.get(4999), () -> {})).isEqualTo(PROCESSED);
        Deduplicator observer = group.filterOnly();
        Group.until(() -> observer.stats().state() == State.SATURATED);
    }

    @Test
    void aFullShardKeepsItsRate() {
        Deduplicator dedup = group.join(builder -> builder.filterOnly(0.01));
        List<DedupKey> keys = keysOfOneShard(6000);
        runAll(dedup, keys.subList(0, 1000));
        int hits = 0;
        for (int from = 1000; from < 6000; from += 1000) {
            List<DedupKey> absent = keys.subList(from, from + 1000);
            try (Claims claims = dedup.claim(absent)) {
                for (DedupKey key : absent) {
                    try {
                        claims.run(key, () -> {
                            throw new IOException("keeps the key out of the filter");
                        });
                        hits++;
                    } catch (IOException missed) {
                        assertThat(missed).hasMessageContaining("keeps");
                    }
                }
            }
        }
        assertThat(hits).isBetween(1, 50);
    }

    @Test
    void processesWithOtherSettingsShareOnlyWhatIsSafe() {
        group.run(group.filterOnly(), "a");
        Deduplicator resized = group.join(builder -> builder.filterOnly(1e-9).expectedKeys(5_000_000));
        assertThat(group.run(resized, "a")).isEqualTo(DUPLICATE);

        Deduplicator stricter = group.join(builder -> builder.filterOnly(1e-10));
        assertThat(List.of(group.run(stricter, "a"), group.run(stricter, "a"))).containsExactly(PROCESSED, DUPLICATE);

        group.confirmed().claim(List.of(DedupKey.of("never done"))).close();
        assertThat(group.run(resized, "never done")).isEqualTo(PROCESSED);
    }

    @Test
    void aScopedCheckDoesNotTrustAFilterThatIgnoredScopes() {
        DedupKey key = DedupKey.of("group/topic", "a");
        group.warmed().run(key, () -> group.work("a"));
        Deduplicator scoped = group.join(builder -> builder.confirmScopedWith(any -> group.done.contains(any.key())));
        assertThat(scoped.run(key, () -> group.work("a"))).isEqualTo(DUPLICATE);
    }

    @Test
    void aClaimThatLapsesDuringTheExactCheckStartsNoWork() {
        Deduplicator next = group.confirmed();
        Deduplicator[] slow = new Deduplicator[1];
        slow[0] = group.join(builder -> builder.claimTime(SECOND).confirmWith(key -> {
            slow[0].close();
            group.run(next, 0, 1);
            return false;
        }));
        assertThat(group.run(slow[0], "k0")).isEqualTo(BUSY);
        assertThat(group.effects).hasValue(1);
    }

    @Test
    void aLongerWindowDoesNotTrustWhatAShorterOneWarmed() {
        group.warmed();
        Deduplicator longer =
                group.join(builder -> builder.confirmWith(key -> true).window(Duration.ofHours(2)));
        assertThat(group.run(longer, "done 90 minutes ago")).isEqualTo(DUPLICATE);
    }

    @Test
    void sizesAndRatesThatCannotBeKeptAreRefused() {
        assertThatThrownBy(() -> group.join(builder -> builder.filterOnly(1e-9).expectedKeys(500_000_000)))
                .hasMessageContaining("limit of 1 GiB");
        assertThatThrownBy(() -> group.join(builder -> builder.filterOnly(1e-16)))
                .hasMessageContaining("lowest possible rate");
    }
}
