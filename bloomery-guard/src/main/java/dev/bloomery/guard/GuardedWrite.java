package dev.bloomery.guard;

import dev.bloomery.guard.internal.Engine;
import dev.bloomery.guard.internal.write.OpenWrite;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one transaction writes, in any number of guards and tables. For one thread at a time.
 *
 * <pre>{@code
 * try (GuardedWrite write = GuardedWrite.begin()) {
 *     long id = insert(connection, email);
 *     write.put(users, Map.of("id", id, "email", email));
 *     write.commit(connection::commit);
 * }
 * }</pre>
 *
 * <p>The transaction may be of any length, and keys may be added at any point in it, so ids that the database generates
 * need no special care. Under a transaction manager, call {@link #prepare} just before the commit, roll back if it
 * throws, and call {@link #close} after the commit or the rollback.
 *
 * <p>From when a key is added until the write is closed, lookups of it in this process go straight to their loaders. So
 * the transaction finds its own rows, and no uncommitted value is cached. On a table that follows its change log, that is all a
 * write does: it calls no server, waits for nothing, and throws for no key.
 */
public final class GuardedWrite implements AutoCloseable {
    private static final int ATTEMPTS = 2;

    private final Map<Engine, OpenWrite> parts = new LinkedHashMap<>();
    private boolean prepared;
    private boolean closed;

    private GuardedWrite() {}

    public static GuardedWrite begin() {
        return new GuardedWrite();
    }

    /**
     * Adds a key that is inserted, or whose row is updated.
     *
     * @param key the value as it will be stored; null for SQL's NULL
     * @throws IllegalArgumentException if the filter cannot tell what the key equals
     */
    public <K> GuardedWrite put(Guard<K> guard, @Nullable K key) {
        guard.requireWritableAlone(part(guard));
        part(guard).put(guard.column, key);
        return keepPrepared();
    }

    /**
     * Adds a row that is inserted or updated. It must name every guarded column, with null for NULL, so that none is
     * forgotten; other entries are ignored.
     */
    public GuardedWrite put(GuardedTable table, Map<String, ? extends @Nullable Object> row) {
        table.forEachKey(row, part(table), part(table)::put);
        return keepPrepared();
    }

    /** Adds a key that is deleted. */
    public <K> GuardedWrite remove(Guard<K> guard, @Nullable K key) {
        part(guard).remove(guard.column, key);
        part(guard).countDelete();
        return this;
    }

    /** Adds a row that is deleted, or the old values of one whose guarded columns change. It names them all. */
    public GuardedWrite remove(GuardedTable table, Map<String, ? extends @Nullable Object> row) {
        table.forEachKey(row, part(table), part(table)::remove);
        part(table).countDelete();
        return this;
    }

    /**
     * Puts all keys in their filters, waiting for one lease however many they are, and checks that the commit can
     * follow within {@code maxWriteTime}. A key that is added after this is put at once.
     *
     * @throws GuardException if a filter cannot take its keys; the transaction must then be rolled back
     */
    public void prepare() {
        requireOpen();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            List<Runnable> leases = new ArrayList<>();
            parts.values().forEach(part -> leases.add(part.putKeys()));
            leases.forEach(Runnable::run);
            if (parts.values().stream().allMatch(OpenWrite::confirm)) {
                prepared = true;
                return;
            }
        }
        throw new GuardException("The write must not commit, because putting its keys takes more than half of"
                + " maxWriteTime. Write fewer rows in one transaction, or raise maxWriteTime.");
    }

    /** Calls {@link #prepare}, runs the commit, and calls {@link #close} however that ends. */
    public <X extends Exception> void commit(Commit<X> commit) throws X {
        try {
            prepare();
            commit.run();
        } finally {
            close();
        }
    }

    /**
     * Clears the keys' cache entries. Call it once the transaction has committed or rolled back, and never before. If
     * Redis is down, the clearing is done when it is back. A write that was not prepared must have been rolled back.
     */
    @Override
    public void close() {
        closed = true;
        parts.values().forEach(OpenWrite::close);
    }

    private OpenWrite part(Guarded guard) {
        requireOpen();
        return parts.computeIfAbsent(guard.engine, Engine::beginWrite);
    }

    private GuardedWrite keepPrepared() {
        if (prepared) {
            prepare();
        }
        return this;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("This write is closed. Begin another for the next transaction.");
        }
    }
}
