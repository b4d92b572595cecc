package dev.bloomery.guard.internal.read;

import dev.bloomery.guard.internal.cache.ReaderCache;
import org.jspecify.annotations.Nullable;

/**
 * A question that is asked of a column. Answers are cached and shared only among lookups of one query.
 *
 * @param name null for a query whose answers are neither cached nor shared
 */
public record Query(@Nullable String name, @Nullable ReaderCache values) {
    public static final Query UNCACHED = new Query(null, null);
}
