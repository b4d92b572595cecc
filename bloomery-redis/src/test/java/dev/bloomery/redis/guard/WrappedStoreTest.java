package dev.bloomery.redis.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.KeyType;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.spi.Board;
import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.guard.spi.SharedStore;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.redis.RedisStore;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** An application's own store, which knows only the methods of the first release. */
class WrappedStoreTest extends Fleet {
    private record Wrapper(RedisGuardStore redis) implements SharedStore {
        @Override
        public String settings() {
            return redis.settings();
        }

        @Override
        public GuardFilter filter(String guard, String column, KeyType<Object> keyType, Duration takeover) {
            return redis.filter(guard, column, keyType, takeover);
        }

        @Override
        public Board board(String guard) {
            return redis.board(guard);
        }

        @Override
        public Shelf absences(String guard, Duration maxWriteTime) {
            return redis.absences(guard, maxWriteTime);
        }

        @Override
        public Shelf values(String guard) {
            return redis.values(guard);
        }
    }

    @Test
    void itRebuildsCatchesUpAndSharesWithOtherProcesses() {
        Duration soon = Duration.ofMillis(50);
        try (RedisGuardStore store = RedisGuardStore.connect(() -> RedisStore.connect(redis.uri()), Shop.LEASE);
                GuardedTable wrapped = GuardedTable.builder(database::connect, "items")
                        .columns("id")
                        .shared(new Wrapper(store))
                        .name("shop")
                        .maxWriteTime(Shop.MAX_WRITE_TIME)
                        .checkInterval(Shop.CHECK_INTERVAL)
                        .catchUp("id", soon, soon)
                        .auditBudget(0)
                        .fpp(1e-6)
                        .build()) {
            Guard<Object> ids = wrapped.column("id");
            Shop.until(() -> ids.getUncached(2000, Optional::of).isEmpty());

            Shop other = start(options -> options.catchUp("id", soon, soon).auditBudget(0));
            other.insert(2000);
            assertThat(ids.getUncached(2000, Optional::of)).isPresent();
            other.insertUnguarded(3000);
            Shop.until(() -> ids.getUncached(3000, Optional::of).isPresent()
                    && ids.getUncached(4000, Optional::of).isEmpty());
            assertThat(ids.stats().rebuilds()).isPositive();
        }
    }
}
