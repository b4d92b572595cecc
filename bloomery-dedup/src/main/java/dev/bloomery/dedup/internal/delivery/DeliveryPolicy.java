package dev.bloomery.dedup.internal.delivery;

import dev.bloomery.dedup.Claims;
import dev.bloomery.dedup.DedupException;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.dedup.Outcome;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Finds the keys of a broker's messages, runs a handler under their claims, and says what became of each. */
public final class DeliveryPolicy<M> {
    public final LongAdder refused = new LongAdder();

    private final Deduplicator dedup;
    private final MessageReader<M> reader;
    private final boolean requireKey;
    private final Duration busyWait;
    private final System.Logger log;
    private final AtomicBoolean warnedOfNoKey = new AtomicBoolean();

    /** A handler of either kind. */
    public interface Job<M> {
        Outcome run(Claims claims, DedupKey key, Delivery<M> delivery) throws Exception;
    }

    public interface Handler<M> {
        void handle(M message) throws Exception;
    }

    public interface TransactionHandler<M> {
        void handle(M message, Connection connection) throws Exception;
    }

    public DeliveryPolicy(
            Deduplicator dedup, MessageReader<M> reader, boolean requireKey, Duration busyWait, System.Logger log) {
        this.dedup = dedup;
        this.reader = reader;
        this.requireKey = requireKey;
        this.busyWait = busyWait;
        this.log = log;
    }

    /** Refuses now what would otherwise fail every message. */
    public Job<M> plain(Handler<M> handler) {
        if (!dedup.ledger().map(JdbcLedger::isManaged).orElse(true)) {
            throw new IllegalStateException("The deduplicator has a ledger, and the handler must commit with it. Write"
                    + " (message, connection) -> ..., or give the ledger your framework's transactions.");
        }
        return (claims, key, delivery) -> claims.run(key, () -> handler.handle(start(delivery)));
    }

    public Job<M> transactional(TransactionHandler<M> handler) {
        if (dedup.ledger().isEmpty()) {
            throw new IllegalStateException(
                    "A handler that takes a connection needs a deduplicator with a ledger(...).");
        }
        return (claims, key, delivery) ->
                claims.runInTransaction(key, connection -> handler.handle(start(delivery), connection));
    }

    private M start(Delivery<M> delivery) {
        delivery.started = true;
        return delivery.message;
    }

    /** Tries every message under one set of claims. Then it waits for the busy ones, for one wait in all. */
    public List<Delivery<M>> handle(List<M> messages, Job<M> job) {
        List<Delivery<M>> batch = messages.stream().map(Delivery::new).toList();
        attempt(batch, job, false, Duration.ZERO);
        long deadline = System.nanoTime() + busyWait.toNanos();
        for (Delivery<M> delivery : batch) {
            if (delivery.isWaiting()) {
                attempt(List.of(delivery), job, false, Duration.ofNanos(deadline - System.nanoTime()));
            }
        }
        return batch;
    }

    /** Handles no message before all earlier ones are settled. Returns those from the first unsettled one on. */
    public List<Delivery<M>> handleInOrder(List<M> messages, Job<M> job) {
        List<Delivery<M>> rest = messages.stream().map(Delivery::new).toList();
        do {
            attempt(rest, job, true, Duration.ZERO);
            rest = rest.stream().dropWhile(Delivery::isSettled).toList();
            if (!rest.isEmpty() && rest.get(0).isWaiting()) {
                retry(rest.get(0), job);
            }
        } while (!rest.isEmpty() && rest.get(0).settled);
        return rest;
    }

    /** Tries one delivery again, and waits if it is busy. */
    public void retry(Delivery<M> delivery, Job<M> job) {
        attempt(List.of(delivery), job, false, busyWait);
    }

    /** Only a single key is waited for, because two threads that wait while they hold claims may block each other. */
    private void attempt(List<Delivery<M>> all, Job<M> job, boolean inOrder, Duration wait) {
        List<Delivery<M>> batch =
                all.stream().filter(delivery -> !delivery.settled).toList();
        List<DedupKey> keys =
                batch.stream().map(this::readKey).filter(Objects::nonNull).toList();
        try (Claims claims = keys.size() == 1 ? dedup.claim(keys.get(0), wait) : dedup.claim(keys)) {
            for (Delivery<M> delivery : batch) {
                if (delivery.key != null) {
                    run(job, claims, delivery.key, delivery);
                }
                if (inOrder && !delivery.settled) {
                    break;
                }
            }
        } catch (RuntimeException e) {
            batch.forEach(delivery -> delivery.failure = e);
            log(Level.ERROR, batch.get(0).message, "could not be claimed", e);
        }
    }

    private @Nullable DedupKey readKey(Delivery<M> delivery) {
        M message = delivery.message;
        delivery.failure = null;
        try {
            String text = reader.key(message);
            if (text != null && !text.isBlank()) {
                delivery.key = DedupKey.of(reader.scope(message), text);
            } else if (requireKey) {
                throw new IllegalArgumentException("it has no key");
            } else {
                delivery.key = DedupKey.NONE;
                if (!warnedOfNoKey.getAndSet(true)) {
                    log(
                            Level.WARNING,
                            message,
                            "has no key. It and others like it are handled without deduplication.",
                            null);
                }
            }
        } catch (Exception | Error e) {
            delivery.failure = e;
            refused.increment();
            log(Level.WARNING, message, "was refused for its key", e);
        }
        return delivery.key;
    }

    /** It catches an Error too, because a broker's client would fail the whole batch for it. */
    private void run(Job<M> job, Claims claims, DedupKey key, Delivery<M> delivery) {
        try {
            delivery.started = false;
            delivery.settled = job.run(claims, key, delivery) != Outcome.BUSY;
        } catch (Exception | Error e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            if (!delivery.started
                    && e instanceof DedupException
                    && dedup.ledger().isEmpty()) {
                log(Level.WARNING, delivery.message, "waits: " + e.getMessage(), null);
            } else {
                delivery.failure = e;
                log(e instanceof Declined ? Level.DEBUG : Level.WARNING, delivery.message, "failed", e);
            }
        }
    }

    public void log(Level level, M message, String what, @Nullable Throwable cause) {
        log.log(level, () -> reader.describe(message) + " " + what, cause);
    }
}
