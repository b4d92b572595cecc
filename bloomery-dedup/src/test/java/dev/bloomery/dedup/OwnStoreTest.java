package dev.bloomery.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.dedup.internal.filter.LocalMemory;
import dev.bloomery.dedup.spi.Hold;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.dedup.spi.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** A store of the user's own, written against the first release's interfaces. It must go on compiling. */
class OwnStoreTest {
    private final Set<String> calls = ConcurrentHashMap.newKeySet();

    private Memory open(Terms terms) {
        Memory memory = new LocalMemory(terms, Long.MAX_VALUE, null);
        return new Memory() {
            @Override
            public Hold claim(DedupKey[] keys, long[] hashes) {
                Hold hold = memory.claim(keys, hashes);
                return new Hold() {
                    @Override
                    public Verdict verdict(int index) {
                        calls.add(hold.verdict(index).name());
                        return hold.verdict(index);
                    }

                    @Override
                    public int release(boolean[] done) {
                        return hold.release(done);
                    }
                };
            }

            @Override
            public Warming tend(Duration settle) {
                calls.add("tend " + settle);
                return memory.tend(settle);
            }

            @Override
            public Status status() {
                return memory.status();
            }

            @Override
            public void close() {
                calls.add("close");
            }
        };
    }

    private DeduplicatorBuilder builder() {
        return Deduplicator.builder()
                .name("own")
                .window(Duration.ofHours(1))
                .expectedKeys(1000)
                .shared(this::open);
    }

    @Test
    void itIsWarmedAskedAndClosed() {
        try (Deduplicator dedup = builder()
                .confirmWith("old"::equals)
                .warmFrom((window, keys) -> keys.accept("old"))
                .build()) {
            assertThat(dedup.awaitWarm(Waits.LONG)).isTrue();
            assertThat(List.of(dedup.run("old", () -> {}), dedup.run("new", () -> {})))
                    .containsExactly(Outcome.DUPLICATE, Outcome.PROCESSED);
        }
        assertThat(calls).containsExactlyInAnyOrder("tend PT30S", "MAYBE", "NEW", "close");
    }

    @Test
    void itIsTendedWithoutASourceToo() throws Exception {
        try (Deduplicator dedup = builder().filterOnly(1e-9).build()) {
            Waits.until(() -> calls.contains("tend null"));
            assertThat(dedup.stats().state()).isEqualTo(DedupStats.State.COLD);
        }
    }
}
