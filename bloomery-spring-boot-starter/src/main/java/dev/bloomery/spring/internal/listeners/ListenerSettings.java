package dev.bloomery.spring.internal.listeners;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.spring.Deduplicate;
import dev.bloomery.spring.internal.Catalog;
import dev.bloomery.spring.internal.beans.BloomeryProperties;
import dev.bloomery.spring.internal.beans.DedupProperties;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;

/** Reads the parts of {@link Deduplicate} that are the same for all brokers. */
final class ListenerSettings {
    private final ListableBeanFactory beans;
    private final Environment environment;

    /** The first group and topic of each deduplicator. */
    private final Map<String, String> firstScopes = new ConcurrentHashMap<>();

    ListenerSettings(ListableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
    }

    Deduplicator deduplicator(Deduplicate annotation, List<String> scopes) {
        Deduplicator dedup = new Catalog(beans).deduplicator(annotation.deduplicator());
        scopes.forEach(scope -> requireToldApart(annotation.deduplicator(), scope));
        return dedup;
    }

    /** The deduplicator itself would refuse only the listener whose first message comes second, in each process. */
    private void requireToldApart(String deduplicator, String scope) {
        String first = firstScopes.computeIfAbsent(deduplicator, same -> scope);
        DedupProperties given =
                beans.getBean(BloomeryProperties.class).deduplicators().get(deduplicator);
        String check = given == null ? null : given.confirmWith();
        if (!first.equals(scope)
                && check != null
                && beans.isTypeMatch(check, ResolvableType.forClassWithGenerics(Predicate.class, String.class))) {
            throw new IllegalArgumentException(("\"%s\" sees only keys, so it would take the work of %s for that of %s."
                            + " Make it a Predicate<DedupKey>, or give each listener its own deduplicator.")
                    .formatted(check, first, scope));
        }
    }

    Duration busyWait(Deduplicate annotation) {
        return DeliveryPolicy.requireBusyWait(DurationStyle.detectAndParse(resolve(annotation.busyWait())));
    }

    String resolve(String text) {
        return environment.resolveRequiredPlaceholders(text);
    }
}
