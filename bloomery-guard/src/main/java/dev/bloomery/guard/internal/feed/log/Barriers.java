package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.spi.log.BarrierSession;
import dev.bloomery.guard.spi.log.BarrierSession.LogEnd;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.internal.runtime.Ticker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs one process's barriers on one database, one at a time and on one connection. All callers that arrive while one is
 * under way share the next. So a flood of lookups costs the database one connection, however large it is.
 */
final class Barriers {
    /** If the stream has not reached the end of the log by then, it may never do so unless the log is flushed. */
    private static final Duration FLUSH_AFTER = Duration.ofMillis(1);
    /** The thread stays this long for more callers, which spares each barrier a trip through the scheduler. */
    private static final Duration LINGER = Duration.ofMillis(20);

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(200);

    private static final class Round {
        final Set<LogFeed> feeds = new HashSet<>();
        final CompletableFuture<Boolean> done = new CompletableFuture<>();
    }

    /** {@code applied} is how far the epoch's stream had got before the barrier began. */
    private record Question(LogFeed feed, Epoch epoch, long applied) {}

    private final LoggedDatabase database;
    private final Collection<LogFeed> all;
    private final Ticker ticker;
    private final RecurringTask task;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition wanted = lock.newCondition();
    private Round next = new Round();

    private volatile @Nullable BarrierSession session;
    private volatile boolean scheduleChanged;
    private long backgroundAt;

    Barriers(LoggedDatabase database, Collection<LogFeed> all, Ticker ticker) {
        this.database = database;
        this.all = all;
        this.ticker = ticker;
        this.backgroundAt = ticker.nanos();
        this.task = new TaskQueue("barrier", 1, Lifecycle.LOG)
                .task("A barrier on " + database, PAUSE_AFTER_FAILURE, this::run);
    }

    /** Waits for a barrier that begins after this call. Returns false if that takes too long. The feed has the result. */
    boolean await(LogFeed feed) {
        Round round;
        boolean first;
        lock.lock();
        try {
            round = next;
            first = round.feeds.isEmpty();
            round.feeds.add(feed);
            if (first) {
                wanted.signal();
            }
        } finally {
            lock.unlock();
        }
        if (first) {
            task.wake();
        }
        try {
            return endsWithin(round.done, feed.settings.maxWait());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt(); // The lookup passes through, and its loader decides what that means.
            return true;
        }
    }

    /** A table needs its next barrier sooner than was planned. */
    void wake() {
        scheduleChanged = true;
        task.wake();
    }

    private @Nullable Duration run() throws SQLException, InterruptedException {
        Round round = take(Duration.ZERO);
        while (!task.isClosed()) {
            try {
                ask(round.feeds, dueInBackground());
            } finally {
                round.done.complete(true);
            }
            round = take(round.feeds.isEmpty() ? Duration.ZERO : LINGER);
            if (round.feeds.isEmpty()) {
                break;
            }
        }
        round.done.complete(true);
        long now = ticker.nanos();
        OptionalLong pause = all.stream()
                .filter(LogFeed::isReady)
                .mapToLong(feed -> feed.progress.askedAt() + feed.progress.period(now) - now)
                .min();
        if (pause.isEmpty() || task.isClosed()) {
            disconnect();
            return null;
        }
        backgroundAt = now + pause.getAsLong();
        return Duration.ofNanos(pause.getAsLong());
    }

    private Round take(Duration linger) throws InterruptedException {
        lock.lock();
        try {
            for (long left = linger.toNanos(); next.feeds.isEmpty() && left > 0; ) {
                left = wanted.awaitNanos(left);
            }
            Round taken = next;
            next = new Round();
            return taken;
        } finally {
            lock.unlock();
        }
    }

    /** Tables that are half due come along, so that they stay in one query. */
    private List<LogFeed> dueInBackground() {
        long now = ticker.nanos();
        if (now - backgroundAt < 0 && !scheduleChanged) {
            return List.of();
        }
        scheduleChanged = false;
        List<LogFeed> ready = all.stream().filter(LogFeed::isReady).toList();
        backgroundAt = now
                + ready.stream()
                        .mapToLong(feed -> feed.progress.period(now) / 2)
                        .min()
                        .orElse(0);
        return ready.stream()
                .filter(feed -> now - feed.progress.askedAt() >= feed.progress.period(now) / 2)
                .toList();
    }

    private void ask(Set<LogFeed> awaited, List<LogFeed> background) throws SQLException, InterruptedException {
        List<Question> questions = new ArrayList<>();
        for (LogFeed feed : background.isEmpty() ? awaited : union(awaited, background)) {
            Epoch epoch = feed.readyEpoch();
            if (epoch != null) {
                questions.add(new Question(feed, epoch, epoch.applier.position()));
            }
        }
        if (questions.isEmpty()) {
            return;
        }
        try {
            BarrierSession connection = connection();
            long began = ticker.nanos();
            LogEnd end = connection.end(questions.stream()
                    .map(question -> question.feed.settings.table())
                    .toList());
            List<CompletableFuture<?>> passes = new ArrayList<>();
            for (int i = 0; i < questions.size(); i++) {
                passes.add(pass(
                        questions.get(i), end.position(), end.fingerprints().get(i), began));
            }
            CompletableFuture<?> allPassed = CompletableFuture.allOf(passes.toArray(CompletableFuture<?>[]::new));
            if (!endsWithin(allPassed, FLUSH_AFTER)) {
                connection.flush(end.position());
                for (int i = 0; i < questions.size(); i++) {
                    LogFeed feed = questions.get(i).feed;
                    if (awaited.contains(feed)
                            && !endsWithin(
                                    passes.get(i), feed.settings.maxWait().minusNanos(ticker.nanos() - began))) {
                        feed.progress.timedOut();
                        scheduleChanged = true;
                    }
                }
                passes.stream().filter(pass -> !pass.isDone()).forEach(this::wakeAfter);
            }
        } catch (SQLException | RuntimeException e) {
            disconnect();
            scheduleChanged = true;
            questions.forEach(question -> question.feed.progress.fail("a barrier failed: " + e.getMessage()));
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Waking cannot fail.
    private void wakeAfter(CompletableFuture<?> pass) {
        pass.thenRun(this::wake);
    }

    private static Set<LogFeed> union(Set<LogFeed> some, List<LogFeed> more) {
        Set<LogFeed> both = new HashSet<>(some);
        both.addAll(more);
        return both;
    }

    /** A log that ends before what was read from it has been reset, so its positions no longer compare. */
    private static CompletableFuture<?> pass(Question question, long end, String fingerprint, long began) {
        BarrierProgress progress = question.feed.progress;
        progress.asked(began);
        if (!question.epoch.fingerprint.equals(LogEntry.TableUpdate.READY + fingerprint) || end < question.applied) {
            question.feed.reject(question.epoch);
            return CompletableFuture.completedFuture(false);
        }
        return question.epoch.applier.whenReached(end).thenAccept(reached -> {
            if (reached) {
                progress.passed(question.epoch, began);
            }
        });
    }

    private static boolean endsWithin(CompletableFuture<?> work, Duration time) throws InterruptedException {
        try {
            work.get(time.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException | ExecutionException e) {
            return false;
        }
    }

    private BarrierSession connection() throws SQLException {
        BarrierSession open = session;
        if (open == null) {
            open = database.openBarrier();
            session = open;
        }
        return open;
    }

    private void disconnect() {
        BarrierSession open = session;
        session = null;
        if (open != null) {
            open.close();
        }
    }

    void close() {
        task.close();
        disconnect();
    }
}
