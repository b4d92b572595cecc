package dev.bloomery.internal.runtime;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TaskQueueTest {
    private static final Duration SHORT = Duration.ofMillis(1);
    private static final Duration LONG = Duration.ofSeconds(60);

    private static TaskQueue queue(int threads) {
        return new TaskQueue("test", threads, System.getLogger("test"));
    }

    @Test
    void noFailureEndsARecurringTask() throws Exception {
        AtomicInteger runs = new AtomicInteger();
        CountDownLatch recovered = new CountDownLatch(2);
        try (RecurringTask task = queue(1).repeat("a job", SHORT, () -> {
            switch (runs.incrementAndGet()) {
                case 1 -> throw new StackOverflowError("on purpose");
                case 2 -> throw new InterruptedException("on purpose");
                case 3 -> Thread.currentThread().interrupt();
                default -> {
                    Thread.sleep(1);
                    recovered.countDown();
                }
            }
        })) {
            assertThat(recovered.await(60, SECONDS)).isTrue();
            assertThat(task.failure()).isNull();
        }
    }

    @Test
    void aBlockedQueueKeepsToItsThreadsAndDelaysNoOther() throws Exception {
        TaskQueue blocked = queue(2);
        Semaphore release = new Semaphore(0);
        Semaphore begun = new Semaphore(0);
        for (int i = 0; i < 50; i++) {
            blocked.execute(() -> {
                begun.release();
                release.acquireUninterruptibly();
            });
        }
        assertThat(begun.tryAcquire(2, 60, SECONDS)).isTrue();

        assertThat(CompletableFuture.supplyAsync(() -> "ran", queue(1)).get(60, SECONDS))
                .isEqualTo("ran");
        assertThat(begun.availablePermits()).isZero();

        release.release(50);
        assertThat(begun.tryAcquire(48, 60, SECONDS)).isTrue();
    }

    @Test
    void wakesDuringARunGiveOneMoreRun() throws Exception {
        Semaphore begun = new Semaphore(0);
        Semaphore release = new Semaphore(0);
        try (RecurringTask task = queue(4).task("a job", LONG, () -> {
            begun.release();
            release.acquire();
            return null;
        })) {
            task.wake();
            assertThat(begun.tryAcquire(60, SECONDS)).isTrue();
            task.wake();
            task.wake();
            release.release(10);

            assertThat(begun.tryAcquire(60, SECONDS)).isTrue();
            task.awaitIdle(LONG);
            assertThat(release.availablePermits()).isEqualTo(8);
        }
    }

    @Test
    void aClosedTaskFinishesItsRunAndBeginsNoOther() throws Exception {
        TaskQueue queue = queue(1);
        Semaphore begun = new Semaphore(0);
        Semaphore release = new Semaphore(0);
        RecurringTask task = queue.repeat("a job", Duration.ZERO, () -> {
            begun.release();
            release.acquire();
        });
        assertThat(begun.tryAcquire(60, SECONDS)).isTrue();

        task.close();
        task.wake();
        release.release(10);
        task.awaitIdle(LONG);
        CompletableFuture.runAsync(() -> {}, queue).get(60, SECONDS);

        assertThat(release.availablePermits()).isEqualTo(9);
        assertThat(task.failure()).isNull();
    }
}
