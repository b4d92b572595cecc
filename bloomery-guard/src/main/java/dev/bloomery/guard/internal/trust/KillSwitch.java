package dev.bloomery.guard.internal.trust;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.GuardSwitch;
import dev.bloomery.guard.internal.Lifecycle;
import java.util.List;
import java.util.Map;

/** Reads and flips a guard's switch, and gives the readings to {@link Trust}. */
public record KillSwitch(GuardSwitch storage, String guard, Trust trust, Lifecycle lifecycle) {
    /** A switch that can be read for many guards in one query. */
    public interface Batched extends GuardSwitch {
        /** Equal for switches that give the same answers. It may hold a password. */
        Object location();

        /** The count of each guard that has been switched. */
        Map<String, Long> flips(List<String> guards) throws Exception;
    }

    public static long read(GuardSwitch storage, String guard) {
        try {
            return storage.flips(guard);
        } catch (Exception e) {
            throw GuardException.of("Cannot read the switch of guard \"" + guard + "\"", e);
        }
    }

    public void poll() {
        long began = lifecycle.now();
        seen(read(storage, guard), began);
    }

    /** Polls switches that have one location, through this one's connections. */
    public void pollAll(List<KillSwitch> switches) throws Exception {
        if (!(storage instanceof Batched batched)) {
            switches.forEach(KillSwitch::poll);
            return;
        }
        long began = lifecycle.now();
        Map<String, Long> flips = batched.flips(
                switches.stream().map(KillSwitch::guard).distinct().toList());
        switches.forEach(each -> each.seen(flips.getOrDefault(each.guard, 0L), began));
    }

    private void seen(long flips, long began) {
        trust.update(state -> state.withSwitch(flips, began, lifecycle.now()));
    }

    public void set(boolean off) {
        for (poll(); trust.state().isOff() != off; poll()) {
            try {
                storage.flip(guard, trust.flips());
            } catch (Exception e) {
                throw GuardException.of("Cannot set the switch of guard \"" + guard + "\"", e);
            }
        }
    }
}
