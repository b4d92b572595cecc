package dev.bloomery.guard.internal.feed.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class StreamPacingTest {
    private long now;
    private int pauses;

    private final StreamPacing pacing = new StreamPacing(
            new Distribution.Sink() {
                @Override
                public void publish(LogEntry entry) {}

                @Override
                public void pause(Duration longest) {
                    pauses++;
                    now += longest.toNanos();
                }
            },
            () -> now);

    private void transaction(Duration wait, Duration length) {
        now += wait.toNanos();
        pacing.received();
        now += length.toNanos();
        pacing.received();
        pacing.published();
    }

    @Test
    void aStreamPausesAfterItHasWaitedButNeverInABacklog() {
        transaction(Duration.ofMillis(1), Duration.ZERO);
        assertThat(pauses).isEqualTo(1);

        transaction(Duration.ZERO, Duration.ofSeconds(1));
        transaction(Duration.ZERO, Duration.ofSeconds(1));
        assertThat(pauses).isEqualTo(1);
    }

    @Test
    @Timeout(120)
    void aBarrierEndsThePause() throws Exception {
        LogApplier applier = new LogApplier("stream", () -> {});
        Thread stream = new Thread(() -> {
            applier.pauseUntilAwaited(Duration.ofDays(1));
            applier.apply(0, new LogEntry(7, List.of()));
        });
        stream.setDaemon(true);
        stream.start();
        while (stream.getState() != Thread.State.TIMED_WAITING && stream.isAlive()) {
            Thread.sleep(1);
        }
        CompletableFuture<Boolean> reached = applier.whenReached(7);
        assertThat(reached.get()).isTrue();
    }
}
