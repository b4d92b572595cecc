package dev.bloomery.changelog.internal.postgres;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A stream's subscriptions, by the OID of each table and partition that they cover. Thread-safe. */
final class Subscriptions {
    private final Map<Integer, List<TableSubscription>> byOid = new ConcurrentHashMap<>();

    List<TableSubscription> of(int oid) {
        return byOid.getOrDefault(oid, List.of());
    }

    void add(Table table, TableSubscription subscription) {
        for (Table.Member member : table.members()) {
            byOid.merge(
                    (int) member.oid(),
                    List.of(subscription),
                    (old, added) -> Stream.concat(old.stream(), added.stream())
                            .distinct()
                            .toList());
        }
    }

    void remove(Table table, TableSubscription subscription) {
        for (Table.Member member : table.members()) {
            byOid.computeIfPresent((int) member.oid(), (oid, old) -> {
                List<TableSubscription> rest = old.stream()
                        .filter(other -> !other.equals(subscription))
                        .toList();
                return rest.isEmpty() ? null : rest;
            });
        }
    }
}
