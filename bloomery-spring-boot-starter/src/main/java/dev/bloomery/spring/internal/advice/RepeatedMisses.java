package dev.bloomery.spring.internal.advice;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardedReader;
import java.util.UUID;
import org.springframework.util.ObjectUtils;

/**
 * The keys that pass the filter and for which a {@code @Cacheable} method finds nothing, such as those of soft-deleted rows.
 *
 * <p>From its second miss on, such a key's absence is kept in two places, and is served only while both have it. Spring's cache
 * knows whom the absence is for, and loses it to the application's evictions. The guard's cache loses it to any write of the row.
 * Keys that are found never come here, so they pay for no second cache.
 */
final class RepeatedMisses {
    private static final int MOST_KEYS = 10_000;

    private final Cache<Integer, Boolean> hashes = bounded();
    private final Cache<Object, GuardedReader<Object, Boolean>> readers = bounded();

    private static <K, V> Cache<K, V> bounded() {
        return Caffeine.newBuilder()
                .maximumSize(MOST_KEYS)
                .executor(Runnable::run)
                .build();
    }

    boolean has(Object key) {
        return hashes.getIfPresent(ObjectUtils.nullSafeHashCode(key)) != null;
    }

    void record(Object key, boolean missed) {
        if (missed) {
            hashes.put(ObjectUtils.nullSafeHashCode(key), true);
        } else {
            hashes.invalidate(ObjectUtils.nullSafeHashCode(key));
        }
    }

    /** Once Spring's cache has lost the absence, the entry gets a reader with a new name, for which the guard has none either. */
    GuardedReader<Object, Boolean> reader(Guard<Object> guard, SpringCache.Entry entry, Absence absence) {
        Object identity = entry.identity();
        if (!entry.holds(absence)) {
            readers.invalidate(identity);
        }
        return readers.get(identity, first -> guard.reader(UUID.randomUUID().toString()));
    }
}
