package dev.bloomery.internal.runtime;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs in the order of their arrival, on at most so many of the shared threads. An idle queue holds no thread, and
 * needs no closing. Thread-safe.
 */
public final class TaskQueue implements Executor {
    /** Work that is repeated after a fixed pause. */
    public interface Job {
        void run() throws Exception;
    }

    /** Work that chooses its own pause. */
    public interface PacedJob {
        /** Returns the pause before the next run, or null to rest until {@link RecurringTask#wake}. */
        @Nullable
        Duration run() throws Exception;
    }

    final System.Logger log;

    private final String threadName;
    private final int threads;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int running;

    /** {@code name} shows in thread dumps, and {@code log} gets the jobs' failures. */
    public TaskQueue(String name, int threads, System.Logger log) {
        this.threadName = "bloomery-" + name;
        this.threads = threads;
        this.log = log;
    }

    /** Runs the job soon, and again {@code pause} after the end of each run. {@code name} leads its log lines. */
    public RecurringTask repeat(String name, Duration pause, Job job) {
        RecurringTask task = task(name, pause, () -> {
            job.run();
            return pause;
        });
        task.wake();
        return task;
    }

    /** Returns a task that first runs when it is {@linkplain RecurringTask#wake woken}. */
    public RecurringTask task(String name, Duration pauseAfterFailure, PacedJob job) {
        return new RecurringTask(this, name, pauseAfterFailure, job);
    }

    /** Runs the job once. A failure is logged. */
    @Override
    public void execute(Runnable job) {
        synchronized (this) {
            waiting.add(job);
            if (running == threads) {
                return;
            }
            running++;
        }
        startWorker();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The retry cannot fail.
    private void startWorker() {
        try {
            Scheduler.WORKERS.execute(this::work);
        } catch (OutOfMemoryError noThread) {
            Scheduler.after(Duration.ofSeconds(1), this::startWorker);
        }
    }

    private void work() {
        Thread.currentThread().setName(threadName);
        for (Runnable job; (job = next()) != null; Thread.interrupted()) {
            try {
                job.run();
            } catch (Throwable e) {
                logFailure(threadName + ": a job failed", e);
            }
        }
        Thread.currentThread().setName(Scheduler.IDLE_NAME);
    }

    private synchronized @Nullable Runnable next() {
        Runnable job = waiting.poll();
        if (job == null) {
            running--;
        }
        return job;
    }

    /** Logging can fail too, for example when memory has run out, and that must not end a task. */
    @SuppressWarnings("EmptyCatch")
    void logFailure(String message, Throwable failure) {
        try {
            if (failure instanceof Error) {
                log.log(Level.ERROR, message + ": " + failure, failure);
            } else {
                log.log(Level.WARNING, message + ": " + failure);
            }
        } catch (Throwable alsoFailed) {
        }
    }
}
