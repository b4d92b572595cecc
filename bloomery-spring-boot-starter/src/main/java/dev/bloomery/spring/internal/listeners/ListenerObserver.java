package dev.bloomery.spring.internal.listeners;

import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;

/** A bean that hears of each Kafka listener. Those are made late, after all other beans. */
public interface ListenerObserver {
    void observe(String name, DeliveryPolicy<?> listener);
}
