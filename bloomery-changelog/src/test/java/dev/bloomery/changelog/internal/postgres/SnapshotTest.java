package dev.bloomery.changelog.internal.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    private static final long WRAP = 5L << 32;

    @Test
    void idsCompareAcrossAWrapAround() {
        Snapshot snapshot = new Snapshot((WRAP - 9) + ":" + (WRAP + 6) + ":" + (WRAP - 9) + "," + (WRAP + 4), 2);

        assertThat(IntStream.of(-10, -9, -8, 3, 4, 5, 6, 7).filter(snapshot::hasEnded))
                .containsExactly(-10, -8, 3, 5);
    }

    @Test
    void idsBeyondXmaxAreStillRunning() {
        Snapshot earlier = new Snapshot("10:10:", 2);

        assertThat(new Snapshot("11:13:11", 0).hasEndedAllOf(earlier)).isFalse();
        assertThat(new Snapshot("12:14:12", 0).hasEndedAllOf(earlier)).isTrue();
    }
}
