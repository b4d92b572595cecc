package dev.bloomery.guard.internal.setup;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.internal.runtime.TaskQueue;

/** The threads that all guards on one database share. Each job has its own, so a slow scan delays only other scans. */
public record DatabaseQueues(TaskQueue rebuilds, TaskQueue audits, TaskQueue verifications, TaskQueue catchUps) {
    private static final int REBUILDS_AT_ONCE = 8;
    private static final int AUDITS_AT_ONCE = 2;
    private static final int CATCH_UPS_AT_ONCE = 8;

    private static final LoadingCache<Object, DatabaseQueues> BY_DATABASE = Caffeine.newBuilder()
            .weakValues()
            .executor(Runnable::run)
            .build(database -> new DatabaseQueues(
                    new TaskQueue("rebuild", REBUILDS_AT_ONCE, Lifecycle.LOG),
                    new TaskQueue("audit", AUDITS_AT_ONCE, Lifecycle.LOG),
                    new TaskQueue("columns", AUDITS_AT_ONCE, Lifecycle.LOG),
                    new TaskQueue("catch-up", CATCH_UPS_AT_ONCE, Lifecycle.LOG)));

    /** The queues stay shared for as long as somebody keeps the result. */
    public static DatabaseQueues of(Source source) {
        return BY_DATABASE.get(source.database());
    }
}
