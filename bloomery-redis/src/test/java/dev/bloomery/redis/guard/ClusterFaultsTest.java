package dev.bloomery.redis.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.GuardedReader;
import dev.bloomery.guard.ValueCache;
import dev.bloomery.testkit.RedisCluster;
import dev.bloomery.testkit.RedisServer;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ClusterFaultsTest extends Fleet {
    @Test
    void aRebuildWhoseSlotMovesDuringItsOpeningWaitStartsAgainAtOnce() throws Exception {
        try (RedisCluster cluster = new RedisCluster();
                Shop shop = new Shop(
                        database, cluster.uri(), Shop.LEASE, options -> options.maxWriteTime(Duration.ofMinutes(10)))) {
            Shop.until(() -> keys(cluster, "bloomery:{guard.*:record").stream()
                    .anyMatch(record -> cluster.masterOf(record)
                            .call("HEXISTS", record, "next")
                            .equals("1")));
            Set<String> doomed = keys(cluster, "bloomery:{guard.*:0}");
            doomed.forEach(cluster::moveSlotOf);

            Shop.until(() -> !doomed.containsAll(keys(cluster, "bloomery:{guard.*:0}")));
            assertThat(shop.finds(1)).isTrue();
        }
    }

    private static Set<String> keys(RedisCluster cluster, String pattern) {
        return cluster.masters().stream()
                .flatMap(master -> master.call("KEYS", pattern).lines())
                .collect(Collectors.toSet());
    }

    /** A read asks the filter and two caches. The shop's timeout is one second. */
    @Test
    void aReadWaitsForASilentMasterOnceAndNotForEachOfItsCalls() throws Exception {
        try (RedisCluster cluster = new RedisCluster();
                Shop shop = new Shop(database, cluster.uri(), Shop.LEASE, options -> options).awaitRejecting()) {
            GuardedReader<Object, String> cached =
                    shop.ids.reader("item", ValueCache.shared(shop.redis, Shop.TEXT, Duration.ofHours(1)));
            assertThat(cached.get(1L, shop::load)).isPresent();
            RedisServer frozen = cluster.masterOf(
                    keys(cluster, "bloomery:{guard.*:record").iterator().next());
            frozen.pause();

            for (long id = 2; id <= 12; id++) {
                long began = System.nanoTime();
                assertThat(cached.get(id, shop::load)).isPresent();
                assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(Duration.ofSeconds(2));
            }
            frozen.resume();
        }
    }
}
