package dev.bloomery.guard.internal.trust;

import dev.bloomery.guard.GuardAlarm;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.feed.ChangeFeed;
import dev.bloomery.guard.spi.Verdict;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks rejected keys against the database, taking the columns in turn, within a share of the time. */
public final class Auditor {
    private static final int AUDITS_AN_INTERVAL = 10;

    private final Source source;
    private final List<Column> columns;
    private final ChangeFeed feed;
    private final Alarms alarms;
    private final Settings settings;
    private final Lifecycle lifecycle;
    private final RecurringTask task;
    private int turn;
    private volatile long restUntil;

    public Auditor(Source source, List<Column> columns, ChangeFeed feed, Alarms alarms, TaskQueue queue) {
        this.source = source;
        this.columns = columns;
        this.feed = feed;
        this.alarms = alarms;
        this.settings = alarms.settings();
        this.lifecycle = alarms.lifecycle();
        this.restUntil = lifecycle.now();
        this.task = lifecycle.task(queue, "the audit", settings.checkInterval(), this::auditOne);
    }

    /** Starts auditing if a key is waiting. The audit goes on by itself until there is none. */
    public void wakeIfNeeded() {
        if (settings.auditBudget() > 0
                && lifecycle.now() - restUntil >= 0
                && columns.stream().anyMatch(Column::hasSample)) {
            task.wake();
        }
    }

    /** A check that took a time t is followed by none until t / budget has passed. */
    private @Nullable Duration auditOne() throws Exception {
        long began = lifecycle.now();
        if (began - restUntil < 0) {
            return Duration.ofNanos(restUntil - began);
        }
        for (int tried = 0; tried < columns.size(); tried++) {
            turn = (turn + 1) % columns.size();
            Object key = columns.get(turn).takeSample();
            if (key != null) {
                try {
                    audit(columns.get(turn), key);
                } finally {
                    long rest = (long) Math.min((lifecycle.now() - began) / settings.auditBudget(), 0x1p60);
                    restUntil = began + Math.max(rest, settings.checkInterval().toNanos() / AUDITS_AN_INTERVAL);
                }
                return Duration.ZERO;
            }
        }
        return null;
    }

    /**
     * The filter is probed again, since an insert may have followed its no. The database is asked again, since a delete
     * and a rebuild may have followed that.
     */
    private void audit(Column column, Object key) throws Exception {
        if (source.contains(column.index, key) && saysNo(column, key) && source.contains(column.index, key)) {
            alarms.raise(column, GuardAlarm.Cause.WRONG_NO, key);
        }
        column.counters.audits.increment();
    }

    /** In shadow mode, the loader found a key that the filter would have rejected. */
    public void foundInShadow(Column column, Object key) {
        if (saysNo(column, key)) {
            alarms.raise(column, GuardAlarm.Cause.WRONG_NO, key);
        }
    }

    private boolean saysNo(Column column, Object key) {
        List<Object> forms = column.judgeableForms(key);
        return !forms.isEmpty()
                && feed.awaitBarrier()
                && alarms.trust().maySayNo()
                && forms.stream().allMatch(folded -> column.filter.probe(folded) == Verdict.NO);
    }
}
