package dev.bloomery.guard.internal.rebuild;

import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.trust.Status;
import dev.bloomery.guard.internal.trust.Status.Cause;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.internal.trust.TrustState;
import dev.bloomery.guard.spi.GuardRecord.Build;
import dev.bloomery.guard.spi.GuardRecord.Content;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of a guard as a whole: whether it is trusted, and whether its filters are intact and fit. */
public final class Health {
    /** Deletes call for a rebuild when they reach a quarter of the rows, and at least this many. */
    private static final long LEAST_DELETES = 256;

    private final GuardContext guard;
    private final Trust trust;
    private final List<FilterMonitor> monitors;

    public Health(GuardContext guard) {
        this.guard = guard;
        this.trust = guard.trust();
        this.monitors = guard.columns().stream()
                .map(column -> new FilterMonitor(column, guard.settings().fpp()))
                .toList();
    }

    /** Looks at the filters, in the light of the last reading of the record. */
    public synchronized void inspect() {
        TrustState state = trust.state();
        Content content = state.record().content();
        Build build = content == null ? null : content.build();
        if (state.feed().isChangeLog()) {
            build = state.copy() == null ? null : state.copy().build();
        }
        if (build != null && trust.storeAnswers() && !state.isOff()) {
            for (FilterMonitor monitor : monitors) {
                monitor.update(build.id());
            }
        }
    }

    public FilterMonitor monitor(Column column) {
        return monitors.get(column.index);
    }

    public Status status() {
        Status status = trust.status();
        if (status.cause() != Cause.NONE && status.cause() != Cause.BEHIND) {
            return status;
        }
        return monitors.stream()
                .map(FilterMonitor::fault)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(status);
    }

    boolean needsRateCheck() {
        return guard.settings().automaticRebuilds() && monitors.stream().anyMatch(FilterMonitor::needsRateCheck);
    }

    /** Asks the store whether the false-positive rates that look too high really are. */
    void checkRates() {
        for (FilterMonitor monitor : monitors) {
            try {
                monitor.checkRate(guard.source());
            } catch (Exception e) {
                guard.lifecycle().log(Level.DEBUG, "the false-positive rate cannot be checked: " + e);
            }
        }
    }

    /** Says why live filters should be replaced, or returns null. */
    @Nullable
    String wear(Content content, Build build) {
        long deletes = content.deletes() - build.deletes();
        if (deletes >= Math.max(LEAST_DELETES, build.keys() / 4)) {
            return deletes + " rows were deleted";
        }
        TrustState.Copy copy = trust.state().copy();
        if (copy != null && !copy.build().equals(build)) {
            return null; // The monitors still look at the former filters.
        }
        return monitors.stream()
                .map(FilterMonitor::wear)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
