package dev.bloomery.redis.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.redis.FilterStatus;
import dev.bloomery.redis.internal.link.Futures;
import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.time.Duration;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds and deletes filters by name, whatever their key type. */
public record FilterDirectory(Poller poller) {
    private static final FilterOptions ANY = new FilterOptions("", Duration.ZERO, Duration.ZERO, Duration.ZERO);
    private static final int KEYS_PER_SCAN = 1000;

    public Optional<String> keyTypeId(String name) {
        return Optional.of(filter(new KeyNames(name)).attach().keyTypeId()).filter(id -> !id.isEmpty());
    }

    /** On a cluster, Lettuce's cursor goes through all masters. */
    public SortedMap<String, FilterStatus> list() {
        SortedMap<String, FilterStatus> found = new TreeMap<>();
        ScanArgs records = ScanArgs.Builder.matches(KeyNames.RECORDS).limit(KEYS_PER_SCAN);
        for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished(); ) {
            ScanCursor from = cursor;
            KeyScanCursor<byte[]> page = Futures.join(poller.link.call(redis -> redis.scan(from, records)));
            page.getKeys().stream()
                    .flatMap(key -> KeyNames.ofRecord(new String(key, UTF_8)).stream())
                    .forEach(names -> {
                        SharedFilter filter = filter(names);
                        if (filter.isStored()) {
                            found.put(names.name(), filter.status());
                        }
                    });
            cursor = page;
        }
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
