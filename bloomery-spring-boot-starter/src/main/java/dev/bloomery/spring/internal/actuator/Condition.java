package dev.bloomery.spring.internal.actuator;

import dev.bloomery.dedup.DedupStats;
import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.Guarded;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.redis.FilterStatus;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.spring.internal.Catalog;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state of everything that can stop saying no. Taking it calls no server. */
final class Condition {
    private final Map<String, Map<String, Object>> details = new LinkedHashMap<>();
    private boolean degraded;

    private Condition() {}

    static Condition of(Catalog catalog) {
        Condition condition = new Condition();
        catalog.guards().forEach((name, guard) -> {
            GuardStats stats = columns(guard).values().iterator().next();
            Map<String, Object> entry = condition.add("guards", name, stats.state(), stats.problem());
            feed(guard).ifPresent(feed -> entry.put("feed", feed));
        });
        catalog.filters().forEach((name, filter) -> {
            if (filter instanceof RedisFilter<?> shared) {
                FilterStatus status = shared.status();
                condition.add("filters", name, status.state(), status.problem());
            }
        });
        catalog.deduplicators().forEach((name, dedup) -> {
            DedupStats stats = dedup.stats();
            condition.add("deduplicators", name, stats.state(), stats.problem());
        });
        return condition;
    }

    static Map<String, GuardStats> columns(Guarded guard) {
        return guard instanceof GuardedTable table ? table.stats() : Map.of("key", ((Guard<?>) guard).stats());
    }

    /** How the guard's change log or catch-up is doing, if it has one. */
    static Optional<Map<String, Object>> feed(Guarded guard) {
        return guard instanceof GuardedTable table ? table.feedStats().map(Condition::describe) : Optional.empty();
    }

    private static Map<String, Object> describe(FeedStats feed) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("kind", feed.kind().name());
        if (feed.problem() != null) {
            entry.put("problem", feed.problem());
        }
        entry.put("lagMillis", feed.lag().toMillis());
        entry.put("leader", feed.leader());
        entry.put("rows", feed.rows());
        if (feed.kind() == FeedStats.Kind.CHANGE_LOG) {
            entry.put("barriers", feed.barriers());
            entry.put("barrierWaits", feed.barrierWaits());
            entry.put("barrierTimeouts", feed.barrierTimeouts());
            entry.put("resyncs", feed.resyncs());
        }
        return entry;
    }

    static Map<String, Object> describe(Enum<?> state, @Nullable String problem) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("state", state.name());
        if (problem != null) {
            entry.put("problem", problem);
        }
        return entry;
    }

    private Map<String, Object> add(String kind, String name, Enum<?> state, @Nullable String problem) {
        Map<String, Object> entry = describe(state, problem);
        details.computeIfAbsent(kind, absent -> new LinkedHashMap<>()).put(name, entry);
        degraded |= problem != null;
        return entry;
    }

    /** Boot leaves a status that it does not know out of the total, and answers it with HTTP 200. */
    String status() {
        return degraded ? "DEGRADED" : "UP";
    }

    Map<String, ?> details() {
        return details;
    }
}
