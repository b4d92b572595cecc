package dev.bloomery.redis.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.KeyType;
import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.Outcome;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.internal.link.LazyConnection;
import dev.bloomery.redis.internal.link.Script;
import dev.bloomery.testkit.RedisServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Today's consumers beside one that runs the first release's scripts, which {@code released/} keeps unchanged. */
class SideBySideTest {
    private static final Script RELEASED =
            Script.onPrimary(SideBySideTest.class, "released/shard.lua", "released/keys.lua");
    private static final KeyHasher<String> HASHER = Internals.hasher(KeyType.strings(), 0);
    private static final long MAYBE = 1;
    private static final long COLD = 2;
    private static final long BUSY = 3;

    /** Enough keys of one shard to fill several stages. */
    private final List<DedupKey> keys = IntStream.iterate(0, i -> i + 1)
            .mapToObj(i -> "k" + i)
            .filter(key -> Shards.of(HASHER.hash(key)) == 0)
            .limit(1200)
            .map(DedupKey::of)
            .toList();

    private final RedisServer redis = RedisServer.start();
    private final Group group = new Group(redis.uri());
    private final LazyConnection connection = LazyConnection.to(() -> RedisStore.connect(redis.uri(), Group.LONG));
    private Terms terms;
    private Shards shards;

    SideBySideTest() throws IOException {}

    @AfterEach
    void stop() {
        group.close();
        connection.close();
        redis.close();
    }

    /** If the older consumer does not expect 100,000 keys too, the two add stages of different sizes and lines. */
    private Deduplicator join(Terms.Mode mode, int olderKeys) {
        terms = new Terms(group.name, Duration.ofHours(1), olderKeys, 1e-9, mode, Duration.ofMinutes(1));
        shards = new Shards(terms);
        return group.join(builder -> (terms.putFirst()
                        ? builder.confirmWith(group.done::contains).fpp(1e-9)
                        : builder.filterOnly(1e-9))
                .expectedKeys(100_000));
    }

    private long released(String operation, DedupKey key, boolean put) {
        long hash = HASHER.hash(key.key());
        ByteBuffer entry = ByteBuffer.allocate(98).order(ByteOrder.LITTLE_ENDIAN);
        entry.put((byte) 1).put((byte) (put ? 1 : 0));
        for (int line = 0; line < 8; line++) {
            entry.putInt((int) Shards.pick(hash, line)).putLong(Shards.bits(hash, line));
        }
        return (Long) connection
                .eval(
                        RELEASED,
                        List.of(shards.name(0), shards.claim(key, hash)),
                        List.of(shards.settings(), "0123456789abcdef", operation, entry.array()))
                .join()
                .get(0);
    }

    private long claimAsReleased(DedupKey key) {
        return released("claim", key, terms.putFirst());
    }

    @ParameterizedTest
    @CsvSource({"FILTER_ONLY, 10000", "FILTER_ONLY, 100000", "CHECK, 10000", "CHECK, 100000"})
    void eachRespectsTheOthersClaimsAndFindsItsKeys(Terms.Mode mode, int olderKeys) {
        Deduplicator today = join(mode, olderKeys);
        List<DedupKey> some = keys.subList(0, 360);
        for (int i = 0; i < some.size(); i += 3) {
            DedupKey older = some.get(i);
            DedupKey newer = some.get(i + 1);
            // The older consumer writes between today's claim and its release, which must not undo that write.
            try (Claims claims = today.claim(List.of(newer))) {
                assertThat(claimAsReleased(newer)).isEqualTo(BUSY);
                assertThat(claimAsReleased(older)).isEqualTo(COLD);
                assertThat(group.run(today, older.key())).isEqualTo(Outcome.BUSY);
                group.work(older.key());
                assertThat(released("release", older, true)).isZero();
                claims.run(newer, () -> group.work(newer.key()));
            }
            group.run(today, some.get(i + 2).key());
        }
        long unknown = today.stats().unknown();
        for (DedupKey key : some) {
            assertThat(group.run(today, key.key())).isEqualTo(Outcome.DUPLICATE);
            assertThat(claimAsReleased(key)).isEqualTo(MAYBE);
        }
        assertThat(today.stats().unknown()).as("keys that the filter lacked").isEqualTo(unknown);
        assertThat(group.effects).hasValue(some.size());
    }

    @ParameterizedTest
    @EnumSource(names = {"FILTER_ONLY", "CHECK"})
    void theKeysOfOneBatchMayShareAShardAndItsLines(Terms.Mode mode) {
        Deduplicator today = join(mode, 100_000);
        for (int from = 0; from < keys.size(); from += 8) {
            List<DedupKey> batch = keys.subList(from, from + 8);
            try (Claims claims = today.claim(batch)) {
                batch.forEach(key -> claims.run(key, () -> {}));
            }
        }
        assertThat(redis.call("INFO", "commandstats"))
                .as("puts that the client did not prepare")
                .containsPattern("cmdstat_bitfield:calls=\\d{1,3},");
        assertThat(keys.stream().map(this::claimAsReleased)).containsOnly(MAYBE);
    }

    /** The other's put moves the count to just what the batch's second key expects after the first. */
    @Test
    void aPutBetweenABatchsClaimAndItsReleaseIsNotUndone() {
        Deduplicator today = join(Terms.Mode.FILTER_ONLY, 100_000);
        for (int from = 0; from < keys.size(); from += 3) {
            List<DedupKey> batch = keys.subList(from, from + 2);
            try (Claims claims = today.claim(batch)) {
                batch.forEach(key -> claims.run(key, () -> {}));
                released("put", keys.get(from + 2), true);
            }
        }
        assertThat(keys.stream().map(this::claimAsReleased)).containsOnly(MAYBE);
    }
}
