package dev.bloomery.dedup.internal.delivery;

import dev.bloomery.dedup.DedupKey;
import org.jspecify.annotations.Nullable;

/** A message, and how the last attempt at it ended: settled, failed, or else waiting. For one thread. */
public final class Delivery<M> {
    public final M message;

    /** Null if it could not be read. */
    @Nullable
    DedupKey key;

    @Nullable
    Throwable failure;

    @Nullable
    Throwable keyError;

    /** Whether the user's code was called: the key's function, and later the handler. */
    boolean started;

    boolean settled;

    /** Whether it waits because of an error, which a wait for its key would not cure. */
    boolean stalled;

    Delivery(M message) {
        this.message = message;
    }

    M start() {
        started = true;
        return message;
    }

    public boolean hasKey() {
        return key != null && !key.equals(DedupKey.NONE);
    }

    /** The work is done, by this copy or an earlier one. Only then may the message be acknowledged. */
    public boolean isSettled() {
        return settled;
    }

    /** Why the last attempt failed, or null if it did not. */
    public @Nullable Throwable failure() {
        return failure;
    }

    /** The work did not start, through no fault of the message. This must not use up a retry. */
    public boolean isWaiting() {
        return !settled && failure == null;
    }
}
