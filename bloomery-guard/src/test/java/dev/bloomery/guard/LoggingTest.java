package dev.bloomery.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What somebody on call reads. */
@Timeout(120)
class LoggingTest {
    private final Logger logger = Logger.getLogger("dev.bloomery.guard");
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final Store store = new Store(10_000);
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord line) {
            if (line.getMessage().contains("\"logged\"")) {
                lines.add(line.getLevel() + " " + line.getMessage());
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    void listen() {
        logger.addHandler(handler);
    }

    @AfterEach
    void stop() {
        logger.removeHandler(handler);
    }

    private List<String> linesWith(String text) {
        return lines.stream().filter(line -> line.contains(text)).toList();
    }

    @Test
    void eachChangeOfStateIsLoggedOnceWithItsCauseAndEffect() {
        try (Guard<Long> guard = store.manual().name("logged").build()) {
            Waits.until(() -> linesWith(" now ").size() == 1);
            guard.rebuild();
            Waits.until(() -> linesWith(" now ").size() == 2);
            guard.switchOff();
            Waits.until(() -> linesWith(" now ").size() == 3);

            assertThat(linesWith(" now "))
                    .containsExactly(
                            "INFO Guard \"logged\": now LOADING: no scan has finished. Lookups pass through to the database.",
                            "INFO Guard \"logged\": now LIVE. Lookups of absent keys stop at the filter.",
                            "WARNING Guard \"logged\": now OFF: the guard is switched off. Lookups pass through to the database.");
        }
    }

    @Test
    void aRebuildLogsItsCauseItsProgressAndItsEnd() {
        AtomicLong clock = new AtomicLong();
        Guard.Builder<Long> builder = store.manual().name("logged");
        builder.ticker = clock::get;
        store.atRow =
                row -> clock.addAndGet(row == 5000 ? Duration.ofSeconds(10).toNanos() : 0);
        try (Guard<Long> guard = builder.build()) {
            guard.rebuild();
        }

        assertThat(linesWith("rebuild"))
                .containsExactly(
                        "INFO Guard \"logged\": a rebuild begins, because it was requested.",
                        "INFO Guard \"logged\": the rebuild has read 4096 of about 10000 keys.",
                        "INFO Guard \"logged\": the rebuild has finished. It read 10000 keys in 10000 ms.");
    }

    @Test
    void aScanThatThrowsAnErrorIsLoggedOnceAndRetried() {
        store.atRow = row -> {
            if (store.scans.get() <= 3) {
                throw new NoClassDefFoundError("the driver");
            }
        };
        try (Guard<Long> guard = store.automatic().name("logged").build()) {
            assertThat(guard.awaitLive(Waits.LONG)).isTrue();
            assertThat(guard.stats().failedRebuilds()).isEqualTo(3);
            assertThat(linesWith("failed"))
                    .containsExactly("WARNING The rebuild of guard \"logged\" failed: the driver");
        }
    }
}
