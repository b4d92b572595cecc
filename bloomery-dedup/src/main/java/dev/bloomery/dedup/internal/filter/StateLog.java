package dev.bloomery.dedup.internal.filter;

import dev.bloomery.dedup.DedupStats.State;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Logs each change of a filter's state once, with its cause and what users will notice. For one thread at a time. */
final class StateLog {
    private static final System.Logger LOG = System.getLogger("dev.bloomery.dedup");

    private final Terms terms;
    private @Nullable State last;

    StateLog(Terms terms) {
        this.terms = terms;
    }

    void note(Memory.Status status) {
        State state = status.state();
        if (state != last) {
            // Every filter starts cold.
            boolean expected = state == State.WARM || (state == State.COLD && last == null);
            last = state;
            LOG.log(
                    expected ? Level.INFO : Level.WARNING,
                    "Deduplicator \"" + terms.name() + "\": now " + state
                            + (status.problem() == null ? "" : ": " + status.problem()) + ". " + effect(state));
        }
    }

    private String effect(State state) {
        if (state == State.WARM) {
            return "The filter has every key of the window.";
        }
        if (!terms.putFirst()) {
            return "Copies may be processed again.";
        }
        return state == State.UNREACHABLE && terms.mode() != Terms.Mode.LEDGER
                ? "New messages cannot be processed."
                : "More messages need a read of the database.";
    }
}
