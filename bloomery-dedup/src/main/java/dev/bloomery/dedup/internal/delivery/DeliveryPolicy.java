package dev.bloomery.dedup.internal.delivery;

import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.DedupStats;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.dedup.Outcome;
import dev.bloomery.dedup.internal.KeyNotStored;
import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.runtime.Ticker;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys of a broker's messages, runs a handler under their claims, and says what became of each. Thread-safe.
 *
 * <p>A message <i>fails</i>, and so uses up one of the broker's retries, only if the user's code failed on it or its key
 * is unusable. After any other trouble it <i>waits</i>: the broker's adapter must bring it back at no cost.
 */
public final class DeliveryPolicy<M> {
    public static final Duration DEFAULT_BUSY_WAIT = Duration.ofSeconds(1);

    /** Far below the time after which Kafka throws a consumer that has not polled out of its group. */
    public static final Duration LONGEST_ROUND = Duration.ofSeconds(10);

    /** Without an exact check, a crash repeats the work of the keys that were claimed together. */
    private static final int CLAIM_KEYS = 128;

    private static final Duration LONGEST_BUSY_WAIT = Duration.ofMinutes(1);
    private static final long ERROR_LOG_NANOS = Duration.ofSeconds(10).toNanos();

    private final Deduplicator dedup;
    private final MessageReader<M> reader;
    private final boolean requireKey;
    private final Duration busyWait;
    private final System.Logger log;
    private final Ticker ticker;
    private final AtomicBoolean warnedOfNoKey = new AtomicBoolean();
    private final LongAdder postponed = new LongAdder();
    private final LongAdder errors = new LongAdder();
    private final LongAdder refused = new LongAdder();
    private volatile long nextErrorLog;

    public DeliveryPolicy(
            Deduplicator dedup, MessageReader<M> reader, boolean requireKey, Duration busyWait, System.Logger log) {
        this(dedup, reader, requireKey, busyWait, log, Ticker.SYSTEM);
    }

    DeliveryPolicy(
            Deduplicator dedup,
            MessageReader<M> reader,
            boolean requireKey,
            Duration busyWait,
            System.Logger log,
            Ticker ticker) {
        this.ticker = ticker;
        this.nextErrorLog = ticker.nanos();
        this.dedup = dedup;
        this.reader = reader;
        this.requireKey = requireKey;
        this.busyWait = busyWait;
        this.log = log;
    }

    public static Duration requireBusyWait(Duration wait) {
        return Arguments.within("busyWait", wait, Duration.ZERO, LONGEST_BUSY_WAIT);
    }

    /** Tries every message. Then it waits for the busy ones, for one wait in all. */
    public List<Delivery<M>> handle(List<M> messages, Job<M> job) {
        List<Delivery<M>> batch = messages.stream().map(Delivery::new).toList();
        for (int from = 0; from < batch.size(); from += CLAIM_KEYS) {
            attempt(chunk(batch, from), job, false, Duration.ZERO);
        }
        long deadline = ticker.nanos() + busyWait.toNanos();
        for (Delivery<M> delivery : batch) {
            if (isWorthWaitingFor(delivery)) {
                attempt(List.of(delivery), job, false, Duration.ofNanos(deadline - ticker.nanos()));
            }
        }
        return batch;
    }

    /** Handles no message before all earlier ones are settled. Returns those from the first unsettled one on. */
    public List<Delivery<M>> handleInOrder(List<M> messages, Job<M> job) {
        List<Delivery<M>> batch = messages.stream().map(Delivery::new).toList();
        long waitLeft = busyWait.toNanos();
        int next = 0;
        while (next < batch.size()) {
            List<Delivery<M>> chunk = chunk(batch, next);
            attempt(chunk, job, true, Duration.ZERO);
            int settled = (int) chunk.stream().takeWhile(Delivery::isSettled).count();
            next += settled;
            if (settled < chunk.size()) {
                Delivery<M> first = batch.get(next);
                if (isWorthWaitingFor(first) && waitLeft > 0) {
                    long start = ticker.nanos();
                    attempt(List.of(first), job, true, Duration.ofNanos(waitLeft));
                    waitLeft -= ticker.nanos() - start;
                }
                if (!first.settled) {
                    break;
                }
                next++;
            }
        }
        return batch.subList(next, batch.size());
    }

    /**
     * As {@link #handleInOrder}, but passes as many messages as it can to one call of the handler. A batch with a busy
     * key is halved, since nothing has run. After a failure, handling them one by one shows which message is the cause.
     * That can be slow, so whatever is left after {@link #LONGEST_ROUND} waits, and the caller can poll its broker.
     *
     * @param retried whether a message was left unsettled last time. It would most likely stop its batch again.
     */
    public List<Delivery<M>> handleInBatches(List<M> messages, BatchJob<M> job, Predicate<M> retried) {
        List<Delivery<M>> batch =
                new ArrayList<>(messages.stream().map(Delivery::new).toList());
        long deadline = ticker.nanos() + LONGEST_ROUND.toNanos();
        int next = 0;
        int most = Deduplicator.MAX_BATCH;
        boolean failed = false;
        while (next < batch.size()
                && ticker.nanos() - deadline < 0
                && !Thread.currentThread().isInterrupted()) {
            int limit = failed || retried.test(messages.get(next)) ? next + 1 : Math.min(batch.size(), next + most);
            int end = next + 1;
            while (end < limit && !retried.test(messages.get(end))) {
                end++;
            }
            List<M> part = messages.subList(next, end);
            if (part.size() == 1) {
                List<Delivery<M>> unsettled = handleInOrder(part, job.single());
                if (!unsettled.isEmpty()) {
                    batch.set(next, unsettled.get(0));
                    break;
                }
            } else {
                Outcome outcome = handleTogether(part, job);
                if (outcome == null || outcome == Outcome.BUSY) {
                    failed = outcome == null;
                    most = part.size() / 2;
                    continue;
                }
            }
            next = end;
            most = Math.min(2 * most, Deduplicator.MAX_BATCH);
        }
        return batch.subList(next, batch.size());
    }

    /** Returns null after a failure. */
    private @Nullable Outcome handleTogether(List<M> messages, BatchJob<M> job) {
        try {
            List<DedupKey> keys = new ArrayList<>();
            for (M message : messages) {
                keys.add(keyOf(message, reader.scope(message)));
            }
            try (Claims claims = dedup.claim(keys)) {
                return job.together().run(claims, keys, messages);
            }
        } catch (Exception | Error e) {
            keepInterrupt(e);
            log(Level.INFO, messages.get(0), "and the rest of its batch will be handled one by one: " + e, null);
            return null;
        }
    }

    /** Tries one delivery again, and waits if it is busy. */
    public void retry(Delivery<M> delivery, Job<M> job) {
        attempt(List.of(delivery), job, false, busyWait);
    }

    private List<Delivery<M>> chunk(List<Delivery<M>> batch, int from) {
        return batch.subList(from, Math.min(batch.size(), from + CLAIM_KEYS));
    }

    private boolean isWorthWaitingFor(Delivery<M> delivery) {
        return delivery.isWaiting() && !delivery.stalled && !busyWait.isZero();
    }

    /** Only a single key is waited for, because two threads that wait while they hold claims may block each other. */
    private void attempt(List<Delivery<M>> batch, Job<M> job, boolean inOrder, Duration wait) {
        List<DedupKey> keys = new ArrayList<>();
        for (Delivery<M> delivery : batch) {
            readKey(delivery);
            if (delivery.key != null) {
                keys.add(delivery.key);
            } else if (inOrder) {
                break;
            }
        }
        boolean claimed = false;
        try (Claims claims = keys.size() == 1 ? dedup.claim(keys.get(0), wait) : dedup.claim(keys)) {
            claimed = true;
            for (Delivery<M> delivery : batch) {
                if (delivery.key != null) {
                    run(job, claims, delivery.key, delivery);
                } else {
                    refuse(delivery);
                }
                if (inOrder && !delivery.settled) {
                    break;
                }
            }
        } catch (RuntimeException | Error e) {
            if (claimed || batch.size() == 1) {
                stall(batch.get(0), e);
                return;
            }
            // One key can be the cause, and it must not hold up the others.
            for (int i = 0; i < batch.size() && (i == 0 || !inOrder || batch.get(i - 1).settled); i++) {
                attempt(List.of(batch.get(i)), job, inOrder, Duration.ZERO);
            }
        }
    }

    private void readKey(Delivery<M> delivery) {
        delivery.key = null;
        delivery.failure = null;
        delivery.stalled = false;
        delivery.started = false;
        try {
            String scope = reader.scope(delivery.message);
            delivery.started = true;
            delivery.key = keyOf(delivery.message, scope);
        } catch (Exception | Error e) {
            delivery.keyError = e;
        }
    }

    /** Only now that it is this message's turn is the trouble with its key counted. */
    private void refuse(Delivery<M> delivery) {
        Throwable error = Objects.requireNonNull(delivery.keyError);
        // A class that does not link is a fault of the deployment, and every message would meet it.
        if (!delivery.started || error instanceof LinkageError) {
            stall(delivery, error);
        } else {
            delivery.failure = error;
            refused.increment();
            log(Level.WARNING, delivery.message, "was refused for its key", error);
        }
    }

    private DedupKey keyOf(M message, String scope) throws Exception {
        String text = reader.key(message);
        if (text != null && !text.isBlank()) {
            return DedupKey.of(scope, text);
        }
        if (requireKey) {
            throw new IllegalArgumentException("it has no key");
        }
        if (!warnedOfNoKey.getAndSet(true)) {
            log(Level.WARNING, message, "has no key. It and others like it are handled without deduplication.", null);
        }
        return DedupKey.NONE;
    }

    /** It catches an Error too, because a broker's client would fail the whole batch for it. */
    private void run(Job<M> job, Claims claims, DedupKey key, Delivery<M> delivery) {
        try {
            delivery.started = false;
            delivery.settled = job.run(claims, key, delivery) != Outcome.BUSY;
            if (!delivery.settled) {
                postponed.increment();
            }
        } catch (Exception | Error e) {
            keepInterrupt(e);
            if (delivery.started || isFaultOfMessage(e, key)) {
                delivery.failure = e;
                log(e instanceof Declined ? Level.DEBUG : Level.WARNING, delivery.message, "failed", e);
            } else {
                stall(delivery, e);
            }
        }
    }

    /** Judges a failure from before the handler. Without a ledger, what runs then is the user's exact check. */
    private boolean isFaultOfMessage(Throwable failure, DedupKey key) {
        if (dedup.ledger().isEmpty()) {
            return !KeyNotStored.caused(failure, key);
        }
        // These classes of SQLSTATE mean that the ledger cannot store this key.
        return failure.getCause() instanceof SQLException cause
                && String.valueOf(cause.getSQLState()).matches("(22|54).*");
    }

    /** An outage meets every message, so it is logged only now and then. */
    private void stall(Delivery<M> delivery, Throwable error) {
        errors.increment();
        if (delivery.isWaiting()) {
            delivery.stalled = true;
            postponed.increment();
        }
        long now = ticker.nanos();
        if (now - nextErrorLog >= 0) {
            nextErrorLog = now + ERROR_LOG_NANOS;
            log(Level.ERROR, delivery.message, "met an error that is not its fault. Such messages wait.", error);
        }
    }

    private static void keepInterrupt(Throwable failure) {
        if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
    }

    /** With a closed deduplicator, a message would wait for ever. */
    public boolean isClosed() {
        return dedup.stats().state() == DedupStats.State.CLOSED;
    }

    public DeliveryStats stats() {
        return new DeliveryStats(postponed.sum(), errors.sum(), refused.sum());
    }

    public void log(Level level, M message, String what, @Nullable Throwable cause) {
        log.log(level, () -> reader.describe(message) + " " + what, cause);
    }
}
