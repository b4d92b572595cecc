package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.spi.ChangeSource;
import dev.bloomery.guard.spi.SharedStore;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All of this process's guards on one change log. It opens the one stream that they share, and again when that fails. */
public final class Follower {
    /** A stream that delivers nothing for this long, while its tables are behind, is taken for dead. */
    private static final Duration LONGEST_STALL = Duration.ofMinutes(1);

    private static final Duration STREAM_CHECK_INTERVAL = Duration.ofSeconds(2);
    private static final Duration LONGEST_CLOSE = Duration.ofSeconds(5);
    /** The pause before a new stream grows by half a check interval with each failure, so many times. */
    private static final int MOST_BACKOFF_STEPS = 10;

    private record Key(ChangeSource log, @Nullable SharedStore store) {}

    private static final Map<Key, Follower> OPEN = new HashMap<>();

    public final LoggedDatabase database;

    final Distribution distribution;
    final Barriers barriers;

    private final Key key;
    private final Ticker ticker;
    private final List<LogFeed> feeds = new CopyOnWriteArrayList<>();
    private final RecurringTask task;
    private final RecurringTask serverCheck;
    private int serverChecks;
    /** Guards that have this follower, even if they have not been added yet. Guarded by {@link #OPEN}. */
    private int users;

    private volatile boolean closed;
    private volatile @Nullable LogLeader leader;

    // Only the task uses these.
    private String stream = UUID.randomUUID().toString();
    private List<LogFeed> led = List.of();
    private long openedAt;
    private long checkedAt;
    private long retryAt;
    private int failures;

    private Follower(Key key, Function<LoggedDatabase, Distribution> distribute, Ticker ticker) {
        this.key = key;
        this.database = key.log.database();
        this.distribution = distribute.apply(database);
        this.ticker = ticker;
        this.retryAt = ticker.nanos();
        this.barriers = new Barriers(database, feeds, ticker);
        this.task = new TaskQueue("follower", 1, Lifecycle.LOG)
                .task("Following " + database, Duration.ofSeconds(1), this::reconcile);
        this.serverCheck = new TaskQueue("server-check", 1, Lifecycle.LOG)
                .task("Checking that the data source reaches " + database, STREAM_CHECK_INTERVAL, this::checkServer);
    }

    /** The caller must start a {@link LogFeed} on the result, and close that in the end. */
    public static Follower of(
            ChangeSource log,
            @Nullable SharedStore store,
            Function<LoggedDatabase, Distribution> distribute,
            Ticker ticker) {
        synchronized (OPEN) {
            Follower follower = OPEN.computeIfAbsent(new Key(log, store), key -> new Follower(key, distribute, ticker));
            follower.users++;
            return follower;
        }
    }

    void add(LogFeed feed) {
        distribution.join(feed, this::wake);
        feeds.add(feed);
        wake();
    }

    /** Returns when the feed's lock is given up and, after the last feed, the stream is closed. */
    void remove(LogFeed feed) {
        synchronized (OPEN) {
            if (!feeds.remove(feed)) {
                return;
            } else if (--users == 0) {
                OPEN.remove(key);
                closed = true;
            }
        }
        if (closed) {
            barriers.close();
            serverCheck.close();
            LogLeader last = leader;
            if (last != null) {
                last.stop("the guard is closed");
            }
        }
        wake();
        task.awaitIdle(LONGEST_CLOSE);
    }

    void wake() {
        task.wake();
    }

    private Duration interval() {
        return feeds.stream()
                .map(feed -> feed.guard.settings().checkInterval())
                .min(Comparator.naturalOrder())
                .orElse(LONGEST_STALL);
    }

    private @Nullable Duration reconcile() {
        List<LogFeed> wanted = feeds.stream().filter(LogFeed::wantsLog).toList();
        feeds.stream().filter(feed -> !wanted.contains(feed)).forEach(feed -> feed.bind(null));
        try {
            LogLeader current = leader;
            String failure = current == null ? null : current.failure();
            if (failure != null && !closed) {
                throw new SQLException(failure);
            }
            lead(ticker.nanos() - retryAt < 0 ? List.of() : wanted);
            distribution.route(wanted, stream);
            if (!led.isEmpty() && read()) {
                return interval().dividedBy(20);
            }
        } catch (SQLException | RuntimeException e) {
            fail("the change log of " + database + " cannot be read: " + e.getMessage(), wanted);
            return Duration.ZERO;
        }
        long untilRetry = retryAt - ticker.nanos();
        return closed
                ? null
                : untilRetry > 0
                        ? Duration.ofNanos(Math.min(untilRetry, interval().toNanos()))
                        : interval();
    }

    private void lead(List<LogFeed> candidates) throws SQLException {
        List<LogFeed> next = distribution.lead(candidates, stream);
        led.stream().filter(feed -> !next.contains(feed)).forEach(feed -> feed.setLeader(false));
        next.forEach(feed -> feed.setLeader(true));
        led = next;
        if (led.isEmpty()) {
            closeStream("this process no longer leads");
        }
    }

    /** Returns whether a table is still on its way to an epoch. */
    private boolean read() throws SQLException {
        LogLeader current = leader;
        if (current == null) {
            current =
                    new LogLeader(database.openStream(), distribution.sink(stream), ticker, this::interval, this::wake);
            leader = current;
            openedAt = ticker.nanos();
            checkedAt = openedAt;
        }
        boolean soon = current.follow(led);
        long now = ticker.nanos();
        if (now - checkedAt >= STREAM_CHECK_INTERVAL.toNanos()) {
            checkedAt = now;
            current.check();
            serverCheck.wake();
        }
        long stall = LONGEST_STALL.toNanos();
        if (now - current.activeAt() > stall
                && led.stream().anyMatch(feed -> feed.isReady() && feed.progress.stalledFor(now) > stall)) {
            throw new SQLException("it has delivered nothing for a minute");
        }
        return soon;
    }

    /**
     * A proxy can move the application to a new primary while the log's address still leads to the old one. The check then ends
     * the stream. It has its own thread, because it may wait for the application's pool.
     */
    private @Nullable Duration checkServer() throws Exception {
        List<LogFeed> all = List.copyOf(feeds);
        if (leader != null && !all.isEmpty()) {
            all.get(Math.floorMod(serverChecks++, all.size())).guard.source().checkServer();
        }
        return null;
    }

    /** The pause also gives another process its turn, in case the fault lies with this one. */
    private void fail(String problem, List<LogFeed> wanted) {
        boolean lasted =
                leader != null && ticker.nanos() - openedAt > interval().toNanos() * MOST_BACKOFF_STEPS;
        failures = lasted ? 1 : Math.min(failures + 1, MOST_BACKOFF_STEPS);
        retryAt = ticker.nanos() + interval().toNanos() * failures / 2;
        closeStream(problem);
        wanted.stream().filter(feed -> led.contains(feed) || !feed.isReady()).forEach(feed -> feed.interrupt(problem));
    }

    private void closeStream(String reason) {
        LogLeader last = leader;
        leader = null;
        if (last != null) {
            last.stop(reason);
            stream = UUID.randomUUID().toString();
        }
    }
}
