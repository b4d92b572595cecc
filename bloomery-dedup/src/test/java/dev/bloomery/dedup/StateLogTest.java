package dev.bloomery.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.dedup.DedupStats.State;
import dev.bloomery.dedup.spi.Hold;
import dev.bloomery.dedup.spi.Memory;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;

/** What somebody on call reads. The store goes through its states, one each time that it is tended. */
class StateLogTest implements Memory {
    private final Queue<Status> states = new ConcurrentLinkedQueue<>(List.of(
            new Status(State.COLD, "it is new"),
            new Status(State.COLD, "it is still new"),
            new Status(State.UNREACHABLE, "Redis is down"),
            new Status(State.WARM, null)));

    @Override
    public Hold claim(DedupKey[] keys, long[] hashes) {
        throw new UnsupportedOperationException("no message comes");
    }

    @Override
    public Warming tend(Duration settle) {
        if (states.size() > 1) {
            states.remove();
        }
        return null;
    }

    @Override
    public Status status() {
        return states.element();
    }

    @Test
    void eachChangeOfStateIsLoggedOnceWithItsCauseAndEffect() throws Exception {
        List<String> lines = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("dev.bloomery.dedup");
        StreamHandler handler = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord line) {
                if (line.getMessage().contains("\"logged\"")) {
                    lines.add(line.getLevel() + " " + line.getMessage());
                }
            }
        };
        logger.addHandler(handler);
        try (Deduplicator dedup = Deduplicator.builder()
                .name("logged")
                .window(Duration.ofHours(1))
                .expectedKeys(1000)
                .confirmWith(key -> false)
                .shared(terms -> this)
                .build()) {
            Waits.until(() -> lines.size() >= 3 && dedup.stats().state() == State.WARM);
        } finally {
            logger.removeHandler(handler);
        }
        assertThat(lines)
                .containsExactly(
                        "INFO Deduplicator \"logged\": now COLD: it is new. More messages need a read of the database.",
                        "WARNING Deduplicator \"logged\": now UNREACHABLE: Redis is down. New messages cannot be processed.",
                        "INFO Deduplicator \"logged\": now WARM. The filter has every key of the window.");
    }
}
