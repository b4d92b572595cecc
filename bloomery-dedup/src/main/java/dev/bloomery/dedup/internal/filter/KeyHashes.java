package dev.bloomery.dedup.internal.filter;

import dev.bloomery.KeyType;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Turns keys into the filter's hashes: XXH3-64 of the scope, a NUL and the key, or of the key if it has no scope. */
public final class KeyHashes {
    private final KeyHasher<String> hasher = Internals.hasher(KeyType.strings(), KeyHasher.DEFAULT_SEED);
    private final AtomicReference<@Nullable String> onlyScope = new AtomicReference<>();
    private final boolean ignoresScope;

    /**
     * Prepares for one deduplicator.
     *
     * @param ignoresScope whether the exact check and the warming see no scopes. The filter then ignores them too, and a second
     *     scope is refused, because the check would take one scope's work for another's.
     */
    public KeyHashes(boolean ignoresScope) {
        this.ignoresScope = ignoresScope;
    }

    public long of(DedupKey key) {
        if (ignoresScope) {
            requireOnlyScope(key.scope());
        }
        return of(key.scope(), key.key());
    }

    public long of(String scope, String key) {
        return hasher.hash(ignoresScope || scope.isEmpty() ? key : scope + '\0' + key);
    }

    private void requireOnlyScope(String scope) {
        if (onlyScope.get() == null) {
            onlyScope.compareAndSet(null, scope);
        }
        if (!scope.equals(onlyScope.get())) {
            throw new IllegalStateException("The check given to confirmWith sees only keys, so it cannot tell scope \""
                    + scope + "\" from \"" + onlyScope.get()
                    + "\". Use confirmScopedWith, a ledger, or one deduplicator for each scope.");
        }
    }
}
