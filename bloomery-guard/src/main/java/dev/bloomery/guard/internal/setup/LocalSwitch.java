package dev.bloomery.guard.internal.setup;

import dev.bloomery.guard.GuardSwitch;
import java.util.concurrent.atomic.AtomicLong;

/** The switch of a single process. */
final class LocalSwitch implements GuardSwitch {
    private final AtomicLong flips = new AtomicLong();

    @Override
    public long flips(String guard) {
        return flips.get();
    }

    @Override
    public void flip(String guard, long from) {
        flips.compareAndSet(from, from + 1);
    }
}
