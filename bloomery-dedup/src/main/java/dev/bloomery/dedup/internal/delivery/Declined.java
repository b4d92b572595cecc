package dev.bloomery.dedup.internal.delivery;

import org.jspecify.annotations.Nullable;

/** A wrapped listener asked for a retry. As an exception, this rolls the ledger's transaction back. */
public final class Declined extends Exception {
    private static final long serialVersionUID = 1;

    public Declined(@Nullable Object status) {
        super("the listener did not acknowledge it, and returned " + status, null, true, false);
    }
}
