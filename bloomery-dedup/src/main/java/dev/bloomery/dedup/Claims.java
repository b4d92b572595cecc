package dev.bloomery.dedup;

import dev.bloomery.dedup.internal.Counters;
import dev.bloomery.dedup.internal.ExactCheck;
import dev.bloomery.dedup.internal.ledger.Ledger;
import dev.bloomery.dedup.spi.Hold;
import dev.bloomery.dedup.spi.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The claims on a batch of keys, for one thread. Taking them is one round trip to a shared store, and closing is
 * another. <b>Close them</b>: until then, every other copy of these keys is busy.
 *
 * <pre>{@code
 * try (Claims claims = dedup.claim(keys)) {
 *     for (DedupKey key : keys) {
 *         Outcome outcome = claims.run(key, () -> handle(key));
 *     }
 * }
 * }</pre>
 *
 * <p>A key may be run more than once: after a success it is a duplicate, and after a failure it is tried again.
 */
public final class Claims implements AutoCloseable {
    private final ExactCheck check;
    private final DedupKey[] keys;
    private final Map<DedupKey, Integer> indexes;
    private final Hold hold;
    private final boolean[] tried;
    private final boolean[] done;
    private boolean closed;

    /** A single key needs no entry in {@code indexes}. */
    Claims(ExactCheck check, DedupKey[] keys, Map<DedupKey, Integer> indexes, Hold hold) {
        this.check = check;
        this.keys = keys;
        this.indexes = indexes;
        this.hold = hold;
        this.tried = new boolean[keys.length];
        this.done = new boolean[keys.length];
    }

    /** As {@link Deduplicator#run(DedupKey, Work)}, for one of the claimed keys. */
    public <X extends Throwable> Outcome run(DedupKey key, Work<X> work) throws X {
        Ledger ledger = managedLedger();
        if (ledger != null) {
            return this.<X>runInTransaction(key, connection -> work.run());
        }
        return runOne(key, () -> {
            work.run();
            return Outcome.PROCESSED;
        });
    }

    /** As {@link Deduplicator#runInTransaction(DedupKey, TransactionWork)}, for one of the claimed keys. */
    public <X extends Throwable> Outcome runInTransaction(DedupKey key, TransactionWork<X> work) throws X {
        Ledger ledger = requireLedger("runInTransaction", "run");
        return this.<X>runOne(
                key, () -> ledger.<X>recordWith(List.of(key), (connection, recorded) -> work.run(connection)));
    }

    /**
     * Runs one piece of work for those of the keys that are not done, leaving out repeats. With a ledger, this needs
     * managed transactions, and all of the keys commit in one.
     *
     * @return {@code BUSY} if any key is, and then nothing is done; {@code DUPLICATE} if all are done already
     */
    public <X extends Throwable> Outcome runTogether(List<DedupKey> batch, BatchWork<X> work) throws X {
        if (managedLedger() != null) {
            return this.<X>runTogetherInTransaction(batch, (positions, connection) -> work.run(positions));
        }
        return this.<X>runBatch(batch, (due, positions) -> {
            work.run(List.copyOf(positions));
            return Outcome.PROCESSED;
        });
    }

    /** As {@link #runTogether}, in one transaction with the keys' rows in the ledger. A failure rolls back. */
    public <X extends Throwable> Outcome runTogetherInTransaction(List<DedupKey> batch, BatchTransactionWork<X> work)
            throws X {
        Ledger ledger = requireLedger("runTogetherInTransaction", "runTogether");
        return this.<X>runBatch(
                batch,
                (due, positions) -> ledger.<X>recordWith(due, (connection, recorded) -> {
                    positions.removeIf(at -> !batch.get(at).isNone() && !recorded.contains(batch.get(at)));
                    work.run(List.copyOf(positions), connection);
                }));
    }

    /** Does the work of the keys that are due. It removes the positions of those that the ledger turns out to have. */
    private interface BatchAttempt<X extends Throwable> {
        Outcome run(Set<DedupKey> due, List<Integer> positions) throws X;
    }

    private <X extends Throwable> Outcome runBatch(List<DedupKey> batch, BatchAttempt<X> attempt) throws X {
        requireOpen();
        Counters counters = check.counters();
        List<Integer> positions = new ArrayList<>();
        Outcome outcome = null;
        try {
            outcome = this.<X>attemptTogether(batch, positions, attempt);
        } finally {
            if (outcome == null || outcome == Outcome.BUSY) {
                (outcome == null ? counters.failures : counters.of(outcome)).increment();
            }
        }
        if (outcome != Outcome.BUSY) {
            int processed = outcome == Outcome.PROCESSED ? positions.size() : 0;
            counters.of(Outcome.PROCESSED).add(processed);
            counters.of(Outcome.DUPLICATE).add(batch.size() - processed);
        }
        return outcome;
    }

    /** Fills {@code positions} with those whose work runs. */
    private <X extends Throwable> Outcome attemptTogether(
            List<DedupKey> batch, List<Integer> positions, BatchAttempt<X> attempt) throws X {
        Set<DedupKey> due = new HashSet<>();
        for (int position = 0; position < batch.size(); position++) {
            DedupKey key = batch.get(position);
            Outcome known = key.isNone() || !due.contains(key) ? outcomeWithoutWork(key) : Outcome.DUPLICATE;
            if (known == Outcome.BUSY) {
                return known;
            } else if (known == null) {
                due.add(key);
                positions.add(position);
            }
        }
        // The checks of later keys may have outlasted the claim.
        if (due.stream().anyMatch(key -> !key.isNone() && hold.verdict(indexOf(key)) == Verdict.BUSY)) {
            return Outcome.BUSY;
        }
        Outcome outcome = due.isEmpty() ? Outcome.DUPLICATE : attempt.run(due, positions);
        for (DedupKey key : due) {
            note(key, outcome);
        }
        return outcome;
    }

    private Ledger requireLedger(String method, String otherwise) {
        Ledger ledger = check.ledger();
        if (ledger == null) {
            throw new IllegalStateException(
                    method + " needs a deduplicator with a ledger(...); use " + otherwise + ".");
        }
        return ledger;
    }

    private @Nullable Ledger managedLedger() {
        Ledger ledger = check.ledger();
        if (ledger != null && !ledger.isManaged()) {
            throw new IllegalStateException("This deduplicator has a ledger, and the work must commit with it. Use"
                    + " runInTransaction(key, connection -> ...), or give the ledger your framework's transactions.");
        }
        return ledger;
    }

    /** Does the work, unless the ledger turns out to have the key, or to have it locked. */
    private interface Attempt<X extends Throwable> {
        Outcome run() throws X;
    }

    private <X extends Throwable> Outcome runOne(DedupKey key, Attempt<X> attempt) throws X {
        requireOpen();
        Outcome outcome = null;
        try {
            outcome = outcomeWithoutWork(key);
            if (outcome == null) {
                outcome = attempt.run();
                note(key, outcome);
            }
            return outcome;
        } finally {
            (outcome == null ? check.counters().failures : check.counters().of(outcome)).increment();
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("These claims are closed");
        }
    }

    /** Returns null if the work is to run. */
    private @Nullable Outcome outcomeWithoutWork(DedupKey key) {
        if (key.isNone()) {
            check.counters().keyless.increment();
            return null;
        }
        int index = indexOf(key);
        if (done[index]) {
            return Outcome.DUPLICATE;
        }
        Verdict result = hold.verdict(index);
        if (result == Verdict.BUSY) {
            return Outcome.BUSY;
        }
        // Work that threw may have committed all the same.
        if (check.isDone(key, tried[index] && result == Verdict.NEW ? Verdict.UNKNOWN : result)) {
            return Outcome.DUPLICATE;
        }
        // A slow check may have outlasted the claim.
        if (result != Verdict.NEW && hold.verdict(index) == Verdict.BUSY) {
            return Outcome.BUSY;
        }
        tried[index] = true;
        return null;
    }

    private void note(DedupKey key, Outcome outcome) {
        if (!key.isNone() && outcome != Outcome.BUSY) {
            done[indexOf(key)] = true;
        }
    }

    private int indexOf(DedupKey key) {
        Integer index = keys.length == 1 && keys[0].equals(key) ? Integer.valueOf(0) : indexes.get(key);
        if (index == null) {
            throw new IllegalArgumentException("The key " + key + " is not among those that were claimed");
        }
        return index;
    }

    /** Frees the keys. It never throws because of a server: a claim that cannot be freed expires. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            check.counters().lostClaims.add(hold.release(done));
        }
    }
}
