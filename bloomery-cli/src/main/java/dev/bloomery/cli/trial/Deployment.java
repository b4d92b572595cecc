package dev.bloomery.cli.trial;

import dev.bloomery.changelog.ChangeLog;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.guard.RedisGuardStore;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Where a trial's guard lives: in this process, or in Redis. All that it sets up lasts until the trial ends or is
 * interrupted. */
final class Deployment implements AutoCloseable {
    /** The report says what the guard would log. It is held here, because a logger that nothing refers to forgets its level. */
    private static final Logger GUARD_LOG = Logger.getLogger("dev.bloomery.guard");

    static {
        GUARD_LOG.setLevel(Level.OFF);
    }

    /** Nothing writes through this guard, so its scan has no commit to wait for. */
    private static final Duration MAX_WRITE_TIME = Duration.ofMillis(20);

    private final String name = "trial-" + UUID.randomUUID();
    private final @Nullable RedisGuardStore redis;
    private final Consumer<String> warn;
    private final Thread onInterrupt = new Thread(this::end);
    private final @Nullable Following following;
    private @Nullable ChangeLog log;
    private @Nullable GuardedTable guards;
    private boolean ended;

    Deployment(@Nullable RedisStore store, @Nullable Following following, Consumer<String> warn) {
        this.following = following;
        this.redis = store == null ? null : RedisGuardStore.using(store, RedisGuardStore.DEFAULT_LEASE);
        this.warn = warn;
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    boolean isShared() {
        return redis != null;
    }

    boolean follows() {
        return following != null;
    }

    /** Call it once, before {@link #start}. It removes from {@code columns} those that are left out. */
    synchronized void prepare(Subject subject, List<Subject.Column> columns, List<String> notes) throws SQLException {
        if (following != null && !ended) {
            log = following.open(subject, columns, notes);
        }
    }

    /** Call it until it succeeds. The guard does nothing in the background, which would disturb the timing. */
    synchronized GuardedTable start(GuardedTable.Builder builder) {
        if (ended) {
            throw new CommandException("interrupted");
        }
        builder.rebuildOnlyOnRequest().auditBudget(0);
        if (log != null) {
            builder.follow(log);
        }
        if (redis != null) {
            builder.shared(redis).name(name).withoutSwitch().maxWriteTime(MAX_WRITE_TIME);
        } else if (log == null) {
            builder.singleProcess();
        }
        guards = builder.build();
        return guards;
    }

    private synchronized void end() {
        ended = true;
        try {
            closeGuard();
        } finally {
            if (following != null) {
                following.close(warn);
            }
        }
    }

    private void closeGuard() {
        if (guards == null) {
            return;
        }
        guards.close();
        guards = null;
        try {
            if (redis != null) {
                redis.erase(name);
            }
        } catch (RedisUnavailableException e) {
            warn.accept("keys with " + name + " in their names may be left in Redis: " + e.getMessage());
        }
    }

    @Override
    public void close() {
        end();
        try {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        } catch (IllegalStateException alreadyRunning) {
            // It finds nothing left to do.
        }
    }
}
