package dev.bloomery.redis.internal.filter;

import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import dev.bloomery.redis.internal.link.Link;
import dev.bloomery.redis.internal.link.Script;
import dev.bloomery.redis.internal.link.ScriptBatcher;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The background work of all filters on one link. Their polls are sent together, and nothing waits for the replies, so
 * a silent node delays only its own filters. Without open filters it does nothing, so it needs no closing.
 */
public final class Poller {
    private static final Script POLL = Script.onPrimary(Poller.class, "poll.lua");
    private static final Script CHECK = Script.onPrimary(Poller.class, "stamp.lua", "check.lua");

    /** A filter that cannot reach Redis is checked at every tick, and the others once a second. */
    private static final Duration TICK = Duration.ofMillis(100);

    private static final int TICKS_PER_ROUND = 10;

    final Link link;
    final ScriptBatcher records;
    final ScriptBatcher stamps;

    /** For work that never blocks. */
    final TaskQueue polls = new TaskQueue("redis-poll", 1, Link.LOG);

    final TaskQueue loads = new TaskQueue("redis-load", 2, Link.LOG);
    final TaskQueue wakeUps = new TaskQueue("redis-wake", 2, Link.LOG);
    final TaskQueue sweeps = new TaskQueue("redis-sweep", 1, Link.LOG);

    private final Set<LocalCopy<?>> copies = ConcurrentHashMap.newKeySet();
    private final Set<HealthCheck> checks = ConcurrentHashMap.newKeySet();
    private final RecurringTask renewing = polls.task("renewing leases", TICK, this::renewLeases);
    private final RecurringTask checking = polls.task("checking filters", TICK, this::checkHealth);

    private int tick;
    private @Nullable Duration shortestPause;

    public Poller(Link link) {
        this.link = link;
        this.records = new ScriptBatcher(link, POLL);
        this.stamps = new ScriptBatcher(link, CHECK);
    }

    synchronized void add(HealthCheck check, @Nullable LocalCopy<?> copy) {
        if (checks.add(check) && checks.size() == 1) {
            checking.wake();
        }
        if (copy != null) {
            copies.add(copy);
            resumeRenewals();
        }
    }

    synchronized void remove(HealthCheck check, @Nullable LocalCopy<?> copy) {
        checks.remove(check);
        if (copy != null) {
            copies.remove(copy);
        }
    }

    void resumeRenewals() {
        renewing.wake();
    }

    /** Runs as often as the shortest lease in use needs, and rests while all copies do. */
    private @Nullable Duration renewLeases() {
        shortestPause = null;
        records.collect(() -> {
            for (LocalCopy<?> copy : copies) {
                Duration pause = copy.renewIfDue();
                if (pause != null && (shortestPause == null || pause.compareTo(shortestPause) < 0)) {
                    shortestPause = pause;
                }
            }
        });
        return shortestPause;
    }

    private @Nullable Duration checkHealth() {
        tick = (tick + 1) % TICKS_PER_ROUND;
        records.collect(() -> stamps.collect(() -> checks.forEach(check -> check.start(tick == 0))));
        return checks.isEmpty() ? null : TICK;
    }
}
