package dev.bloomery.guard.internal.write;

import dev.bloomery.guard.internal.GuardContext;
import java.util.List;

/**
 * A write in a single process. Its keys are put when it closes, since until then every lookup bypasses them. That is
 * after the commit, so a successor that misses the put is filled by a scan that sees the row.
 */
public final class LocalWrite extends OpenWrite {
    private final GuardContext guard;

    public LocalWrite(GuardContext guard) {
        this.guard = guard;
        guard.lifecycle().requireOpen();
    }

    @Override
    public boolean confirm() {
        guard.lifecycle().requireOpen();
        return true;
    }

    @Override
    protected void finish(List<Long> slots, long deletedRows) {
        putInFilters(added()).forEach(Runnable::run);
        guard.caches().clear(slots);
        guard.client().countDeletes(deletedRows);
    }
}
