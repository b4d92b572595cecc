package dev.bloomery.guard.internal.setup;

import dev.bloomery.guard.spi.GuardRecord;
import dev.bloomery.internal.runtime.Ticker;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The record of a single process. It leads in every role, so no lock is ever refused. */
final class LocalRecord implements GuardRecord {
    private final Ticker ticker;
    private final Map<Role, Lock> locks = new EnumMap<>(Role.class);
    private long alarms;
    private long deletes;
    private @Nullable Build build;
    private long builtAt;
    private @Nullable String mark;
    private long flips;

    LocalRecord(Ticker ticker) {
        this.ticker = ticker;
    }

    synchronized Content exchange(Report report) {
        if (report.flips() != flips) {
            flips = report.flips();
            mark = null;
        }
        alarms += report.alarm() ? 1 : 0;
        deletes += report.deletes();
        Duration age = Duration.ofNanos(build == null ? 0 : ticker.nanos() - builtAt);
        return new Content(report.settings(), alarms, deletes, build, age, mark, Map.copyOf(locks), Map.of());
    }

    @Override
    public synchronized boolean lock(Role role, Lock lock) {
        locks.put(role, new Lock(lock.owner(), Duration.ZERO));
        return true;
    }

    @Override
    public void unlock(Role role, String owner) {}

    @Override
    public synchronized boolean finish(Build finished) {
        build = finished;
        builtAt = ticker.nanos();
        return true;
    }

    @Override
    public synchronized void mark(String owner, String newMark) {
        mark = newMark;
    }

    @Override
    public void post(String subject, String text) {
        throw new IllegalStateException("there is no other process");
    }

    @Override
    public boolean withdraw(String subject, String text) {
        return false;
    }
}
