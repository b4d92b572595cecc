package dev.bloomery.dedup.internal;

import dev.bloomery.dedup.DedupKey;

/** Why a key's work did not run while the shared store was down. It tells that apart from a failure of the user's check. */
public final class KeyNotStored extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient DedupKey key;

    KeyNotStored(DedupKey key) {
        super("the shared store is unreachable", null, false, false);
        this.key = key;
    }

    @SuppressWarnings("ReferenceEquality") // A check may pass an equal key to a deduplicator of its own.
    public static boolean caused(Throwable failure, DedupKey key) {
        return failure.getCause() instanceof KeyNotStored cause && cause.key == key;
    }
}
