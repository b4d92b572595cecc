package dev.bloomery.dedup.internal;

import dev.bloomery.dedup.DedupException;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.internal.ledger.Ledger;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Verdict;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a claimed key's work is done. It asks the check only when the filter cannot say.
 *
 * @param check the exact check; null in filter-only mode
 * @param ledger with one, the work inserts under a unique key, whatever is decided here
 */
public record ExactCheck(
        @Nullable Predicate<DedupKey> check, @Nullable Ledger ledger, Memory memory, Counters counters) {
    public boolean isDone(DedupKey key, Verdict result) {
        if (result == Verdict.UNKNOWN || result == Verdict.UNREACHABLE) {
            counters.unknown.increment();
        }
        if (check == null) {
            return result == Verdict.MAYBE;
        }
        if (result == Verdict.NEW) {
            counters.exactChecksSaved.increment();
            return false;
        }
        counters.exactChecks.increment();
        if (check.test(key)) {
            return true;
        }
        if (result == Verdict.MAYBE) {
            counters.falsePositives.increment();
        } else if (result == Verdict.UNREACHABLE && ledger == null) {
            // Had the work run, the filter would later call its key new, and nothing would contradict it.
            String problem = memory.status().problem();
            throw new DedupException(
                    "The work for " + key + " was not run, because the shared filter did not take its key"
                            + (problem == null ? "" : ": " + problem),
                    new KeyNotStored(key));
        }
        return false;
    }
}
