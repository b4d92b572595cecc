package dev.bloomery.guard.internal.rebuild;

import dev.bloomery.guard.GuardException;

/** A rebuild has lost its new filters, its lock or its feed. That says nothing against starting another at once. */
public final class AbandonedException extends GuardException {
    private static final long serialVersionUID = 1;

    public AbandonedException(String message) {
        super(message);
    }
}
