package dev.bloomery.redis.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.redis.guard.SharedGuardStatus.State;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What an operator sees of a guard in Redis, and what is cleaned up there. */
class OperatorTest extends Fleet {
    private RedisGuardStore operator;

    @BeforeEach
    void connect() {
        operator = RedisGuardStore.connect(redis.uri());
    }

    @AfterEach
    void disconnect() {
        operator.close();
    }

    private SharedGuardStatus await(Predicate<SharedGuardStatus> condition) {
        AtomicReference<SharedGuardStatus> seen = new AtomicReference<>();
        Shop.until(() -> {
            seen.set(operator.status("shop").orElse(null));
            return seen.get() != null && condition.test(seen.get());
        });
        return seen.get();
    }

    @Test
    void aRequestIsMetEvenByAProcessThatNeverRebuildsByItself() {
        assertThat(operator.guards()).isEmpty();
        assertThat(operator.status("shop")).isEmpty();
        Shop shop = start(options -> options.rebuildOnlyOnRequest().auditBudget(0));
        assertThat(await(status -> status.state() == State.LOADING).builtAgo()).isEmpty();

        shop.insertUnguarded(2000);
        operator.requestRebuild("shop");
        SharedGuardStatus live = await(status -> status.state() == State.LIVE && !status.rebuildRequested());
        assertThat(live.keys()).isEqualTo(1001);
        assertThat(live.filters()).hasSize(1);
        assertThat(live.settings()).contains("items");
        assertThat(operator.guards()).extracting(SharedGuardStatus::name).containsExactly("shop");
    }

    @Test
    void aChangeOfColumnsLeavesNoFilterBehindAndSparesOtherGuards() {
        Shop neighbour = start(options -> options.name("shop.0123456789abcdef"));
        Shop before = start(options -> options.columns("code"));
        Set<String> both =
                await(status -> status.state() == State.LIVE).filters().keySet();
        assertThat(both).hasSize(2);
        assertThat(neighbour.items.awaitLive(Shop.LONG)).isTrue();

        before.items.switchOff();
        before.close();
        Shop after = start();
        after.items.switchOn();
        assertThat(await(status -> status.filters().size() == 1).filters().keySet())
                .isSubsetOf(both);
        assertThat(after.items.awaitLive(Shop.LONG)).isTrue();
        assertThat(after.finds(1)).isTrue();
        assertThat(operator.status("shop.0123456789abcdef").orElseThrow().filters())
                .hasSize(1);
    }
}
