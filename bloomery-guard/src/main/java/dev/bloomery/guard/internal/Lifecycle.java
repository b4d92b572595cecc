package dev.bloomery.guard.internal;

import dev.bloomery.guard.GuardException;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One guard's time: its clock, its background tasks, its log, and whether it has been closed. Thread-safe. */
public final class Lifecycle {
    public static final System.Logger LOG = System.getLogger("dev.bloomery.guard");

    private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

    private final String guard;
    private final Ticker ticker;
    private final CountDownLatch open = new CountDownLatch(1);
    private final List<RecurringTask> tasks = new CopyOnWriteArrayList<>();

    public Lifecycle(String guard, Ticker ticker) {
        this.guard = guard;
        this.ticker = ticker;
    }

    public long now() {
        return ticker.nanos();
    }

    /** Returns a task that first runs when it is woken, and ends with the guard. */
    public RecurringTask task(TaskQueue queue, String name, Duration pauseAfterFailure, TaskQueue.PacedJob job) {
        RecurringTask task = queue.task(this + ": " + name, pauseAfterFailure, job);
        tasks.add(task);
        return task;
    }

    /** Throws if the guard is closed or the thread is interrupted. */
    public void sleep(Duration time) {
        try {
            if (open.await(time.toNanos(), TimeUnit.NANOSECONDS)) {
                requireOpen();
            }
        } catch (InterruptedException e) {
            throw GuardException.of(this + " stopped waiting", e);
        }
    }

    /** Waits for work that ends in bounded time. Throws what it threw, or if the thread is interrupted. */
    public static <T extends @Nullable Object> T await(Future<T> work, String what) {
        try {
            return work.get();
        } catch (InterruptedException e) {
            throw GuardException.of(what, e);
        } catch (ExecutionException e) {
            throw GuardException.of(what, Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    public void requireOpen() {
        if (isClosed()) {
            throw new GuardException(this + " is closed");
        }
    }

    public boolean isClosed() {
        return open.getCount() == 0;
    }

    public void log(Level level, String message) {
        LOG.log(level, this + ": " + message);
    }

    /** Ends the tasks, and waits a short while for those that are running. */
    void close() {
        open.countDown();
        tasks.forEach(RecurringTask::close);
        long began = now();
        tasks.forEach(task -> task.awaitIdle(CLOSE_WAIT.minusNanos(now() - began)));
    }

    @Override
    public String toString() {
        return "Guard \"" + guard + "\"";
    }
}
