package dev.bloomery.guard.internal;

import dev.bloomery.guard.internal.cache.Invalidator;
import dev.bloomery.guard.internal.trust.Alarms;
import dev.bloomery.guard.internal.trust.KillSwitch;
import dev.bloomery.guard.internal.trust.RecordClient;
import dev.bloomery.guard.internal.trust.Trust;
import java.util.List;

/** The parts of one guard that every job needs, whichever way the guard was set up. */
public record GuardContext(
        Settings settings,
        Lifecycle lifecycle,
        Source source,
        List<Column> columns,
        Trust trust,
        RecordClient client,
        KillSwitch killSwitch,
        Invalidator caches) {
    public Alarms alarms() {
        return new Alarms(settings, trust, lifecycle);
    }
}
