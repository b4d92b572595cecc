package dev.bloomery.dedup;

import dev.bloomery.dedup.internal.ExactCheck;
import dev.bloomery.dedup.internal.ledger.Ledger;
import dev.bloomery.dedup.spi.ClaimResult;
import dev.bloomery.dedup.spi.ClaimSet;
import java.util.Map;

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
    private final ClaimSet claimSet;
    private final boolean[] tried;
    private final boolean[] done;
    private boolean closed;

    /** A single key needs no entry in {@code indexes}. */
    Claims(ExactCheck check, DedupKey[] keys, Map<DedupKey, Integer> indexes, ClaimSet claimSet) {
        this.check = check;
        this.keys = keys;
        this.indexes = indexes;
        this.claimSet = claimSet;
        this.tried = new boolean[keys.length];
        this.done = new boolean[keys.length];
    }

    /** As {@link Deduplicator#run(DedupKey, Work)}, for one of the claimed keys. */
    public <X extends Throwable> Outcome run(DedupKey key, Work<X> work) throws X {
        Ledger ledger = check.ledger();
        if (ledger == null) {
            return count(key, () -> {
                work.run();
                return true;
            });
        }
        if (!ledger.isManaged()) {
            throw new IllegalStateException("This deduplicator has a ledger, and the work must commit with it. Use"
                    + " runInTransaction(key, connection -> ...), or give the ledger your framework's transactions.");
        }
        return this.<X>runInTransaction(key, connection -> work.run());
    }

    /** As {@link Deduplicator#runInTransaction(DedupKey, TransactionWork)}, for one of the claimed keys. */
    public <X extends Throwable> Outcome runInTransaction(DedupKey key, TransactionWork<X> work) throws X {
        Ledger rows = check.ledger();
        if (rows == null) {
            throw new IllegalStateException("runInTransaction needs a deduplicator with a ledger(...); use run.");
        }
        return this.<X>count(key, () -> rows.recordWith(key, work));
    }

    /** Does the work, unless the ledger turns out to have the key. */
    private interface Attempt<X extends Throwable> {
        boolean ran() throws X;
    }

    private <X extends Throwable> Outcome count(DedupKey key, Attempt<X> attempt) throws X {
        if (closed) {
            throw new IllegalStateException("These claims are closed");
        }
        Outcome outcome = null;
        try {
            outcome = decide(key, attempt);
            return outcome;
        } finally {
            (outcome == null ? check.counters().failures : check.counters().of(outcome)).increment();
        }
    }

    private <X extends Throwable> Outcome decide(DedupKey key, Attempt<X> attempt) throws X {
        if (key.isNone()) {
            check.counters().keyless.increment();
            attempt.ran();
            return Outcome.PROCESSED;
        }
        int index = indexOf(key);
        if (done[index]) {
            return Outcome.DUPLICATE;
        }
        ClaimResult result = claimSet.result(index);
        if (result == ClaimResult.BUSY) {
            return Outcome.BUSY;
        }
        // Work that threw may have committed all the same.
        if (check.isDone(key, tried[index] && result == ClaimResult.NEW ? ClaimResult.UNKNOWN : result)) {
            return Outcome.DUPLICATE;
        }
        // A slow check may have outlasted the claim.
        if (result != ClaimResult.NEW && claimSet.result(index) == ClaimResult.BUSY) {
            return Outcome.BUSY;
        }
        tried[index] = true;
        boolean ran = attempt.ran();
        done[index] = true;
        return ran ? Outcome.PROCESSED : Outcome.DUPLICATE;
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
            check.counters().lostClaims.add(claimSet.release(done));
        }
    }
}
