package dev.bloomery.guard.internal.trust;

import dev.bloomery.guard.GuardStats.State;
import org.jspecify.annotations.Nullable;

/** Whether the filters may say no, and if not, why. */
public record Status(Cause cause, @Nullable String problem) {
    public static final Status LIVE = new Status(Cause.NONE, null);

    /** Finer than a {@link State}, so that each has one remedy. */
    public enum Cause {
        NONE(State.LIVE),
        CLOSED(State.CLOSED),
        OFF(State.OFF),
        STORE_UNREACHABLE(State.UNREACHABLE),
        SWITCH_UNREADABLE(State.UNREACHABLE),
        OTHER_SETTINGS(State.UNREACHABLE),
        /** The change log is not being read yet, and there have been no filters. */
        LOG_STARTING(State.LOADING),
        LOG_BROKEN(State.LAGGING),
        NOT_BUILT(State.LOADING),
        /** The filters were built before a gap in the change log. */
        LOG_GAP(State.LOADING),
        ALARM(State.DISTRUSTED),
        DAMAGE(State.DISTRUSTED),
        /** Another process has built the filters, and this one has no copy yet. */
        COPYING(State.LOADING),
        BEHIND(State.LAGGING);

        public final State state;

        Cause(State state) {
            this.state = state;
        }
    }
}
