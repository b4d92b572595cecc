package dev.bloomery.redis;

import static dev.bloomery.redis.Fixtures.CAPACITY;
import static dev.bloomery.redis.Fixtures.STORED;
import static dev.bloomery.redis.Fixtures.assertAnswers;
import static dev.bloomery.redis.Fixtures.assertDoesNotKnow;
import static dev.bloomery.redis.Fixtures.await;
import static dev.bloomery.redis.Fixtures.awaitState;
import static dev.bloomery.redis.Fixtures.chunks;
import static dev.bloomery.redis.Fixtures.connect;
import static dev.bloomery.redis.Fixtures.filled;
import static dev.bloomery.redis.Fixtures.keys;
import static dev.bloomery.redis.Fixtures.redisKeys;
import static dev.bloomery.redis.Fixtures.refill;
import static dev.bloomery.redis.Fixtures.strings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.redis.FilterStatus.State;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest extends OnOneServer {
    @ParameterizedTest
    @ValueSource(strings = {"DEL %s", "PEXPIREAT %s 1", "SET %s overwritten"})
    void aLostChunkMeansUnknownUntilTheFilterIsReplaced(String command) {
        RedisFilter<String> filter = filled(ours());
        server.call(command.formatted(chunks(server, "f").get(3)).split(" "));
        filter.putEach(keys("later", 100));

        assertDoesNotKnow(filter, State.DAMAGED);
        assertThat(filter.put("new")).isFalse();
        assertThatThrownBy(filter::pull).hasMessageContaining("distrusted");
        assertThatThrownBy(filter::stats).hasMessageContaining("distrusted");
        RedisFilter<String> other = theirs().expectedKeys(CAPACITY).open();
        assertDoesNotKnow(other, State.DAMAGED);

        refill(filter);
        assertAnswers(other);
        assertThat(chunks(server, "f")).hasSize(8);
    }

    @Test
    void aLookupIsEnoughToFindALostChunk() {
        RedisFilter<String> filter = filled(ours());
        server.call("DEL", chunks(server, "f").get(0));
        assertDoesNotKnow(filter, State.DAMAGED);
    }

    @Test
    void damageIsFoundWithoutALookup() {
        RedisFilter<String> filter = filled(ours());
        server.call("DEL", chunks(server, "f").get(7));
        awaitState(filter, State.DAMAGED);
        refill(filter);
        server.call("DEL", chunks(server, "f").get(7));
        assertThat(filter.check().state()).isEqualTo(State.DAMAGED);
    }

    @Test
    void aLostRecordIsNotCreatedAgainAsAnEmptyFilter() {
        filled(ours()).close();
        server.call("DEL", "bloomery:{f}:record");

        RedisFilter<String> other = theirs().expectedKeys(CAPACITY).open();
        other.put("one more");
        assertDoesNotKnow(other, State.DAMAGED);
        await("its chunks are swept", () -> chunks(server, "f").isEmpty());
    }

    /** The chunks are whole, but they no longer get the puts of a process that finds no record. */
    @Test
    void chunksThatOutliveTheirRecordAreNotBelieved() {
        RedisFilter<String> reader = filled(ours());
        server.call("DEL", "bloomery:{f}:record", "bloomery:{f}:ledger");
        RedisFilter<String> writer = theirs().openUnfilled();
        writer.put("ada");
        assertThat(reader.lookup("ada")).isEqualTo(Answer.UNKNOWN);
        await("the chunks are swept", () -> chunks(server, "f").isEmpty());
    }

    @Test
    void aProcessThatKnewTheFilterWarnsThoseThatCreateItAfterAFlush() {
        RedisFilter<String> filter = filled(ours());
        server.call("FLUSHALL");
        RedisFilter<String> other = theirs().expectedKeys(CAPACITY).open();

        assertDoesNotKnow(filter, State.DAMAGED);
        awaitState(other, State.DAMAGED);
    }

    /** The way to open a filter that the manual leads with. */
    @Test
    void aNewProcessThatOpensUnfilledAfterRedisLostEverythingDoesNotKnow() {
        filled(ours()).close();
        server.call("FLUSHALL");
        assertDoesNotKnow(theirs().openUnfilled(), State.UNFILLED);
    }

    @Test
    void evictionMeansUnknown() {
        RedisFilter<String> filter = filled(ours());
        server.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
        server.call("CONFIG", "SET", "maxmemory", "1");
        await("chunks are evicted", () -> chunks(server, "f").size() < 8);
        server.call("CONFIG", "SET", "maxmemory", "0");
        filter.put("one more");
        awaitState(filter, State.DAMAGED);
        assertDoesNotKnow(filter, State.DAMAGED);
    }

    @Test
    void aFullServerRefusesPutsAndStillAnswers() {
        RedisFilter<String> filter = filled(ours());
        server.call("CONFIG", "SET", "maxmemory", "1");
        assertThatThrownBy(() -> filter.put("one more"))
                .isInstanceOf(RedisUnavailableException.class)
                .hasMessageContaining("OOM");
        assertAnswers(filter);
    }

    @Test
    void anOlderSnapshotIsDistrusted() throws IOException {
        RedisFilter<String> filter = ours().expectedKeys(CAPACITY).open();
        server.call("SAVE");
        filter.putEach(STORED);
        server.kill();
        server.restart();

        assertThat(filter.lookupEach(STORED)).containsOnly(Answer.UNKNOWN);
        awaitState(filter, State.DAMAGED);
        assertDoesNotKnow(theirs().attach(), State.DAMAGED);
        refill(filter);
        assertAnswers(filter);
    }

    /** The snapshot says that the filter was deleted on purpose, and not that it was created again. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSnapshotFromBetweenTwoLivesIsDistrusted(boolean creatorIsFirst) throws IOException {
        ours().expectedKeys(CAPACITY).open().delete();
        server.call("ACL", "SETUSER", "user", "on", ">secret", "~*", "+@all");
        server.call("SAVE");
        try (RedisStore late = connect("redis://user:secret@" + server.address())) {
            store.close();
            RedisFilter<String> filter = filled(strings(late, "f"));
            server.kill();
            server.restart();
            try (RedisStore fresh = connect(server.uri())) {
                RedisFilterBuilder<String> creator = strings(fresh, "f").expectedKeys(CAPACITY);
                if (creatorIsFirst) {
                    creator.open();
                }
                // Users are not in a snapshot, so the first process has been shut out until now.
                server.call("ACL", "SETUSER", "user", "on", ">secret", "~*", "+@all");
                await("it is back", () -> filter.check().state() != State.UNREACHABLE);
                assertDoesNotKnow(creator.open(), State.DAMAGED);
                assertDoesNotKnow(filter, State.DAMAGED);
            }
        }
    }

    /** A client that reconnects sends a command again, and the first copy may be held up for any time. */
    @Test
    void aLateCopyOfACommandDoesNotBringALostChunkBackEmpty() {
        server.call("CONFIG", "SET", "slowlog-log-slower-than", "0");
        RedisFilter<String> filter = ours().expectedKeys(1000).open();
        String chunk = chunks(server, "f").get(0);
        List<String[]> sent = new ArrayList<>();
        try (RedisClient client = RedisClient.create(server.uri())) {
            for (Object entry : client.connect().sync().slowlogGet(128)) {
                List<?> words = (List<?>) ((List<?>) entry).get(3);
                if (words.get(0).equals("EVALSHA") && words.contains(chunk)) {
                    sent.add(0, words.toArray(String[]::new));
                }
            }
        }
        filter.putEach(STORED);

        server.call("DEL", chunk);
        assertThat(sent).isNotEmpty().allSatisfy(server::call);
        assertDoesNotKnow(filter, State.DAMAGED);
    }

    @Test
    void aCreatorThatIsWarnedHalfwayGetsTheDamagedFilter() {
        RedisFilter<String> filter = filled(ours());
        server.call("FLUSHALL");
        CompletableFuture<RedisFilter<String>> creation = CompletableFuture.supplyAsync(
                () -> theirs().expectedKeys(100 * CAPACITY).open());
        await("the creation has begun", () -> !redisKeys(server, "*").isEmpty());

        assertThat(filter.check().state()).isEqualTo(State.DAMAGED);
        awaitState(creation.join(), State.DAMAGED);
    }

    @Test
    void aDeadServerMeansUnknownAndPutsThrow() throws IOException {
        RedisFilter<String> filter = filled(ours());
        server.kill();
        assertDoesNotKnow(filter, State.UNREACHABLE);
        assertThatThrownBy(() -> filter.put("a")).isInstanceOf(RedisUnavailableException.class);
        assertThatThrownBy(() -> filter.putAsync("a").join()).hasCauseInstanceOf(RedisUnavailableException.class);
        assertThat(filter.lookupAsync("a").join()).isEqualTo(Answer.UNKNOWN);
    }

    @Test
    void aSilentServerMeansUnknownUntilItAnswersAgain() throws IOException {
        filled(ours());
        try (RedisStore hasty = RedisStore.connect(server.uri(), Duration.ofSeconds(2))) {
            RedisFilter<String> filter = strings(hasty, "f").attach();
            server.pause();
            CompletableFuture<Boolean> put = filter.putAsync("a");
            assertDoesNotKnow(filter, State.UNREACHABLE);
            assertThat(filter.status().problem()).contains("within 2000 ms");
            assertThatThrownBy(put::join).hasCauseInstanceOf(RedisUnavailableException.class);
            assertThat(filter.lookupAsync("a")).isCompletedWithValue(Answer.UNKNOWN);

            server.resume();
            await("it answers again", () -> filter.lookup("other") == Answer.ABSENT);
        }
    }

    @Test
    void aCallerCanDistrustTheFilter() {
        RedisFilter<String> filter = filled(ours());
        RedisFilter<String> other = theirs().attach();
        Replacement<String> underWay = other.replace(CAPACITY, 0.01).orElseThrow();
        filter.distrust("row 7 was not in it");
        assertThatThrownBy(underWay::goLive).isInstanceOf(RedisUnavailableException.class);
        assertDoesNotKnow(other, State.DAMAGED);
        assertThat(other.status().problem()).contains("row 7 was not in it");
    }
}
