package dev.bloomery.guard.internal.rebuild;

import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.trust.Status;
import dev.bloomery.guard.internal.trust.Status.Cause;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.spi.GuardRecord;
import dev.bloomery.guard.spi.GuardRecord.Build;
import dev.bloomery.guard.spi.GuardRecord.Content;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to rebuild.
 *
 * <p>The pause after a failure, or after each of a streak of rebuilds that did not help for long, starts at one check
 * interval and doubles. The streak is kept in the record, so that many processes back off as one.
 */
final class RebuildPolicy {
    /** The longest pauses, in check intervals: while lookups pass through, and while the filters still serve. */
    private static final long LONGEST_URGENT_PAUSE = 60;

    private static final long LONGEST_PAUSE = 3600;
    private static final int MOST_DOUBLINGS = 12;
    private static final int ABANDONMENTS_WITHOUT_PAUSE = 3;

    /** {@code streak} is the one that the rebuild will record. */
    record Need(String reason, int streak) {
        static final Need REQUEST = new Need("it was requested", 0);
    }

    private final Settings settings;
    private final Trust trust;
    private final Lifecycle lifecycle;
    private final Health health;

    private final AtomicBoolean requested = new AtomicBoolean();
    private int failures;
    private int abandonments;
    private long retryAt;
    /** A change log that keeps breaking must not keep the database scanning for more than half of the time. */
    private long restUntil;

    RebuildPolicy(GuardContext guard, Health health) {
        this.settings = guard.settings();
        this.trust = guard.trust();
        this.lifecycle = guard.lifecycle();
        this.health = health;
        this.retryAt = lifecycle.now();
        this.restUntil = retryAt;
    }

    void request() {
        requested.set(true);
    }

    /** Returns whether a request was waiting, which the rebuild that now begins will meet. */
    boolean takeRequest() {
        return requested.getAndSet(false);
    }

    synchronized void succeeded(Duration scan) {
        failures = 0;
        abandonments = 0;
        retryAt = lifecycle.now();
        restUntil = retryAt + scan.toNanos();
    }

    synchronized void failed() {
        retryAt = lifecycle.now() + pause(failures++, LONGEST_URGENT_PAUSE).toNanos();
    }

    /** The rebuild lost its new filters or its feed, which says nothing against the next one, unless it keeps happening. */
    synchronized void abandoned(Duration scan) {
        int repeats = ++abandonments - ABANDONMENTS_WITHOUT_PAUSE;
        retryAt = lifecycle.now()
                + scan.toNanos()
                + (repeats > 0 ? pause(repeats, LONGEST_URGENT_PAUSE).toNanos() : 0);
    }

    synchronized @Nullable Need need() {
        Status status = health.status();
        Cause cause = status.cause();
        Content content = trust.content();
        boolean urgent = cause == Cause.ALARM || cause == Cause.DAMAGE;
        boolean missing = cause == Cause.NOT_BUILT || cause == Cause.LOG_GAP;
        boolean serving = cause == Cause.NONE || cause == Cause.BEHIND;
        if (content == null
                || !(urgent || missing || serving || cause == Cause.COPYING)
                || lifecycle.now() - retryAt < 0) {
            return null;
        } else if (requested.get() || content.messages().containsKey(GuardRecord.REBUILD_REQUEST)) {
            return Need.REQUEST;
        } else if (!settings.automaticRebuilds() || cause == Cause.COPYING) {
            return null;
        }
        Build build = content.build();
        if (cause == Cause.LOG_GAP) {
            return lifecycle.now() - restUntil < 0 ? null : new Need("the change log has a gap", 0);
        } else if (build == null || missing) {
            return new Need("there are no filters yet", 0);
        }
        Duration schedule = settings.schedule();
        if (schedule != null && content.age().compareTo(schedule) >= 0) {
            return new Need("it was scheduled", 0);
        }
        String reason = urgent ? status.problem() : health.wear(content, build);
        long longest = urgent ? LONGEST_URGENT_PAUSE : LONGEST_PAUSE;
        if (reason == null || content.age().compareTo(pause(build.streak(), longest)) < 0) {
            return null;
        }
        boolean rested = content.age().compareTo(settings.checkInterval().multipliedBy(2 * longest)) > 0;
        return new Need(reason, rested ? 0 : Math.min(build.streak() + 1, MOST_DOUBLINGS));
    }

    private Duration pause(int doublings, long longest) {
        return settings.checkInterval().multipliedBy(Math.min(1L << Math.min(doublings, MOST_DOUBLINGS), longest));
    }
}
