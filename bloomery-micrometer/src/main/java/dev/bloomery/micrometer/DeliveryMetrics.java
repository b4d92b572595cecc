package dev.bloomery.micrometer;

import dev.bloomery.dedup.DeliveryStats;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Objects;
import java.util.function.Function;

/** The {@link DeliveryStats} of a consumer of any broker, as {@code bloomery.listener.*}. */
public final class DeliveryMetrics<T> implements MeterBinder {
    private final String name;
    private final T listener;
    private final Function<T, DeliveryStats> stats;

    /**
     * For example, {@code new DeliveryMetrics<>("shipping", kafka, KafkaDedup::stats)}. {@code name} becomes the tag
     * {@code listener}. The meters last while you hold on to {@code listener}.
     */
    public DeliveryMetrics(String name, T listener, Function<T, DeliveryStats> stats) {
        this.name = Objects.requireNonNull(name, "name is null");
        this.listener = Objects.requireNonNull(listener, "listener is null");
        this.stats = Objects.requireNonNull(stats, "stats is null");
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Meters<T, DeliveryStats> meters =
                new Meters<>(registry, "bloomery.listener.", Tags.of("listener", name), listener, stats);
        meters.counter(
                "postponed",
                "Attempts after which a message waited without using up a retry",
                DeliveryStats::postponed);
        meters.counter("errors", "Attempts that failed through no fault of the message", DeliveryStats::errors);
        meters.counter("refused", "Deliveries that failed for a missing or unusable key", DeliveryStats::refused);
    }
}
