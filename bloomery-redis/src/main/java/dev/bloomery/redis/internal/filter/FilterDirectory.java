package dev.bloomery.redis.internal.filter;

import dev.bloomery.redis.FilterStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds and deletes filters by name, whatever their key type. */
public record FilterDirectory(Poller poller) {
    private static final FilterOptions ANY = new FilterOptions("", Duration.ZERO, Duration.ZERO, Duration.ZERO);

    public Optional<String> keyTypeId(String name) {
        return Optional.of(filter(new KeyNames(name)).attach().keyTypeId()).filter(id -> !id.isEmpty());
    }

    public SortedMap<String, FilterStatus> list() {
        SortedMap<String, FilterStatus> found = new TreeMap<>();
        poller.link.scan(
                KeyNames.RECORDS,
                key -> KeyNames.ofRecord(key).ifPresent(names -> {
                    SharedFilter filter = filter(names);
                    if (filter.isStored()) {
                        found.put(names.name(), filter.status());
                    }
                }));
        return found;
    }

    public boolean delete(String name) {
        SharedFilter filter = filter(new KeyNames(name));
        boolean stored = filter.isStored();
        if (stored) {
            filter.delete();
        }
        return stored;
    }

    private SharedFilter filter(KeyNames names) {
        return new SharedFilter(poller, names, ANY);
    }
}
