package dev.bloomery.spring.internal.actuator;

import dev.bloomery.Filter;
import dev.bloomery.guard.Guarded;
import dev.bloomery.redis.FilterStatus;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.spring.internal.Catalog;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** Read-only unless the application says otherwise, so that exposing all endpoints does not expose the switch. */
@Endpoint(id = "bloomery", defaultAccess = Access.READ_ONLY)
public final class BloomeryEndpoint {
    private final Catalog catalog;

    BloomeryEndpoint(Catalog catalog) {
        this.catalog = catalog;
    }

    @ReadOperation
    public Map<String, Object> all() {
        Map<String, Object> all = new LinkedHashMap<>();
        all.put("guards", each(catalog.guards(), Condition::columns));
        Map<String, Object> feeds = new LinkedHashMap<>();
        catalog.guards().forEach((name, guard) -> Condition.feed(guard).ifPresent(feed -> feeds.put(name, feed)));
        all.put("feeds", feeds);
        all.put("filters", each(catalog.filters(), BloomeryEndpoint::describe));
        all.put("deduplicators", each(catalog.deduplicators(), dedup -> dedup.stats()));
        all.put("listeners", each(catalog.listeners(), listener -> listener.stats()));
        return all;
    }

    /** Returns null, which is HTTP 404, if there is no such guard. */
    @ReadOperation
    public @Nullable Map<String, ?> guard(@Selector String guard) {
        Guarded found = catalog.guards().get(guard);
        return found == null ? null : Condition.columns(found);
    }

    /** A rebuild goes on in the background. Switching off returns when it holds in every process. */
    @WriteOperation
    public Map<String, ?> act(@Selector String guard, String action) {
        Guarded found = catalog.guards().get(guard);
        if (found == null) {
            throw refusal("There is no such guard, only " + catalog.guards().keySet());
        }
        switch (action) {
            case "rebuild" -> found.requestRebuild();
            case "switch-off" -> found.switchOff();
            case "switch-on" -> found.switchOn();
            default -> throw refusal("The action must be rebuild, switch-off or switch-on");
        }
        return Condition.columns(found);
    }

    private static InvalidEndpointRequestException refusal(String why) {
        return new InvalidEndpointRequestException(why, why);
    }

    private static <T> Map<String, Object> each(Map<String, T> named, Function<T, Object> describe) {
        Map<String, Object> described = new LinkedHashMap<>();
        named.forEach((name, one) -> described.put(name, describe.apply(one)));
        return described;
    }

    private static Map<String, Object> describe(Filter<?> filter) {
        if (!(filter instanceof RedisFilter<?> shared)) {
            return Map.of("stats", filter.stats());
        }
        FilterStatus status = shared.status();
        Map<String, Object> entry = Condition.describe(status.state(), status.problem());
        if (status.state() == FilterStatus.State.READY) {
            try {
                entry.put("stats", shared.stats());
            } catch (RedisUnavailableException e) {
                entry.put("problem", String.valueOf(e.getMessage()));
            }
        }
        return entry;
    }
}
