package dev.bloomery.redis;

import static dev.bloomery.redis.Fixtures.CAPACITY;
import static dev.bloomery.redis.Fixtures.OTHERS;
import static dev.bloomery.redis.Fixtures.STORED;
import static dev.bloomery.redis.Fixtures.assertAnswers;
import static dev.bloomery.redis.Fixtures.assertDoesNotKnow;
import static dev.bloomery.redis.Fixtures.await;
import static dev.bloomery.redis.Fixtures.awaitState;
import static dev.bloomery.redis.Fixtures.chunks;
import static dev.bloomery.redis.Fixtures.fileOf;
import static dev.bloomery.redis.Fixtures.filled;
import static dev.bloomery.redis.Fixtures.keys;
import static dev.bloomery.redis.Fixtures.redisKeys;
import static dev.bloomery.redis.Fixtures.refill;
import static dev.bloomery.redis.Fixtures.strings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.BloomFilter;
import dev.bloomery.FilterStats;
import dev.bloomery.KeyType;
import dev.bloomery.redis.FilterStatus.State;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisFilterTest extends OnOneServer {
    @Test
    void anIteratorMayReuseOneArray() {
        RedisFilter<byte[]> filter =
                store.filter("bytes", KeyType.bytes()).expectedKeys(1000).open();
        byte[] buffer = new byte[1];
        Iterable<byte[]> keys = () -> IntStream.range(0, 3)
                .mapToObj(i -> {
                    buffer[0] = (byte) i;
                    return buffer;
                })
                .iterator();

        assertThat(filter.putEachReportingNew(keys)).containsExactly(true, true, true);
        assertThat(filter.mightContain(new byte[] {0})).isTrue();
    }

    @Test
    void anotherProcessSeesEveryPut() {
        RedisFilter<String> filter = filled(ours());
        RedisFilter<String> other = theirs().attach();
        assertAnswers(other);
        assertThat(filter.put("")).isTrue();
        assertThat(other.put("")).isFalse();
        assertThat(other.mightContainEach(List.of("a", "", "b"))).containsExactly(false, true, false);
        assertThat(other.lookupEach(List.of())).isEmpty();
        assertThat(otherStore.keyTypeId("f")).contains("string");
        assertThat(otherStore.keyTypeId("g")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1000000, 0.01", "300000, 1e-6", "50000, 1e-12", "10, 0.01", "2000000, 0.2"})
    void holdsTheBitsOfAHeapFilterAndGivesItsAnswersInOrder(long capacity, double fpp) throws IOException {
        RedisFilter<String> filter = ours().expectedKeys(capacity).fpp(fpp).open();
        BloomFilter<String> heap = BloomFilter.create(KeyType.strings(), capacity, fpp);
        List<String> asked = keys("key", 9000);
        List<String> put = asked.stream()
                .filter(key -> key.endsWith("7"))
                .limit(3 * capacity)
                .toList();
        filter.putEach(put);
        heap.putEach(put);

        assertThat(fileOf(filter.pull())).isEqualTo(fileOf(heap));
        assertThat(filter.mightContainEach(asked)).isEqualTo(heap.mightContainEach(asked));
        FilterStats stats = filter.stats();
        assertThat(stats.bits()).isEqualTo(heap.stats().bits());
        assertThat(stats.fill()).isEqualTo(heap.stats().fill());
        assertThat(stats.estimatedKeys()).isBetween(put.size() * 9L / 10, put.size() * 12L / 10);
    }

    @Test
    void reportsSaturation() {
        RedisFilter<String> filter = ours().expectedKeys(100).open();
        filter.putEach(keys("key", 50));
        assertThat(filter.stats().saturated()).isFalse();
        filter.putEach(keys("key", 2000));
        assertThat(filter.stats().saturated()).isTrue();
    }

    @Test
    void asyncFormsGiveTheSameAnswers() {
        RedisFilter<String> filter = ours().expectedKeys(CAPACITY).open();
        List<String> many = keys("many", 9000);
        filter.putEachAsync(many).join();
        assertThat(filter.putAsync("ada").join()).isTrue();
        assertThat(filter.lookupAsync("bob").join()).isEqualTo(Answer.ABSENT);
        List<String> asked = Stream.concat(many.stream(), OTHERS.stream()).toList();
        assertThat(filter.lookupEachAsync(asked).join()).isEqualTo(filter.lookupEach(asked));
        assertThat(filter.lookupEach(many)).containsOnly(Answer.MAYBE);
        // A stage may block on the filter, because it does not run on the connection's thread.
        assertThat(filter.lookupAsync("bob")
                        .thenApply(first -> filter.lookup("ada"))
                        .join())
                .isEqualTo(Answer.MAYBE);
    }

    @Test
    void ofRacingPutsOfOneKeyOneIsFirst() {
        RedisFilter<String> filter = ours().expectedKeys(CAPACITY).fpp(1e-6).open();
        RedisFilter<String> other = theirs().attach();
        List<CompletableFuture<Boolean>> puts = STORED.stream()
                .flatMap(key -> Stream.of(filter.putAsync(key), other.putAsync(key)))
                .toList();
        assertThat(puts.stream().filter(CompletableFuture::join)).hasSameSizeAs(STORED);
    }

    @ParameterizedTest
    @CsvSource({"1000000, 0.01", "300000, 1e-6", "5000, 0.2"})
    void aBatchReportsItsNewKeysAsAHeapFilterDoes(long capacity, double fpp) {
        RedisFilter<String> filter = ours().expectedKeys(capacity).fpp(fpp).open();
        BloomFilter<String> heap = BloomFilter.create(KeyType.strings(), capacity, fpp);
        List<String> keys =
                new Random(1).ints(5000, 0, 4000).mapToObj(i -> "key-" + i).toList();

        assertThat(filter.putEachReportingNew(keys)).isEqualTo(heap.putEachReportingNew(keys));
        assertThat(theirs().attach().putEachReportingNew(STORED)).isEqualTo(heap.putEachReportingNew(STORED));
        assertThat(filter.putEachReportingNew(List.of())).isEmpty();
    }

    @Test
    void ofRacingBatchesOneIsToldThatAKeyIsNew() {
        RedisFilter<String> filter = ours().expectedKeys(CAPACITY).localCopy().open();
        RedisFilter<String> other = theirs().attach();
        CompletableFuture<boolean[]> racing = CompletableFuture.supplyAsync(() -> other.putEachReportingNew(STORED));
        boolean[] isNew = filter.putEachReportingNew(STORED);

        assertThat(IntStream.range(0, isNew.length)).allMatch(key -> isNew[key] != racing.join()[key]);
        assertAnswers(filter);
    }

    @Test
    void noKeyIsNewInAFilterThatDoesNotKnowAndAReplacementGetsThemAll() {
        RedisFilter<String> filter = ours().openUnfilled();
        try (Replacement<String> next = filter.replace(CAPACITY, 0.01, 1).orElseThrow()) {
            assertThat(filter.putEachReportingNew(STORED)).hasSameSizeAs(STORED).containsOnly(false);
            next.goLive();
        }
        assertAnswers(filter);
        try (Replacement<String> next = filter.replace(CAPACITY, 0.01, 2).orElseThrow()) {
            assertThat(filter.putEachReportingNew(List.of("stored-1", "ada", "ada")))
                    .containsExactly(false, true, false);
            next.goLive();
        }
        assertThat(filter.lookup("ada")).isEqualTo(Answer.MAYBE);
    }

    @Test
    void zeroExpectedKeysGiveAFilterForOne() {
        RedisFilter<String> filter = ours().expectedKeys(0).open();
        assertThat(ours().expectedKeys(0).attach().stats().expectedKeys()).isOne();
        try (Replacement<String> next = filter.replace(0, 0.01).orElseThrow()) {
            next.goLive();
        }
        assertThat(filter.stats().expectedKeys()).isOne();
    }

    @Test
    void racingCreatorsGetOneFilter() {
        List<CompletableFuture<RedisFilter<String>>> racers = IntStream.range(0, 6)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> {
                            RedisFilter<String> filter =
                                    ours().expectedKeys(CAPACITY).open();
                            filter.put("racer-" + i);
                            return filter;
                        },
                        task -> new Thread(task).start()))
                .toList();
        for (RedisFilter<String> filter :
                racers.stream().map(CompletableFuture::join).toList()) {
            assertThat(filter.lookupEach(keys("racer", 6))).containsOnly(Answer.MAYBE);
        }
        assertThat(chunks(server, "f")).hasSize(8);
    }

    @Test
    void otherSettingsAreRefusedNamingBoth() {
        RedisFilter<String> filter = filled(ours());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> theirs().expectedKeys(5000).open())
                .withMessageContainingAll("1000000 keys", "5000 keys");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> theirs().fpp(0.001).attach())
                .withMessageContainingAll("at 0.01", "at 0.001");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> theirs().seed(7).attach())
                .withMessageContaining("seed is 0, not 7");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> theirs().lease(Duration.ofMillis(20)).attach())
                .withMessageContaining("lease of 0 ms, not 20 ms");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> theirs().localCopy().attach())
                .withMessageContaining("without a lease");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> otherStore
                        .filter("f", KeyType.longs())
                        .expectedKeys(CAPACITY)
                        .open())
                .withMessageContaining("key type \"string\", not \"long\"");
        assertAnswers(filter);
    }

    @Test
    void badArgumentsAreRefusedAtOnce() {
        assertThatIllegalArgumentException().isThrownBy(() -> strings(store, ""));
        assertThatIllegalArgumentException().isThrownBy(() -> strings(store, "\ud800"));
        assertThatIllegalArgumentException().isThrownBy(() -> ours().lease(Duration.ZERO));
        assertThatIllegalStateException().isThrownBy(() -> ours().open());
        assertThatThrownBy(() -> ours().attach()).hasMessageContaining("no filter of this name");
        assertThat(redisKeys(server, "*")).isEmpty();

        RedisFilter<String> filter = ours().openUnfilled();
        assertThatNullPointerException().isThrownBy(() -> filter.lookup(null));
        assertThatNullPointerException().isThrownBy(() -> filter.putEach(Arrays.asList("a", null)));
        filter.close();
        assertThatIllegalStateException().isThrownBy(() -> filter.lookup("a"));
    }

    @Test
    void aFilterCanPassTheSizeOfARedisString() {
        RedisFilter<String> filter = ours().expectedKeys(440_000_000).open();
        filter.putEach(STORED);
        assertAnswers(filter);
        FilterStatus.Live live = filter.status().live().orElseThrow();
        assertThat(live.bytes()).isGreaterThan(512L << 20);
        assertThat(live.bytes() / live.chunks()).isLessThanOrEqualTo(256 << 10);
    }

    @Test
    void theWholeFilterExpires() {
        RedisFilter<String> filter = filled(ours().lease(Duration.ofMillis(5)).expireAfter(Duration.ofHours(1)));
        refill(filter);
        filter.put("logged");
        assertThat(redisKeys(server, "*")).hasSize(11).allMatch(key -> timeToLive(key) > 3000);
        assertThat(filter.status().expiresAt()).isPresent();

        filter.persist();
        assertThat(redisKeys(server, "*")).allMatch(key -> timeToLive(key) == -1);

        filter.expireAfter(Duration.ofMillis(500));
        awaitState(filter, State.MISSING);
        assertThatThrownBy(() -> filter.put("late")).isInstanceOf(RedisUnavailableException.class);
        assertDoesNotKnow(filter, State.MISSING);
        await("only the ledger is left", () -> redisKeys(server, "*").equals(List.of("bloomery:{f}:ledger")));
    }

    @Test
    void aDeletedFilterIsGoneForAllAndCanBeCreatedAgain() {
        RedisFilter<String> filter = filled(ours());
        RedisFilter<String> other = theirs().attach();
        filter.delete();

        assertDoesNotKnow(other, State.MISSING);
        assertThatThrownBy(() -> other.put("late")).isInstanceOf(RedisUnavailableException.class);
        assertThat(redisKeys(server, "*")).containsExactly("bloomery:{f}:ledger");
        assertThat(timeToLive("bloomery:{f}:ledger")).isBetween(0L, 60L);

        filled(ours());
        assertAnswers(other);
    }

    @Test
    void filtersOfAnyNameAndKeyTypeAreListedAndDeleted() {
        RedisFilter<String> filter = filled(ours());
        String odd = "用户 *}:record+%";
        store.filter(odd, KeyType.longs()).openUnfilled();
        server.call("HSET", "bloomery:{newer}:record", "format", "2");
        server.call("MSET", "bloomery:{%}:record", "foreign", "bloomery:{a b}:record", "foreign");
        server.call("EVAL", "for i = 1, 5000 do redis.call('SET', 'other' .. i, i) end", "0");

        assertThat(otherStore.filters().keySet()).containsExactly("f", "newer", odd);
        assertThat(otherStore.filters().values())
                .extracting(FilterStatus::state)
                .containsExactly(State.READY, State.INCOMPATIBLE, State.UNFILLED);
        assertThatThrownBy(() -> otherStore.delete("newer")).hasMessageContaining("layout version 2");
        assertThat(Stream.of("f", odd, "f", "never").map(otherStore::delete)).containsExactly(true, true, false, false);
        assertThat(otherStore.filters()).containsOnlyKeys("newer");
        assertThat(chunks(server, "f")).isEmpty();
        assertDoesNotKnow(filter, State.MISSING);
    }

    @Test
    void aNameTakenOverByAnotherKeyTypeIsNotUsed() {
        RedisFilter<String> filter = filled(ours());
        theirs().attach().delete();
        otherStore.filter("f", KeyType.longs()).expectedKeys(CAPACITY).open().put(1L);

        assertDoesNotKnow(filter, State.INCOMPATIBLE);
        assertThatThrownBy(() -> filter.put("a")).hasMessageContaining("key type \"long\", not \"string\"");
    }

    private long timeToLive(String key) {
        return Long.parseLong(server.call("TTL", key));
    }
}
