package dev.bloomery.redis;

import static dev.bloomery.redis.Fixtures.await;
import static dev.bloomery.redis.Fixtures.chunks;
import static dev.bloomery.redis.Fixtures.strings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.testkit.RedisCluster;
import dev.bloomery.testkit.RedisServer;
import io.lettuce.core.cluster.RedisClusterClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A cluster's master is frozen, so its connections stay open, and the cluster promotes its replica. */
@Tag("client")
class SilentMasterTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** Room for a busy machine. Lettuce's own refresh takes 10 s, and 60 s with an application's client. */
    private static final Duration SLACK = Duration.ofSeconds(2);

    @Test
    void writesResumeAfterThePromotionAndOtherFiltersKeepTheirLeases() throws IOException {
        try (RedisCluster cluster = new RedisCluster()) {
            RedisServer frozen = cluster.masters().get(0);
            RedisServer replica = cluster.addReplica(frozen);
            // Otherwise Redis itself refuses all calls for a moment before the promotion.
            cluster.masters().forEach(master -> master.call("CONFIG", "SET", "cluster-require-full-coverage", "no"));
            try (RedisClusterClient client = RedisClusterClient.create(cluster.uri());
                    RedisStore applications = RedisStore.using(client, TIMEOUT);
                    RedisStore store = RedisStore.connect(cluster.uri(), TIMEOUT)) {
                RedisFilter<String> hit = filterWhere(store, "hit", name -> holdsRecord(cluster, frozen, name));
                RedisFilter<String> spared = filterWhere(
                        store,
                        "spared",
                        name -> !holdsRecord(cluster, frozen, name)
                                && chunks(frozen, name).isEmpty());
                List<RedisFilter<String>> writers =
                        List.of(hit, strings(applications, hit.name()).attach());
                await(
                        "the copies answer",
                        () -> hit.status().answersLocally() && spared.status().answersLocally());

                frozen.pause();
                await("the lease has run out", () -> !hit.lookupAsync("other").isDone());
                long paused = System.nanoTime();
                var stuck = hit.lookupAsync("other");
                var lost = writers.stream()
                        .map(writer -> writer.putAsync("during the silence"))
                        .toList();
                assertThat(spared.lookup("other")).isEqualTo(Answer.ABSENT);
                assertThat(stuck).isNotDone();
                assertThat(stuck.join()).isEqualTo(Answer.UNKNOWN);
                assertThat(lost).allSatisfy(put -> assertThat(put).failsWithin(Fixtures.PATIENCE));
                assertThat(since(paused)).isLessThan(TIMEOUT.plus(SLACK));

                await("the replica is promoted", () -> {
                    assertThat(spared.lookup("other")).isEqualTo(Answer.ABSENT);
                    return replica.call("ROLE").startsWith("master");
                });
                long promoted = System.nanoTime();
                writers.forEach(writer -> await("puts succeed", () -> tryPut(writer)));
                System.out.println("Writes resumed " + since(promoted).toMillis() + " ms after the promotion");
                assertThat(since(promoted)).isLessThan(TIMEOUT.plus(SLACK));
                assertThat(hit.lookup("other")).isEqualTo(Answer.UNKNOWN);
                await("the damage is known", () -> hit.check().state() == FilterStatus.State.DAMAGED);
                Fixtures.refill(hit);
                Fixtures.assertAnswers(hit);
            }
        }
    }

    private static boolean holdsRecord(RedisCluster cluster, RedisServer master, String name) {
        return cluster.masterOf("bloomery:{" + name + "}:record").equals(master);
    }

    private static RedisFilter<String> filterWhere(RedisStore store, String prefix, Predicate<String> wanted) {
        return IntStream.range(0, 1000)
                .mapToObj(i -> strings(store, prefix + i)
                        .expectedKeys(1000)
                        .localCopy()
                        .open())
                .filter(filter -> wanted.test(filter.name()))
                .findFirst()
                .orElseThrow();
    }

    private static boolean tryPut(RedisFilter<String> filter) {
        try {
            filter.put("after the promotion");
            return true;
        } catch (RedisUnavailableException notYet) {
            return false;
        }
    }

    private static Duration since(long moment) {
        return Duration.ofNanos(System.nanoTime() - moment);
    }
}
