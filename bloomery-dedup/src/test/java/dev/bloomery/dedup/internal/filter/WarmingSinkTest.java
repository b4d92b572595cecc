package dev.bloomery.dedup.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bloomery.dedup.DedupException;
import dev.bloomery.dedup.spi.Memory;
import java.util.BitSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WarmingSinkTest implements Memory.Warming {
    private static final int KEYS = 200_000;

    private final WarmingSink sink = new WarmingSink(this, () -> false);
    private final BitSet stored = new BitSet();
    private int failures;
    private boolean finished;

    @Override
    public void put(long[] hashes, int count) {
        if (failures-- > 0) {
            throw new DedupException("timed out", null);
        }
        LongStream.of(hashes).limit(count).forEach(hash -> stored.set((int) hash));
    }

    @Override
    public void finish() {
        finished = true;
    }

    @Test
    void aSourceMayUseSeveralThreads() {
        LongStream.range(0, KEYS).parallel().forEach(sink);
        sink.finish();
        assertThat(stored.cardinality()).isEqualTo(KEYS);
        assertThat(finished).isTrue();
    }

    @Test
    void aFailureThatTheSourceSwallowsStillFailsTheWarming() {
        failures = 1;
        assertThat(LongStream.range(0, 10_000).filter(hash -> catchThrowable(() -> sink.accept(hash)) != null))
                .isNotEmpty();
        assertThatThrownBy(sink::finish).hasMessage("timed out");
        assertThat(finished).isFalse();
    }
}
