package dev.bloomery.dedup;

import java.sql.Connection;
import java.util.List;

/** A {@link BatchWork} whose statements commit together with its keys' rows in the ledger. */
@FunctionalInterface
public interface BatchTransactionWork<X extends Throwable> {
    /** It must not commit, roll back or close the connection; to roll back, it throws. */
    void run(List<Integer> positions, Connection connection) throws X;
}
