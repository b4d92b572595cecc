package dev.bloomery.guard.internal.write;

import dev.bloomery.guard.internal.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's keys in one guard, from before it commits until the caches are cleared. Meanwhile this process's
 * lookups of them bypass the filters and the caches.
 *
 * <p>Its owner adds keys, calls {@link #putKeys} and {@link #confirm}, commits, and closes it.
 */
public abstract class OpenWrite implements AutoCloseable {
    /** A folded key of one column. */
    public record Key(Column column, Object folded, long slot) {}

    private final List<Key> added = new ArrayList<>();
    private final List<Key> removed = new ArrayList<>();
    private long deletes;
    private boolean closed;

    /** Adds a key that will be stored. Null, for SQL's NULL, equals nothing and needs no place in a filter. */
    public final void put(Column column, @Nullable Object key) {
        List<Object> forms = fold(column, key);
        forms.forEach(folded -> putFolded(column, folded));
        if (forms.isEmpty()
                && key != null
                && !(key instanceof List<?> parts && parts.stream().anyMatch(Objects::isNull))) {
            refuse(new IllegalArgumentException(
                    "Cannot tell what column \"%s\" would store for the %s \"%s\". Pass the exact value, in the column's own type."
                            .formatted(column.name, key.getClass().getSimpleName(), key)));
        }
    }

    public final synchronized void putFolded(Column column, Object folded) {
        added.add(open(column, folded));
        column.counters.puts.increment();
    }

    /** Adds a key whose row goes away. No cache holds a key that does not fold. */
    public final synchronized void remove(Column column, @Nullable Object key) {
        fold(column, key).forEach(folded -> removed.add(open(column, folded)));
    }

    /** Counts toward the next rebuild a row that leaves keys behind in the filters. */
    public final synchronized void countDelete() {
        deletes++;
    }

    private List<Object> fold(Column column, @Nullable Object key) {
        try {
            return column.foldForms(key);
        } catch (IllegalArgumentException mistake) {
            refuse(mistake);
            return List.of();
        }
    }

    private static Key open(Column column, Object folded) {
        Key key = new Key(column, Column.kept(folded), column.slot(folded));
        column.writeOpened(key.slot);
        return key;
    }

    /** The owner has made a mistake that would leave a key out of the filters. */
    public void refuse(RuntimeException mistake) {
        throw mistake;
    }

    /**
     * Does what must be done before the commit, once the result has been run. Several writes can so share one wait.
     * Either step throws if the write must not commit.
     */
    public Runnable putKeys() {
        return () -> {};
    }

    /** The last check before the commit. False means that {@link #putKeys} must be repeated. */
    public abstract boolean confirm();

    /** Does what must be done after the transaction, before lookups stop bypassing the keys. */
    protected abstract void finish(List<Long> slots, long deletedRows);

    protected final synchronized List<Key> added() {
        return List.copyOf(added);
    }

    protected final synchronized int addedCount() {
        return added.size();
    }

    protected final synchronized List<Key> addedAndRemoved() {
        return Stream.concat(added.stream(), removed.stream()).toList();
    }

    /** Puts the keys in their filters, and returns what waits until no process can say no to them. */
    protected static List<Runnable> putInFilters(List<Key> keys) {
        Map<Column, List<Object>> byColumn = new LinkedHashMap<>();
        keys.forEach(key ->
                byColumn.computeIfAbsent(key.column, first -> new ArrayList<>()).add(key.folded));
        List<Runnable> waits = new ArrayList<>();
        byColumn.forEach((column, folded) -> waits.add(column.filter.putEach(folded)));
        return waits;
    }

    /** Call this when the transaction has ended, either way. It never throws for a fault of the store. */
    @Override
    public final void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
        }
        List<Key> keys = addedAndRemoved();
        try {
            finish(keys.stream().map(Key::slot).toList(), deletes);
        } finally {
            keys.forEach(key -> key.column.writeClosed(key.slot));
        }
    }
}
