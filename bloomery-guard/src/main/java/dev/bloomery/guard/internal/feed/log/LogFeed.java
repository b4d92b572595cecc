package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.feed.ChangeFeed;
import dev.bloomery.guard.internal.rebuild.AbandonedException;
import dev.bloomery.guard.internal.trust.FeedProgress;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.internal.trust.TrustState;
import dev.bloomery.guard.spi.CacheKey;
import dev.bloomery.guard.spi.GuardFilter.Successor;
import dev.bloomery.guard.spi.GuardRecord.Build;
import dev.bloomery.guard.spi.GuardRecord.Content;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One guard's side of the change log: it applies updates to the filters and caches, and tells {@link Trust} the epoch. */
public final class LogFeed implements ChangeFeed {
    /** The subjects of messages in the guard's record: an epoch that a process has rejected, and a wish for clearings. A new
     * text of the wish voids all cached values. */
    public static final String REJECTED = "rejected";

    public static final String VALUES_ON_SERVERS = "values";

    static final String CHANGED = "the table's definition or the database server has changed";

    private static final Duration SCAN_POLL = Duration.ofMillis(20);

    public final GuardContext guard;
    public final LocalCopy copy;

    final LogSettings settings;
    final String key;
    final BarrierProgress progress;

    private final Follower follower;
    private final OwnWrites ownWrites;
    private final LongAdder rows = new LongAdder();
    private final LongAdder resyncs = new LongAdder();
    private final AtomicBoolean toldOfOldValues = new AtomicBoolean();

    private final AtomicBoolean missedClearings = new AtomicBoolean();
    private volatile @Nullable Epoch epoch;
    private volatile @Nullable String rejected;
    private volatile boolean leader;
    private volatile boolean replacesFilters;
    private @Nullable LogApplier applier;

    public LogFeed(GuardContext guard, LogSettings settings, Follower follower, OwnWrites ownWrites) {
        this.guard = guard;
        this.settings = settings;
        this.follower = follower;
        this.ownWrites = ownWrites;
        this.key = follower.distribution.keyOf(guard);
        this.progress = new BarrierProgress(this);
        this.copy = new LocalCopy(this);
        progress.noEpoch("the change log is not being read yet");
    }

    @Override
    public void start() {
        guard.client().declareBypass();
        follower.add(this);
    }

    @Override
    public void close() {
        follower.remove(this);
        bind(null);
    }

    @Override
    public void check() {
        ownWrites.releaseBefore(
                guard.lifecycle().now() - guard.settings().lease().toNanos());
        if (isBound() != wantsLog()) {
            follower.wake();
        }
    }

    /** Whether the guard is on, and has lately seen its own settings in the record. */
    public boolean wantsLog() {
        TrustState state = guard.trust().state();
        return !state.closed()
                && !state.isOff()
                && state.record().content() != null
                && state.conflict() == null
                && guard.lifecycle().now() - state.record().readAt()
                        < state.rules().lease();
    }

    void setLeader(boolean leads) {
        leader = leads;
    }

    public synchronized void bind(@Nullable LogApplier next) {
        if (Objects.equals(applier, next) || (next != null && guard.lifecycle().isClosed())) {
            return;
        }
        if (applier != null) {
            applier.remove(this);
        }
        if (epoch != null) {
            interrupt(
                    next == null ? "no process reads the change log" : "another stream has taken over the change log");
        }
        applier = next;
        if (next != null) {
            next.add(this);
        }
    }

    private synchronized boolean isBound() {
        return applier != null;
    }

    public synchronized boolean isBoundTo(String stream) {
        return applier != null && applier.stream.equals(stream);
    }

    /** Ends the epoch in this process. */
    synchronized void interrupt(String reason) {
        Epoch ended = epoch;
        progress.noEpoch(reason);
        epoch = null;
        if (ended != null && !ended.fingerprint.isEmpty()) {
            resyncs.increment();
        }
    }

    /** A barrier has found a change that the stream does not show. The leader must begin another epoch. */
    synchronized void reject(Epoch stale) {
        if (stale.equals(epoch)) {
            rejected = stale.name;
            interrupt(CHANGED);
            follower.wake();
        }
    }

    /** The epoch that this process has rejected, until another has begun. */
    public @Nullable String rejectedEpoch() {
        return rejected;
    }

    boolean isRejected(String name) {
        return name.equals(rejected) || name.equals(message(REJECTED));
    }

    /** Whether any process caches this guard's values outside its own memory. */
    boolean valuesAreOnServers() {
        return guard.caches().hasReaderOnServer() || message(VALUES_ON_SERVERS) != null;
    }

    /** Only processes with a reader clear a cache outside the guard's own store, and this may be the only one. */
    public void missClearings() {
        missedClearings.set(true);
    }

    public boolean hasMissedClearings() {
        return missedClearings.get() && guard.caches().hasReaderElsewhere();
    }

    /** If it returns true, the caller must have all cached values voided. */
    public boolean takeMissedClearings() {
        return hasMissedClearings() && missedClearings.getAndSet(false);
    }

    public @Nullable String message(String subject) {
        Content content = guard.trust().content();
        return content == null ? null : content.messages().get(subject);
    }

    /** The epoch, once a scan may begin in it. */
    public @Nullable Epoch readyEpoch() {
        Epoch current = epoch;
        return current == null || current.fingerprint.isEmpty() ? null : current;
    }

    synchronized void apply(LogApplier from, long number, LogEntry.TableUpdate update) {
        if (!from.equals(applier) || update.epoch().equals(rejected)) {
            return;
        }
        Epoch current = epoch;
        if (!update.problem().isEmpty()) {
            if (current == null || current.name.equals(update.epoch())) {
                interrupt(update.problem());
            }
            return;
        } else if (current == null || !current.name.equals(update.epoch())) {
            interrupt("waiting for transactions that were open when the change log was joined");
            current = new Epoch(from, update);
            rejected = null;
            if (update.firstBatch() > 0) {
                missClearings();
            }
            guard.caches().clearAllInProcess();
            current.setCacheVersions(update.cacheVersions());
            epoch = current;
        }
        for (LogEntry.Batch batch : update.batches()) {
            current.pending.add(batch, guard.caches());
            copy.put(current, batch);
        }
        current.setCacheVersions(update.cacheVersions());
        boolean complete = current.pending.keepsAll(update.visible());
        List<Long> visible = current.pending.release(update.visible(), update.oldestPending());
        if (update.visible().length > 0 && !update.voidsValues()) {
            boolean begun = guard.caches().startClearingElsewhere(visible);
            if (!begun || !complete) {
                missClearings();
            }
        }
        current.entry = number;
        if (current.fingerprint.isEmpty() && !update.fingerprint().isEmpty()) {
            current.fingerprint = update.fingerprint();
            progress.begin(current);
            follower.barriers.wake();
        }
    }

    /** The leader has read these rows. */
    void captured(long count, long deletes, BitSet unknownOldKeys) {
        rows.add(count);
        guard.client().countDeletes(deletes);
        if (!unknownOldKeys.isEmpty() && guard.caches().hasReader() && !toldOfOldValues.getAndSet(true)) {
            guard.lifecycle()
                    .log(
                            Level.INFO,
                            ("the change log lacks the old values of \"%s\", so each update or delete voids all values cached under that column."
                                            + " On PostgreSQL, set the table's REPLICA IDENTITY to FULL to keep them.")
                                    .formatted(guard.columns().get(unknownOldKeys.nextSetBit(0)).name));
        }
    }

    /** A barrier that began at that time has passed. */
    void passed(long began) {
        ownWrites.releaseBefore(began);
    }

    @Override
    public boolean isReady() {
        return readyEpoch() != null;
    }

    @Override
    public synchronized Handover join(List<Successor> successors, boolean first) {
        Epoch joined = readyEpoch();
        if (joined == null) {
            throw new GuardException(String.valueOf(guard.trust().state().feed().problem()));
        }
        Build last = Objects.requireNonNull(guard.trust().content()).build();
        replacesFilters = last != null && last.epoch().equals(joined.name);
        BooleanSupplier visible = joined.pending.carryInto(successors);
        return new Handover() {
            @Override
            public String epoch() {
                return joined.name;
            }

            @Override
            public Duration timeToScan() {
                require(joined);
                return visible.getAsBoolean() ? Duration.ZERO : SCAN_POLL;
            }

            @Override
            public void complete(Build build, Runnable goLive) {
                copy.replace(joined, build, guard.lifecycle().now(), goLive);
            }
        };
    }

    void require(Epoch expected) {
        if (!expected.equals(epoch)) {
            throw new AbandonedException("the change log has a gap");
        }
    }

    @Override
    public void awaitReplicas() {
        if (replacesFilters) {
            guard.lifecycle().sleep(follower.distribution.handover(guard.settings()));
        }
        if (!guard.trust().maySayNo()) {
            follower.barriers.await(this);
        }
    }

    @Override
    public boolean lookupsWait() {
        return settings.staleness().isZero();
    }

    @Override
    public boolean awaitBarrier() {
        return progress.await(follower.barriers);
    }

    @Override
    public String cacheVersion(Column column) {
        Epoch current = epoch;
        return current == null ? "" : current.cacheVersions.get(column.index);
    }

    @Override
    public boolean mayCache(Column column, CacheKey key) {
        Epoch current = epoch;
        return current != null
                && key.reader().startsWith(current.name)
                && current.pending.isSettled(key.slot())
                && !ownWrites.holds(key.slot());
    }

    @Override
    public Optional<FeedStats> stats() {
        FeedProgress feed = guard.trust().state().feed();
        long now = guard.lifecycle().now();
        return Optional.of(new FeedStats(
                FeedStats.Kind.CHANGE_LOG,
                feed.isCurrent(now) ? null : Objects.requireNonNullElse(feed.problem(), "the change log is behind"),
                Duration.ofNanos(now - feed.completeAt()),
                leader,
                rows.sum(),
                progress.barriers.sum(),
                progress.waits.sum(),
                progress.timeouts.sum(),
                resyncs.sum()));
    }
}
