package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.trust.FeedProgress;
import dev.bloomery.guard.internal.trust.Trust;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Turns one table's barriers into its {@link FeedProgress}. */
final class BarrierProgress {
    /** While lookups pass through, barriers are tried this many times a check interval. */
    private static final int RETRIES_AN_INTERVAL = 20;

    private static final int BARRIERS_A_STALENESS = 3;

    final LongAdder barriers = new LongAdder();
    final LongAdder waits = new LongAdder();
    final LongAdder timeouts = new LongAdder();

    private final LogFeed feed;
    private final Trust trust;
    private final Lifecycle lifecycle;
    private final boolean lookupsWait;
    private final long maxWait;
    /** Where lookups wait for their own barriers, this only bounds how long stats can be wrong. */
    private final long maxLag;

    private final long interval;

    private volatile long askedAt;
    private volatile long answeredAt;
    private volatile long unansweredSince;

    BarrierProgress(LogFeed feed) {
        this.feed = feed;
        this.trust = feed.guard.trust();
        this.lifecycle = feed.guard.lifecycle();
        this.lookupsWait = feed.settings.staleness().isZero();
        this.maxWait = feed.settings.maxWait().toNanos();
        this.maxLag = lookupsWait
                ? feed.guard.settings().lease().toNanos() + maxWait
                : feed.settings.staleness().toNanos();
        this.interval = feed.guard.settings().checkInterval().toNanos();
        this.askedAt = lifecycle.now() - interval;
        this.answeredAt = askedAt;
    }

    /** The feed's lock is held. */
    void noEpoch(String problem) {
        trust.update(state -> state.withCopy(null)
                .withFeed(new FeedProgress(null, state.feed().completeAt(), 0, problem)));
    }

    /** The feed's lock is held. */
    void begin(Epoch epoch) {
        askedAt = lifecycle.now() - interval;
        answeredAt = askedAt;
        trust.update(state -> state.withFeed(
                new FeedProgress(epoch.name, state.feed().completeAt(), 0, "no barrier has passed yet")));
    }

    /** Returns whether a barrier that began after this call has passed. It does not wait while the log is behind. */
    boolean await(Barriers shared) {
        long arrival = lifecycle.now();
        if (!trust.state().feed().isCurrent(arrival)) {
            return false;
        }
        waits.increment();
        boolean inTime = shared.await(feed);
        FeedProgress now = trust.state().feed();
        if (now.epoch() != null && now.maxLag() > 0 && now.completeAt() - arrival >= 0) {
            return true;
        }
        timeouts.increment();
        if (!inTime) {
            timedOut();
            shared.wake();
        }
        return false;
    }

    void timedOut() {
        fail(slow());
    }

    private String slow() {
        return "the change log is behind: a barrier took more than " + TimeUnit.NANOSECONDS.toMillis(maxWait) + " ms";
    }

    /** How often this table needs a barrier when no lookup asks for one. */
    long period(long now) {
        long usual = lookupsWait ? interval : Math.min(interval, maxLag / BARRIERS_A_STALENESS);
        if (answeredAt != askedAt) {
            return interval; // Another barrier would only queue behind that one.
        }
        return trust.state().feed().isCurrent(now) ? usual : Math.min(usual, interval / RETRIES_AN_INTERVAL);
    }

    long askedAt() {
        return askedAt;
    }

    /** For how long the server has had a position that the stream has not brought. */
    long stalledFor(long now) {
        return answeredAt == askedAt ? 0 : now - unansweredSince;
    }

    void asked(long began) {
        if (answeredAt == askedAt) {
            unansweredSince = began;
        }
        askedAt = began;
        barriers.increment();
    }

    /** The log has been applied up to where it ended after {@code began}. */
    void passed(Epoch epoch, long began) {
        answeredAt = began;
        unansweredSince = began;
        boolean quick = !lookupsWait || lifecycle.now() - began < maxWait;
        // An epoch that ended before that position has been replaced by now, and must not pass.
        trust.update(state -> !epoch.equals(feed.readyEpoch())
                        || !epoch.name.equals(state.feed().epoch())
                        || began - state.feed().completeAt() < 0
                ? state
                : state.withFeed(new FeedProgress(epoch.name, began, quick ? maxLag : 0, quick ? null : slow())));
        feed.passed(began);
    }

    /** Lookups that would wait pass through from now on. A stated staleness holds until it has run out. */
    void fail(String problem) {
        trust.update(state -> {
            FeedProgress last = state.feed();
            return last.epoch() == null
                    ? state
                    : state.withFeed(new FeedProgress(
                            last.epoch(), last.completeAt(), lookupsWait ? 0 : last.maxLag(), problem));
        });
    }
}
