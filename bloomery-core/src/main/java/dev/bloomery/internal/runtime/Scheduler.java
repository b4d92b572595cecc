package dev.bloomery.internal.runtime;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The process's timer and worker threads. They are daemons and end when idle, so nothing needs to shut them down. */
final class Scheduler {
    static final String IDLE_NAME = "bloomery-worker";
    private static final long IDLE_SECONDS = 5;

    /** It has no limit of its own, because each {@link TaskQueue} has one. */
    static final Executor WORKERS = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            job -> thread(job, IDLE_NAME));

    private static final ScheduledThreadPoolExecutor TIMER =
            new ScheduledThreadPoolExecutor(1, job -> thread(job, "bloomery-timer"));

    static {
        TIMER.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
        TIMER.allowCoreThreadTimeOut(true);
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private Scheduler() {}

    /** The action runs on the timer's thread, so it must not block. */
    static Future<?> after(Duration delay, Runnable action) {
        return TIMER.schedule(action, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
    }

    /** A shared thread inherits no thread-local value, such as a tenant, from whoever happened to start it. */
    private static Thread thread(Runnable job, String name) {
        Thread thread = new Thread(null, job, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Scheduler.class.getClassLoader());
        return thread;
    }
}
