package dev.bloomery.changelog.internal.mysql;

import org.jspecify.annotations.Nullable;

/** The handle that comes with a transaction's rows. */
final class Transaction {
    /** Where its first event starts. */
    final long start;

    /** Its XA id, in the form {@code X'6162',X'',1}, if it has one. */
    volatile @Nullable String xid;

    /** The place after its commit or rollback, once the stream has read that. */
    volatile @Nullable Progress end;

    Transaction(long start) {
        this.start = start;
    }
}
