package dev.bloomery.spring.internal.actuator;

import dev.bloomery.Filter;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.micrometer.DedupMetrics;
import dev.bloomery.micrometer.DeliveryMetrics;
import dev.bloomery.micrometer.FilterMetrics;
import dev.bloomery.micrometer.GuardMetrics;
import dev.bloomery.micrometer.ListenerMetrics;
import dev.bloomery.micrometer.RedisFilterMetrics;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.spring.internal.Catalog;
import dev.bloomery.spring.internal.listeners.ListenerObserver;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Binds the meters once all beans exist. A data source or a Redis client may itself need the registry. */
record MeterBinding(Catalog catalog, ObjectProvider<MeterRegistry> registries)
        implements SmartInitializingSingleton, ListenerObserver {
    @Override
    public void afterSingletonsInstantiated() {
        registries.ifUnique(registry -> {
            catalog.guards().values().forEach(guard -> new GuardMetrics(guard).bindTo(registry));
            catalog.filters().forEach((name, filter) -> meters(name, filter).bindTo(registry));
            catalog.deduplicators().values().forEach(dedup -> new DedupMetrics(dedup).bindTo(registry));
            catalog.listeners().forEach((name, listener) -> new ListenerMetrics(name, listener).bindTo(registry));
        });
    }

    @Override
    public void observe(String name, DeliveryPolicy<?> listener) {
        registries.ifUnique(new DeliveryMetrics<DeliveryPolicy<?>>(name, listener, DeliveryPolicy::stats)::bindTo);
    }

    private static MeterBinder meters(String name, Filter<?> filter) {
        return filter instanceof RedisFilter<?> shared
                ? new RedisFilterMetrics(shared)
                : new FilterMetrics(name, filter);
    }
}
