package dev.bloomery.guard;

import dev.bloomery.KeyType;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.Engine;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.guard.internal.UserSource;
import dev.bloomery.guard.internal.read.ColumnReader;
import dev.bloomery.guard.internal.read.Query;
import dev.bloomery.guard.internal.write.OpenWrite;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Answers lookups for absent keys from a filter, so that they never reach the database. Thread-safe.
 *
 * <p>Its "no" is true provided that it follows a change log, or that every key is written through it; the {@linkplain dev.bloomery.guard package} lists
 * the conditions. Until a scan has read the whole store, it says no to nothing.
 */
public final class Guard<K> extends Guarded {
    final Column column;

    /** The other filters that hold one of this guard's SQL columns, and would miss a write made through it alone. */
    private final List<String> overlapping;

    private final ColumnReader lookups;

    Guard(Engine engine, Column column, List<String> overlapping) {
        super(engine);
        this.column = column;
        this.overlapping = overlapping;
        this.lookups = engine.reader(column);
    }

    /**
     * Guards any store. Keys that the store treats as equal must be equal to {@code keyType} too; for SQL,
     * {@link GuardedTable} sees to that. Keys that it tells apart must differ in {@code equals} and, for a shared guard
     * or cache, in {@code toString}, as records do. A key must not change once the guard has been given it, except that
     * a {@code byte[]} may be reused.
     */
    public static <K> Builder<K> builder(KeyType<K> keyType, KeySource<K> source) {
        return new Builder<>(new UserSource<>(keyType, source));
    }

    /**
     * Returns empty if the key is known to be absent, and otherwise whatever the loader returns or throws.
     *
     * <p>Concurrent lookups of a key share one load, and an absence is cached briefly, among the calls in this process
     * whose loaders are the same: one object, or one lambda expression that has captured the same objects. So the loader's
     * answer must depend on the key alone. If it depends on the thread, or on a transaction's snapshot, use {@link
     * #getUncached}.
     *
     * @throws OverloadException if the filter cannot judge the key and the database is busy with other such keys
     */
    public <T extends @Nullable K, V, X extends Exception> Optional<V> get(T key, Loader<T, V, X> loader) throws X {
        return lookups.get(null, key, loader);
    }

    /**
     * Like {@link #get} for many keys, none of them null. The loader gets those that are left after the filter and the
     * caches, usually in one call.
     *
     * @return the values that exist, in the order of their keys
     */
    public <T extends K, V, X extends Exception> Map<T, V> getEach(
            Collection<? extends T> keys, BatchLoader<T, V, X> loader) throws X {
        return lookups.getEach(null, keys, loader);
    }

    /** Like {@link #get}, but only the filter stands before the loader: nothing is cached or shared. */
    public <T extends @Nullable K, V, X extends Exception> Optional<V> getUncached(T key, Loader<T, V, X> loader)
            throws X {
        return lookups.get(Query.UNCACHED, key, loader);
    }

    /** Names a query, so that its loads and absences are shared between call sites, and its absences between processes. */
    public <V> GuardedReader<K, V> reader(String name) {
        return new GuardedReader<>(lookups, new Query(Objects.requireNonNull(name, "name is null"), null));
    }

    /** Names a query and caches its values. Change the name when the values' encoding changes. */
    public <V> GuardedReader<K, V> reader(String name, ValueCache<V> cache) {
        return new GuardedReader<>(
                lookups, new Query(Objects.requireNonNull(name, "name is null"), cache.open(engine)));
    }

    /**
     * Wraps an insert or an update: puts the key in the filter, runs {@code commit}, which must end the transaction
     * that stores it, and clears the caches. Inside a larger transaction, use {@link GuardedWrite}.
     *
     * @param key the value as it will be stored; null for SQL's NULL
     * @throws GuardException if the filter cannot be reached; {@code commit} has not run
     * @throws IllegalArgumentException if the filter cannot tell what the key equals; {@code commit} has not run
     */
    public <X extends Exception> void write(@Nullable K key, Commit<X> commit) throws X {
        try (GuardedWrite write = GuardedWrite.begin()) {
            write.put(this, key).commit(commit);
        }
    }

    /** Wraps a delete: runs {@code commit}, clears the caches, and counts toward a rebuild. Redis may be down. */
    public <X extends Exception> void delete(@Nullable K key, Commit<X> commit) throws X {
        try (GuardedWrite write = GuardedWrite.begin()) {
            write.remove(this, key).commit(commit);
        }
    }

    public GuardStats stats() {
        return engine.stats(column);
    }

    void requireWritableAlone(OpenWrite write) {
        if (!overlapping.isEmpty()) {
            write.refuse(new IllegalStateException("This write would bypass the filters " + overlapping
                    + ", which hold the same column. Write the whole row through the GuardedTable."));
        }
    }

    public static final class Builder<K> extends GuardBuilder<Builder<K>> {
        private final Source source;

        private Builder(Source source) {
            this.source = source;
        }

        /**
         * Starts the guard, which passes lookups through until its first scan, in the background, has ended.
         *
         * @throws GuardException if a guard of this name is in use with other settings
         */
        public Guard<K> build() {
            requireDeployment(false);
            Engine engine = new Engine(settings("keys", null, null), source, ticker);
            return new Guard<>(engine, engine.columns().get(0), List.of());
        }

        @Override
        Builder<K> self() {
            return this;
        }
    }
}
