package dev.bloomery.guard.internal;

import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.GuardStats.State;
import dev.bloomery.guard.GuardSwitch;
import dev.bloomery.guard.UnsupportedColumnException;
import dev.bloomery.guard.internal.cache.Invalidator;
import dev.bloomery.guard.internal.feed.ChangeFeed;
import dev.bloomery.guard.internal.read.ColumnReader;
import dev.bloomery.guard.internal.read.Loads;
import dev.bloomery.guard.internal.rebuild.Health;
import dev.bloomery.guard.internal.rebuild.Rebuilder;
import dev.bloomery.guard.internal.setup.DatabaseQueues;
import dev.bloomery.guard.internal.setup.Deployment;
import dev.bloomery.guard.internal.setup.Mode;
import dev.bloomery.guard.internal.trust.Auditor;
import dev.bloomery.guard.internal.trust.KillSwitch;
import dev.bloomery.guard.internal.trust.RecordClient;
import dev.bloomery.guard.internal.trust.Status;
import dev.bloomery.guard.internal.trust.Status.Cause;
import dev.bloomery.guard.internal.trust.StatusLog;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.internal.trust.TrustState;
import dev.bloomery.guard.internal.write.OpenWrite;
import dev.bloomery.guard.internal.write.Writes;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Joins the parts of one guard, and runs its background jobs until it is closed. */
public final class Engine {
    private static final Duration AWAIT_STEP = Duration.ofMillis(5);
    /** Check intervals between two looks at the columns' types, each of which borrows a connection. */
    private static final int INTERVALS_A_VERIFICATION = 120;

    private final Settings settings;
    private final Ticker ticker;
    private final Lifecycle lifecycle;
    private final Deployment deployment;
    private final DatabaseQueues queues;
    private final GuardContext guard;
    private final Writes writes;
    private final ChangeFeed feed;
    private final Auditor auditor;
    private final Loads loads;
    private final Health health;
    private final Rebuilder rebuilder;
    private final StatusLog statusLog;
    private final RecurringTask clearings;

    /** Starts although the shared store cannot be reached, but not against other settings in it. */
    public Engine(Settings settings, Source source, Ticker ticker) {
        this.settings = settings;
        this.ticker = ticker;
        lifecycle = new Lifecycle(settings.name(), ticker);
        deployment = Deployment.of(settings, ticker);
        queues = DatabaseQueues.of(source);
        Mode mode = deployment.mode();
        guard = connect(settings, source, lifecycle, deployment, mode);
        writes = mode.writes(guard);
        feed = mode.feed(guard, writes, queues);
        auditor = new Auditor(source, guard.columns(), feed, guard.alarms(), queues.audits());
        loads = new Loads(guard, feed, auditor);
        health = new Health(guard);
        rebuilder = new Rebuilder(guard, health, writes, feed, queues.rebuilds());
        statusLog = new StatusLog(lifecycle, health::status, settings.shadow(), mode.writesNeedStore());
        clearings = lifecycle.task(
                new TaskQueue("cache", 1, Lifecycle.LOG), "clearing caches", settings.checkInterval(), () -> {
                    guard.caches().retryClearings();
                    return null;
                });
        start();
    }

    private static GuardContext connect(
            Settings settings, Source source, Lifecycle lifecycle, Deployment deployment, Mode mode) {
        GuardSwitch guardSwitch = deployment.guardSwitch();
        TrustState.Rules rules = deployment.rules(source);
        long began = lifecycle.now();
        long flips = KillSwitch.read(guardSwitch, settings.name());
        Trust trust = new Trust(TrustState.initial(rules, flips, began, lifecycle.now()), lifecycle::now);
        RecordClient client = deployment.recordClient(trust, lifecycle);
        client.exchange();
        String conflict = trust.state().conflict();
        if (conflict != null) {
            throw new GuardException(conflict);
        }
        List<Column> columns = IntStream.range(0, source.columns().size())
                .mapToObj(column -> new Column(source, column, mode.filter(source, column)))
                .toList();
        return new GuardContext(
                settings,
                lifecycle,
                source,
                columns,
                trust,
                client,
                new KillSwitch(guardSwitch, settings.name(), trust, lifecycle),
                new Invalidator(mode.absences(), deployment.sharedValues(), trust, lifecycle));
    }

    private void start() {
        Duration interval = settings.checkInterval();
        RecurringTask check = lifecycle.task(deployment.checks(), "a check", interval, this::check);
        guard.trust().onChange(check::wake);
        deployment.start(guard);
        feed.start();
        check.wake();

        Duration pause = interval.multipliedBy(INTERVALS_A_VERIFICATION);
        AtomicBoolean first = new AtomicBoolean(true);
        lifecycle
                .task(queues.verifications(), "checking the columns", pause, () -> {
                    if (first.getAndSet(false)) { // Guards that start together must not all check together.
                        return Duration.ofNanos(ThreadLocalRandom.current().nextLong(pause.toNanos()))
                                .plus(interval);
                    }
                    verifyColumns();
                    return pause;
                })
                .wake();
    }

    private Duration check() {
        deployment.check(guard);
        feed.check();
        health.inspect();
        statusLog.update();
        rebuilder.wakeIfNeeded();
        auditor.wakeIfNeeded();
        if (guard.caches().owesClearings() && guard.trust().storeAnswers()) {
            clearings.wake();
        }
        return settings.checkInterval();
    }

    private void verifyColumns() throws Exception {
        try {
            if (!guard.trust().state().isOff()) {
                guard.source().verify();
            }
        } catch (UnsupportedColumnException change) {
            guard.alarms().columnChanged(change);
        }
    }

    public String name() {
        return settings.name();
    }

    public List<Column> columns() {
        return guard.columns();
    }

    public ColumnReader reader(Column column) {
        return new ColumnReader(column, loads);
    }

    /** Returns the cache that belongs to the owner, and has every write clear it. */
    public Shelf cache(Object owner, BiFunction<String, Ticker, Shelf> create) {
        return guard.caches().open(owner, () -> create.apply(name(), ticker));
    }

    public OpenWrite beginWrite() {
        return writes.begin();
    }

    public void rebuild() {
        rebuilder.rebuildNow();
        statusLog.update();
    }

    public void requestRebuild() {
        rebuilder.request();
    }

    public boolean awaitLive(Duration timeout) {
        long began = lifecycle.now();
        while (health.status().cause() != Cause.NONE) {
            if (Duration.ofNanos(lifecycle.now() - began).compareTo(timeout) >= 0) {
                return false;
            }
            lifecycle.sleep(AWAIT_STEP);
        }
        return true;
    }

    public void setSwitch(boolean off) {
        lifecycle.requireOpen();
        deployment.setSwitch(guard, off);
    }

    public Optional<FeedStats> feedStats() {
        return feed.stats();
    }

    public GuardStats stats(Column column) {
        Status status = health.status();
        Column.Counters counters = column.counters;
        return new GuardStats(
                status.cause() == Cause.NONE && settings.shadow() ? State.SHADOW : status.cause().state,
                status.problem(),
                counters.rejections.sum(),
                counters.cacheHits.sum(),
                counters.absenceHits.sum(),
                counters.sharedLoads.sum(),
                counters.databaseReads.sum(),
                counters.overloads.sum(),
                counters.falsePositives.sum(),
                counters.passedThrough.sum(),
                counters.shadowRejections.sum(),
                counters.audits.sum(),
                counters.alarms.sum(),
                health.monitor(column).measuredFpp(),
                settings.fpp(),
                health.monitor(column).bytes(),
                rebuilder.isRebuilding(),
                rebuilder.rebuilds.sum(),
                rebuilder.failures.sum(),
                rebuilder.lastFailure());
    }

    public void close() {
        guard.trust().update(TrustState::asClosed);
        deployment.close();
        lifecycle.close();
        rebuilder.close();
        feed.close();
        guard.columns().forEach(column -> column.filter.close());
    }
}
