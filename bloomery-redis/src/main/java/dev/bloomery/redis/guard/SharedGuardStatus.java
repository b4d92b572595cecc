package dev.bloomery.redis.guard;

import dev.bloomery.redis.FilterStatus;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What Redis holds of a guard. A single process can be worse off, for example if it cannot reach Redis; its own {@link
 * dev.bloomery.guard.GuardStats} show that.
 *
 * @param problem why the guard is not live; null when it is
 * @param settings what its processes agree on, in words meant for people; empty if Redis has only filters of it
 * @param inUseFor how much longer it counts as in use if all its processes stop now; zero when it is {@link State#IDLE}
 * @param builtAgo the time since its last rebuild ended
 * @param keys the keys that its last rebuild read
 * @param deletes the rows deleted since then
 * @param rebuilding whether some process is rebuilding it
 * @param rebuildRequested whether a {@linkplain RedisGuardStore#requestRebuild request} has yet to be met
 * @param filters its filters in Redis, by name. A guard that follows a change log has none there.
 */
public record SharedGuardStatus(
        String name,
        State state,
        @Nullable String problem,
        String settings,
        Duration inUseFor,
        Optional<Duration> builtAgo,
        long keys,
        long deletes,
        boolean rebuilding,
        boolean rebuildRequested,
        Map<String, FilterStatus> filters) {

    /** All but {@link #IDLE} mean the same as in {@link dev.bloomery.guard.GuardStats.State}. */
    public enum State {
        LIVE,
        LOADING,
        LAGGING,
        DISTRUSTED,
        /** No process has reported lately: all have stopped, or the guard is switched off. */
        IDLE
    }
}
