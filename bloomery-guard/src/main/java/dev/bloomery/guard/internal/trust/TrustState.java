package dev.bloomery.guard.internal.trust;

import dev.bloomery.guard.internal.trust.Status.Cause;
import dev.bloomery.guard.spi.GuardRecord.Build;
import dev.bloomery.guard.spi.GuardRecord.Content;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that decides whether a filter may say no. Every method is a pure function of this state and a time, in nanoseconds.
 *
 * <p>A reading of the switch or the record is good for one lease from when it <i>began</i>. So a lease after the switch
 * went off no process says no, and writers may skip the filters; and a lease after it went on, none starts to skip them.
 * A "no" stops a tenth of a lease early, because clocks differ in rate. In a single process the lease is {@link #FOREVER}.
 *
 * @param copy the filters in this process, where each process has its own; null if it has none
 */
public record TrustState(
        Rules rules,
        SwitchReading position,
        RecordReading record,
        FeedProgress feed,
        @Nullable Copy copy,
        boolean closed) {
    /** About 70 years. */
    public static final long FOREVER = Long.MAX_VALUE / 4;

    /**
     * What never changes.
     *
     * @param settings what all processes must agree on
     * @param hold how long a write that skipped the filters may take to commit, after the switch is seen on again
     */
    public record Rules(String guard, String settings, long lease, long hold) {}

    /** {@code since} is when the first reading with this count ended. */
    public record SwitchReading(long flips, long readAt, long since) {}

    /**
     * The last reading of the record.
     *
     * @param failure why the last attempt failed, or null if it did not
     * @param unreportedAlarms alarms of this process that the record has not counted yet
     */
    public record RecordReading(
            @Nullable Content content,
            long readAt,
            @Nullable String failure,
            long unreportedAlarms) {}

    /** {@code latestAt} is when the record last showed no newer build. */
    public record Copy(Build build, long latestAt) {}

    /** The state after a first reading of the switch, which lasted from {@code began} until {@code now}. */
    public static TrustState initial(Rules rules, long flips, long began, long now) {
        return new TrustState(
                rules,
                new SwitchReading(flips, began, now),
                new RecordReading(null, now, null, 0),
                FeedProgress.none(now),
                null,
                false);
    }

    public Status status(long now) {
        Content content = record.content;
        if (closed) {
            return new Status(Cause.CLOSED, "the guard is closed");
        } else if (isOff()) {
            return new Status(Cause.OFF, "the guard is switched off");
        } else if (record.failure != null) {
            return new Status(Cause.STORE_UNREACHABLE, "the shared store cannot be reached: " + record.failure);
        } else if (now - position.readAt >= usableLease()) {
            return new Status(Cause.SWITCH_UNREADABLE, "the switch cannot be read");
        } else if (content == null || now - record.readAt >= usableLease()) {
            return new Status(Cause.STORE_UNREACHABLE, "the shared store has not answered lately");
        } else if (conflict() != null) {
            return new Status(Cause.OTHER_SETTINGS, conflict());
        }
        Build build = content.build();
        if (feed.epoch() == null) {
            return new Status(build == null ? Cause.LOG_STARTING : Cause.LOG_BROKEN, feed.problem());
        } else if (build == null || build.flips() != position.flips) {
            return new Status(Cause.NOT_BUILT, "no scan has finished");
        } else if (!build.epoch().equals(feed.epoch())) {
            return new Status(Cause.LOG_GAP, "no scan has finished since a gap in the change log");
        } else if (record.unreportedAlarms > 0 || content.alarms() != build.alarms()) {
            return new Status(Cause.ALARM, "an alarm was raised");
        } else if (feed.isChangeLog() && !copyStandsFor(build, now)) {
            return new Status(Cause.COPYING, "the filters are being copied from another process");
        } else if (!feed.isCurrent(now)) {
            return new Status(
                    Cause.BEHIND, Objects.requireNonNullElse(feed.problem(), "the feed of changes is behind"));
        }
        return Status.LIVE;
    }

    /** An older copy serves for a lease more, while the new one is fetched. */
    private boolean copyStandsFor(Build build, long now) {
        return copy != null
                && copy.build.flips() == build.flips()
                && copy.build.alarms() == build.alarms()
                && copy.build.epoch().equals(build.epoch())
                && now - copy.latestAt < usableLease();
    }

    /** For how much longer the filters may say no, if nothing more is read. Zero if they may not. */
    public long timeLeft(long now) {
        if (status(now).cause() != Cause.NONE) {
            return 0;
        }
        long oldest = Math.max(now - position.readAt, now - record.readAt);
        oldest = copy == null ? oldest : Math.max(oldest, now - copy.latestAt);
        return Math.min(usableLease() - oldest, feed.maxLag() - (now - feed.completeAt()));
    }

    private long usableLease() {
        return rules.lease - rules.lease / 10;
    }

    public boolean isOff() {
        return position.flips % 2 != 0;
    }

    public boolean switchIsFresh(long now) {
        return now - position.readAt < rules.lease;
    }

    /** Whether the record lately had this process's settings. */
    public boolean isAgreed(long now) {
        return record.content != null
                && record.failure == null
                && now - record.readAt < rules.lease
                && record.content.settings().equals(rules.settings);
    }

    /** Says how this process's settings differ from those in force, or returns null. */
    public @Nullable String conflict() {
        if (record.content == null || record.content.settings().equals(rules.settings)) {
            return null;
        }
        return ("Guard \"%s\" is in use with other settings: [%s] there, [%s] here. To change them, switch the guard"
                        + " off, deploy, and switch it on; or stop every process that has the old ones, and wait for"
                        + " their maxWriteTime and five check intervals.")
                .formatted(rules.guard, record.content.settings(), rules.settings);
    }

    /** Whether the switch has been off for so long that no process says no. */
    public boolean writesSkipFilters(long now) {
        return isOff() && switchIsFresh(now) && now - position.since >= rules.lease;
    }

    /** How long writes that skipped the filters while the switch was off may yet take to commit. */
    public long timeToSettle(long now) {
        Build build = record.content == null ? null : record.content.build();
        boolean settled = position.flips == 0 || (build != null && build.flips() == position.flips);
        return settled ? 0 : Math.max(0, rules.hold - (now - position.since));
    }

    /** Whether every write invalidates the caches, as far as this process knows. That is enough for values. */
    public boolean valuesHold(long now) {
        return !closed && !isOff() && timeToSettle(now) == 0 && (!feed.isChangeLog() || feed.isCurrent(now));
    }

    /** Whether every write is certain to remove the absences that are kept under this count of flips. */
    public boolean absencesHold(long flips, long now) {
        Cause cause = status(now).cause();
        return position.flips == flips
                && valuesHold(now)
                && feed.isCurrent(now)
                && (cause == Cause.NONE || (cause == Cause.NOT_BUILT && !feed.isChangeLog()));
    }

    /** Readings may overlap, and then end in any order. */
    public TrustState withSwitch(long flips, long began, long now) {
        if (flips == position.flips) {
            long readAt = began - position.readAt > 0 ? began : position.readAt;
            return new TrustState(rules, new SwitchReading(flips, readAt, position.since), record, feed, copy, closed);
        } else if (flips < position.flips && began - position.since < 0) {
            return this;
        }
        TrustState next = new TrustState(rules, new SwitchReading(flips, began, now), record, feed, copy, closed);
        // After a reset of the switch, an old rebuild might pass for a new one.
        return flips < position.flips ? next.withAlarm() : next;
    }

    /** The report that gave this content carried {@code alarms} alarms. */
    public TrustState withContent(Content content, long began, long alarms) {
        long unreported = record.unreportedAlarms - (content.settings().equals(rules.settings) ? alarms : 0);
        Copy latest = copy != null && copy.build.equals(content.build()) ? new Copy(copy.build, began) : copy;
        return new TrustState(
                rules, position, new RecordReading(content, began, null, unreported), feed, latest, closed);
    }

    public TrustState withStoreFailure(String failure) {
        return with(new RecordReading(record.content, record.readAt, failure, record.unreportedAlarms));
    }

    public TrustState withAlarm() {
        return with(new RecordReading(record.content, record.readAt, record.failure, record.unreportedAlarms + 1));
    }

    private TrustState with(RecordReading reading) {
        return new TrustState(rules, position, reading, feed, copy, closed);
    }

    public TrustState withFeed(FeedProgress progress) {
        return new TrustState(rules, position, record, progress, copy, closed);
    }

    public TrustState withCopy(@Nullable Copy filters) {
        return new TrustState(rules, position, record, feed, filters, closed);
    }

    public TrustState asClosed() {
        return new TrustState(rules, position, record, feed, copy, true);
    }
}
