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
import org.junit.jupiter.params.ParameterizedTest;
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

    private Deduplicator join(Terms.Mode mode) {
        // The older consumer expects fewer keys, so the two add stages of different sizes and lines.
        terms = new Terms(group.name, Duration.ofHours(1), 10_000, 1e-9, mode, Duration.ofMinutes(1));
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
    @EnumSource(names = {"FILTER_ONLY", "CHECK"})
    void eachRespectsTheOthersClaimsAndFindsItsKeys(Terms.Mode mode) {
        Deduplicator today = join(mode);
        for (int i = 0; i < keys.size(); i += 3) {
            DedupKey older = keys.get(i);
            DedupKey newer = keys.get(i + 1);
            // The older consumer writes between today's claim and its release, which must not undo that write.
            try (Claims claims = today.claim(List.of(newer))) {
                assertThat(claimAsReleased(newer)).isEqualTo(BUSY);
                assertThat(claimAsReleased(older)).isEqualTo(COLD);
                assertThat(group.run(today, older.key())).isEqualTo(Outcome.BUSY);
                group.work(older.key());
                assertThat(released("release", older, true)).isZero();
                claims.run(newer, () -> group.work(newer.key()));
            }
            group.run(today, keys.get(i + 2).key());
        }
        long unknown = today.stats().unknown();
        for (DedupKey key : keys) {
            assertThat(group.run(today, key.key())).isEqualTo(Outcome.DUPLICATE);
            assertThat(claimAsReleased(key)).isEqualTo(MAYBE);
        }
        assertThat(today.stats().unknown()).as("keys that the filter lacked").isEqualTo(unknown);
        assertThat(group.effects).hasValue(keys.size());
    }

    @ParameterizedTest
    @EnumSource(names = {"FILTER_ONLY", "CHECK"})
    void theKeysOfOneBatchMayShareAShardAndItsLines(Terms.Mode mode) {
        Deduplicator today = join(mode);
        for (int from = 0; from < keys.size(); from += 8) {
            List<DedupKey> batch = keys.subList(from, from + 8);
            try (Claims claims = today.claim(batch)) {
                batch.forEach(key -> claims.run(key, () -> {}));
            }
        }
        assertThat(keys.stream().map(this::claimAsReleased)).containsOnly(MAYBE);
    }
}
