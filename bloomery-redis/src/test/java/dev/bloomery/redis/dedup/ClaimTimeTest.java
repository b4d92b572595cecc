package dev.bloomery.redis.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.Outcome;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.dedup.spi.Verdict;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.internal.link.LazyConnection;
import dev.bloomery.testkit.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The edges of a claim's time, on a clock that the test moves, and the threads that keep claims alive. */
class ClaimTimeTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final long CLAIM = HOUR.toNanos();

    private final RedisServer redis = RedisServer.start();
    /** It overflows during each test, as {@link System#nanoTime} may. */
    private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 1000);

    private final RedisDedupStore store =
            new RedisDedupStore(LazyConnection.to(() -> RedisStore.connect(redis.uri(), Group.LONG)), nanos::get);
    private final Memory memory = store.open(new Terms("edges", HOUR, 1000, 0.01, Terms.Mode.CHECK, HOUR));

    ClaimTimeTest() throws IOException {}

    @AfterEach
    void stop() {
        memory.close();
        store.close();
        redis.close();
    }

    private RedisHold claim(String key) {
        return (RedisHold) memory.claim(new DedupKey[] {DedupKey.of(key)}, new long[] {key.hashCode()});
    }

    /** Returns after the reply to any renewal, because replies arrive in order. */
    private void renewAfter(long elapsed, RedisHold claims) {
        nanos.addAndGet(elapsed);
        claims.renewIfDue();
        claim("next").release(new boolean[1]);
    }

    private void assertLastsFor(long left, RedisHold claims) {
        nanos.addAndGet(left);
        assertThat(claims.verdict(0)).isEqualTo(Verdict.UNKNOWN);
        nanos.incrementAndGet();
        assertThat(claims.verdict(0)).isEqualTo(Verdict.BUSY);
    }

    @Test
    void aClaimIsNotRenewedBeforeAQuarterOfItsTimeAndEndsAfterAllOfIt() {
        RedisHold claims = claim("a");
        renewAfter(CLAIM / 4 - 1, claims);
        assertLastsFor(CLAIM - (CLAIM / 4 - 1), claims);
    }

    @Test
    void aRenewalCountsFromWhenItWasSent() {
        RedisHold claims = claim("a");
        renewAfter(CLAIM / 4, claims);
        assertLastsFor(CLAIM, claims);
    }

    @Test
    void aRenewalThatFindsTheClaimGoneEndsItAtOnce() {
        RedisHold claims = claim("a");
        redis.call("DEL", "bloomery-dedup:{edges:0}:claim::a");
        renewAfter(CLAIM / 4, claims);
        assertThat(claims.verdict(0)).isEqualTo(Verdict.BUSY);
        assertThat(claims.release(new boolean[1])).isOne();
    }

    @Test
    void aShardThatIsLostDuringTheWorkGetsItsKeyBackAtTheRelease() {
        claim("other").release(new boolean[1]);
        RedisHold claims = claim("a");
        redis.call("DEL", "bloomery-dedup:{edges:0}");
        claim("other").release(new boolean[1]);
        assertThat(claims.release(new boolean[] {true})).isZero();
        assertThat(claim("a").verdict(0)).isEqualTo(Verdict.MAYBE);
    }

    @Test
    void manyDeduplicatorsShareAFewThreadsAndStuckWarmingsDelayNoRenewal() throws Exception {
        CountDownLatch stuck = new CountDownLatch(4);
        CountDownLatch end = new CountDownLatch(1);
        List<Deduplicator> all = new ArrayList<>();
        try (RedisDedupStore real = RedisDedupStore.connect(() -> RedisStore.connect(redis.uri(), Group.LONG))) {
            for (int i = 0; i < 40; i++) {
                all.add(Deduplicator.builder()
                        .name("many-" + i)
                        .window(HOUR)
                        .expectedKeys(1000)
                        .claimTime(Duration.ofMillis(200))
                        .confirmWith(key -> false)
                        .warmFrom((window, keys) -> {
                            stuck.countDown();
                            end.await();
                        })
                        .shared(real)
                        .build());
            }
            stuck.await();
            try (Claims claims = all.get(0).claim(List.of(DedupKey.of("a")))) {
                redis.call("FLUSHALL");
                Group.until(() -> redis.call("KEYS", "*:claim:*").endsWith(":a"));
                assertThat(claims.run(DedupKey.of("a"), () -> {})).isNotEqualTo(Outcome.DUPLICATE);
            }
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().startsWith("bloomery-dedup"))
                    .hasSizeBetween(4, 15);
        } finally {
            end.countDown();
            all.forEach(Deduplicator::close);
        }
    }
}
