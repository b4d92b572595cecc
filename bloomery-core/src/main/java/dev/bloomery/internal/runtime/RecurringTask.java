package dev.bloomery.internal.runtime;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A job that runs again and again until it is closed, never twice at once. Thread-safe.
 *
 * <p>No failure ends it, not even an {@link Error}. A failure is logged unless it repeats the last one.
 */
public final class RecurringTask implements AutoCloseable {
    private final TaskQueue queue;
    private final String name;
    private final Duration pauseAfterFailure;
    private final TaskQueue.PacedJob job;
    /** Users' code, such as a JDBC pool, may need the class loader of the thread that set the task up. */
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    private @Nullable Future<?> timer;
    private @Nullable Thread runner;
    /** Whether a run is due that has not begun. */
    private boolean due;

    RecurringTask(TaskQueue queue, String name, Duration pauseAfterFailure, TaskQueue.PacedJob job) {
        this.queue = queue;
        this.name = name;
        this.pauseAfterFailure = pauseAfterFailure;
        this.job = job;
    }

    /** Cuts the pause short. A run begins after this call, even if one is under way. It does not block. */
    public void wake() {
        synchronized (this) {
            if (closed || due) {
                return;
            }
            due = true;
            cancelTimer();
            if (runner != null) {
                return;
            }
        }
        queue.execute(this::run);
    }

    /** What the last run threw, or null if it ended normally. */
    public @Nullable Throwable failure() {
        return failure;
    }

    public boolean isClosed() {
        return closed;
    }

    /** No further run begins. One that is under way is not interrupted, which some drivers answer by breaking a pool. */
    @Override
    public synchronized void close() {
        closed = true;
        cancelTimer();
    }

    /** Waits at most so long for a run that is due, or under way on another thread. An interrupt ends the wait, and is kept. */
    public synchronized void awaitIdle(Duration timeout) {
        long end = System.nanoTime() + timeout.toNanos();
        try {
            while ((runner != null || (due && !closed))
                    && !Thread.currentThread().equals(runner)
                    && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        Thread thread = Thread.currentThread();
        synchronized (this) {
            due = false;
            if (closed) {
                return;
            }
            runner = thread;
        }
        ClassLoader own = thread.getContextClassLoader();
        Duration pause = pauseAfterFailure;
        try {
            thread.setContextClassLoader(loader);
            pause = job.run();
            failure = null;
        } catch (Throwable e) {
            Throwable last = failure;
            failure = e;
            if (!closed && (last == null || !Objects.equals(last.getMessage(), e.getMessage()))) {
                queue.logFailure(name + " failed", e);
            }
        } finally {
            thread.setContextClassLoader(own);
            finish(pause);
        }
    }

    private void finish(@Nullable Duration pause) {
        synchronized (this) {
            runner = null;
            notifyAll();
            if (closed || (!due && pause == null)) {
                return;
            }
            if (!due && pause != null && pause.compareTo(Duration.ZERO) > 0) {
                timer = Scheduler.after(pause, this::wake);
                return;
            }
            due = true;
        }
        queue.execute(this::run);
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel(false);
            timer = null;
        }
    }
}
