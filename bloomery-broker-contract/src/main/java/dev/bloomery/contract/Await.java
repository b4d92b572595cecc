package dev.bloomery.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for conditions, with a time-out that only a real fault reaches. */
public final class Await {
    private Await() {}

    public static void until(Callable<Boolean> condition) throws Exception {
        long began = System.nanoTime();
        while (!condition.call()) {
            assertThat(Duration.ofNanos(System.nanoTime() - began))
                    .as("time waited")
                    .isLessThan(Duration.ofMinutes(2));
            Thread.sleep(50);
        }
    }
}
