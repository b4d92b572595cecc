package dev.bloomery.guard.internal.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class PollGroupsTest {
    private static final Duration TICK = Duration.ofMillis(5);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMemberWhosePoolFailsOrHangsStopsNobodysPolls(boolean hangs) throws Exception {
        CountDownLatch end = new CountDownLatch(1);
        CountDownLatch polled = new CountDownLatch(5);
        PollGroups<String> groups = new PollGroups<>("test", (through, members) -> {
            if (through.equals("broken")) {
                end.await(hangs ? 60 : 0, TimeUnit.SECONDS);
                throw new IOException("the pool is closed");
            } else if (members.size() == 2) {
                polled.countDown();
            }
        });
        List<Runnable> leaves = List.of(groups.join("one", TICK, "broken"), groups.join("one", TICK, "healthy"));

        assertThat(polled.await(50, TimeUnit.SECONDS)).isTrue();
        end.countDown();
        leaves.forEach(Runnable::run);
    }

    @Test
    void aSilentServerDelaysNoOther() throws Exception {
        CountDownLatch end = new CountDownLatch(1);
        CountDownLatch polled = new CountDownLatch(20);
        AtomicInteger hanging = new AtomicInteger();
        PollGroups<Integer> groups = new PollGroups<>("test", (through, members) -> {
            if (through > 0) {
                hanging.incrementAndGet();
                end.await();
            }
            polled.countDown();
        });
        List<Runnable> leaves = new ArrayList<>();
        IntStream.rangeClosed(1, 200).forEach(member -> leaves.add(groups.join("silent", TICK, member)));
        leaves.add(groups.join("healthy", TICK, 0));

        assertThat(polled.await(50, TimeUnit.SECONDS)).isTrue();
        assertThat(hanging).hasValueLessThanOrEqualTo(3);
        leaves.forEach(Runnable::run);
        end.countDown();
    }
}
