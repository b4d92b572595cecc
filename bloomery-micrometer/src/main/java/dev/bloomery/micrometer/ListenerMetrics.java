package dev.bloomery.micrometer;

import dev.bloomery.rocketmq.ListenerStats;
import dev.bloomery.rocketmq.RocketDedup;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Objects;

/** A RocketMQ consumer's {@link ListenerStats} and the meters of {@link DeliveryMetrics}, as {@code bloomery.listener.*}. */
public final class ListenerMetrics implements MeterBinder {
    private final String name;
    private final RocketDedup rocket;

    /** {@code name} becomes the tag {@code listener}. The meters last while you hold on to {@code rocket}. */
    public ListenerMetrics(String name, RocketDedup rocket) {
        this.name = Objects.requireNonNull(name, "name is null");
        this.rocket = Objects.requireNonNull(rocket, "rocket is null");
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Meters<RocketDedup, ListenerStats> meters =
                new Meters<>(registry, "bloomery.listener.", Tags.of("listener", name), rocket, RocketDedup::stats);
        meters.counter("republished", "Busy copies that were sent to the retry topic", ListenerStats::republished);
        meters.counter("abandoned", "Failed broadcasts that were given up", ListenerStats::abandoned);
        new DeliveryMetrics<>(name, rocket, RocketDedup::deliveryStats).bindTo(registry);
    }
}
