package dev.bloomery.redis.guard;

import dev.bloomery.guard.spi.GuardRecord;
import dev.bloomery.guard.spi.GuardRecord.Build;
import dev.bloomery.guard.spi.GuardRecord.Content;
import dev.bloomery.guard.spi.GuardRecord.Lock;
import dev.bloomery.guard.spi.GuardRecord.Role;
import dev.bloomery.redis.FilterStatus;
import dev.bloomery.redis.guard.SharedGuardStatus.State;
import dev.bloomery.redis.internal.link.LazyConnection;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the guards in Redis, and judges each by its record and its filters. It changes nothing. */
record GuardDirectory(LazyConnection server) {
    private record Judgement(State state, @Nullable String problem) {}

    /** By guard, and then by the filter's name. */
    Map<String, Map<String, FilterStatus>> filters() {
        Map<String, Map<String, FilterStatus>> found = new HashMap<>();
        server.store()
                .filters()
                .forEach((name, status) -> GuardKeys.guardOfFilter(name)
                        .ifPresent(guard -> found.computeIfAbsent(guard, first -> new TreeMap<>())
                                .put(name, status)));
        return found;
    }

    List<SharedGuardStatus> list() {
        Map<String, Map<String, FilterStatus>> filters = filters();
        Set<String> names = new TreeSet<>(filters.keySet());
        server.link().scan(GuardKeys.RECORDS, key -> names.add(GuardKeys.guardOfRecord(key)));
        return names.stream()
                .map(name -> status(name, filters.getOrDefault(name, Map.of())))
                .toList();
    }

    Optional<SharedGuardStatus> status(String name) {
        return read(name).containsKey("settings")
                ? Optional.of(status(name, filters().getOrDefault(name, Map.of())))
                : Optional.empty();
    }

    private Map<String, String> read(String name) {
        return new RedisRecord(server, new GuardKeys(name).record()).read();
    }

    private SharedGuardStatus status(String name, Map<String, FilterStatus> filters) {
        Map<String, String> fields = read(name);
        Content content = RedisRecord.content(fields);
        Duration held = Duration.ofMillis(
                Math.max(0, RedisRecord.number(fields, "heldUntil") - RedisRecord.number(fields, "now")));
        Judgement judgement = held.isZero()
                ? new Judgement(
                        State.IDLE, "no process has reported lately: all have stopped, or the guard is switched off")
                : judge(content, filters.values());
        Build build = content.build();
        return new SharedGuardStatus(
                name,
                judgement.state,
                judgement.problem,
                content.settings(),
                held,
                Optional.ofNullable(build).map(any -> content.age()),
                build == null ? 0 : build.keys(),
                build == null ? 0 : content.deletes() - build.deletes(),
                isHeld(content.locks().get(Role.REBUILD)),
                content.messages().containsKey(GuardRecord.REBUILD_REQUEST),
                Collections.unmodifiableMap(filters));
    }

    private static Judgement judge(Content content, Collection<FilterStatus> filters) {
        Build build = content.build();
        Lock feed = content.locks().get(Role.FEED);
        if (build == null) {
            return new Judgement(State.LOADING, "no scan has finished");
        } else if (content.alarms() != build.alarms()) {
            return new Judgement(State.DISTRUSTED, "an alarm was raised");
        } else if (feed != null && !isHeld(feed)) {
            return new Judgement(
                    State.LAGGING,
                    build.epoch().isEmpty() ? "no process runs the catch-up" : "no process reads the change log");
        } else if (!build.epoch().isEmpty()) {
            return new Judgement(State.LIVE, null);
        }
        return filters.stream()
                .filter(filter -> filter.state() == FilterStatus.State.DAMAGED)
                .map(filter -> new Judgement(State.DISTRUSTED, "a filter cannot answer: " + filter.problem()))
                .findFirst()
                .orElse(
                        filters.isEmpty()
                                ? new Judgement(State.DISTRUSTED, "its filters are missing")
                                : new Judgement(State.LIVE, null));
    }

    private static boolean isHeld(@Nullable Lock lock) {
        return lock != null && !lock.term().isZero();
    }
}
