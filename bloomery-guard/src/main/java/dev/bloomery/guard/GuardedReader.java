package dev.bloomery.guard;

import dev.bloomery.guard.internal.read.ColumnReader;
import dev.bloomery.guard.internal.read.Query;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One named query on a guarded column, such as "the user with this email". Its lookups go filter, cache, database, and
 * share loads, absences and values with all readers of that name, in every process. So all its loaders must give the
 * same answer for a key, whoever calls them. Thread-safe.
 *
 * @see Guard#reader
 */
public final class GuardedReader<K, V> {
    private final ColumnReader lookups;
    private final Query query;

    GuardedReader(ColumnReader lookups, Query query) {
        this.lookups = lookups;
        this.query = query;
    }

    /** As {@link Guard#get}. */
    public <T extends @Nullable K, X extends Exception> Optional<V> get(T key, Loader<T, V, X> loader) throws X {
        return lookups.get(query, key, loader);
    }

    /** As {@link Guard#getEach}. */
    public <T extends K, X extends Exception> Map<T, V> getEach(
            Collection<? extends T> keys, BatchLoader<T, V, X> loader) throws X {
        return lookups.getEach(query, keys, loader);
    }
}
