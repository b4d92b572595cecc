package dev.bloomery.guard.internal.trust;

import dev.bloomery.guard.GuardAlarm;
import dev.bloomery.guard.UnsupportedColumnException;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.trust.Status.Cause;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** What happens when the filters turn out to lack a key. */
public record Alarms(Settings settings, Trust trust, Lifecycle lifecycle) {
    /** Stops this process from saying no at once, and the others when they next read the record. */
    public void raise(Column column, GuardAlarm.Cause cause, @Nullable Object key) {
        GuardAlarm alarm = new GuardAlarm(settings.name(), column.name, cause, key);
        distrust(alarm.toString());
        column.counters.alarms.increment();
        try {
            settings.onAlarm().accept(alarm);
        } catch (RuntimeException e) {
            lifecycle.log(Level.WARNING, "the alarm listener failed: " + e);
        }
    }

    /** The table has changed so that the filters fold its keys wrongly. No rebuild succeeds while that lasts. */
    public void columnChanged(UnsupportedColumnException change) {
        if (trust.status().cause() != Cause.ALARM) {
            distrust(String.valueOf(change.getMessage()));
        }
    }

    private void distrust(String reason) {
        trust.update(TrustState::withAlarm);
        lifecycle.log(
                Level.ERROR, reason.replaceFirst("\\.$", "") + ". Lookups pass through until the filters are rebuilt.");
    }
}
