package dev.bloomery.redis;

import static dev.bloomery.redis.Fixtures.STORED;
import static dev.bloomery.redis.Fixtures.await;
import static dev.bloomery.redis.Fixtures.awaitState;
import static dev.bloomery.redis.Fixtures.chunks;
import static dev.bloomery.redis.Fixtures.filled;
import static dev.bloomery.redis.Fixtures.keys;
import static dev.bloomery.redis.Fixtures.strings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.redis.FilterStatus.State;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Floods of lookups, and many filters. The tests count scripts, which a busy machine does not add to. */
class LoadTest extends OnOneServer {
    private static final Pattern SCRIPTS = Pattern.compile("cmdstat_eval(?:sha)?:calls=(\\d+)");

    private long scripts() {
        return SCRIPTS.matcher(server.call("INFO", "commandstats"))
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLookupsThatPileUpDuringAPauseShareFewCalls(boolean localCopy) throws IOException {
        RedisFilter<String> filter = filled(localCopy ? ours().localCopy() : ours());
        await("the copy answers", () -> filter.status().answersLocally() == localCopy);
        long before = scripts();
        server.pause();
        await("the lease has run out", () -> !filter.lookupAsync("other").isDone());
        List<CompletableFuture<Answer>> flood = IntStream.range(0, 50_000)
                .mapToObj(i -> filter.lookupAsync(i % 2 == 0 ? "other" : STORED.get(i % STORED.size())))
                .toList();
        server.resume();

        for (int i = 0; i < flood.size(); i++) {
            assertThat(flood.get(i).join()).isEqualTo(i % 2 == 0 ? Answer.ABSENT : Answer.MAYBE);
        }
        assertThat(scripts() - before).isLessThan(1000);
    }

    @Test
    void aRenewalOvertakesABacklogOfPuts() throws IOException {
        RedisFilter<String> copy = filled(ours().localCopy());
        RedisFilter<String> busy = strings(store, "busy").expectedKeys(100_000).open();
        await("the copy answers", () -> copy.status().answersLocally());
        server.pause();
        List<CompletableFuture<Boolean>> puts =
                keys("key", 30_000).stream().map(busy::putAsync).toList();
        await("the lease has run out", () -> !copy.lookupAsync("other").isDone());
        server.resume();

        assertThat(copy.lookup("other")).isEqualTo(Answer.ABSENT);
        assertThat(puts.get(puts.size() - 1)).isNotDone();
    }

    @Test
    void manyFiltersShareThreadsAndPollsAndEachIsStillWatched() {
        int threads = Thread.activeCount();
        List<RedisFilter<String>> filters = keys("idle", 200).stream()
                .map(name -> strings(store, name).expectedKeys(100).localCopy().open())
                .toList();
        await(
                "all copies answer",
                () -> filters.stream().allMatch(one -> one.status().answersLocally()));
        assertThat(Thread.activeCount() - threads).isLessThan(15);
        await("a second passes with few scripts", () -> {
            long before = scripts();
            long began = System.nanoTime();
            await(
                    "it is over",
                    () -> System.nanoTime() - began > Duration.ofMillis(1100).toNanos());
            return scripts() - before < 25;
        });

        strings(otherStore, "idle-0").attach().put("while it rests");
        assertThat(filters.get(0).lookup("while it rests")).isEqualTo(Answer.MAYBE);
        assertThat(filters.get(1).status().answersLocally()).isTrue();
        assertThat(filters.get(1).lookup("other")).isEqualTo(Answer.ABSENT);

        server.call("DEL", chunks(server, "idle-150").get(0), "bloomery:{idle-160}:record");
        server.call("SET", "bloomery:{idle-170}:record", "of another type");
        awaitState(filters.get(150), State.DAMAGED);
        awaitState(filters.get(160), State.DAMAGED);
        awaitState(filters.get(170), State.UNREACHABLE);
        assertThat(filters)
                .filteredOn(one -> one.status().state() == State.READY)
                .hasSize(197);
    }
}
