package dev.bloomery.dedup.internal.ledger;

import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.dedup.Outcome;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One transaction that records keys together with their work.
 *
 * <p>A key's row is inserted first, so that a racing copy waits for its lock. But the work may commit early: on MySQL,
 * any DDL does. If the work then fails, a committed row would make its retry a duplicate. So on MySQL and SQLite the row
 * is deleted at once, which keeps the lock, and is inserted again after the work. Even a crash then leaves no row.
 *
 * <p>PostgreSQL never commits by itself, and each deleted row is work for its vacuum. There the row stays. If work
 * commits against its contract and then fails, the row is deleted afterwards.
 *
 * <p>The transaction may also be rolled back under the work, which then carries on: MySQL does that for a deadlock. Only
 * the later statements would commit. So on MySQL and SQLite a marker row lasts as long as the work, and must still be there at its
 * end. A savepoint would not do, because it vanishes in the same way at a commit. On PostgreSQL a key's row serves.
 */
final class LedgerTransaction {
    /** Transactions that lock their rows in one order cannot deadlock over them. */
    private static final Comparator<DedupKey> LOCK_ORDER =
            Comparator.comparing(DedupKey::scope).thenComparing(DedupKey::key);

    /** A marker that DDL has committed, and a crash has left, is purged like any other row. */
    private static final String MARKER_SCOPE = "bloomery:open-transaction";

    private final LedgerSql sql;
    private final boolean postgres;
    private final long lockWaitNanos;
    private final Set<DedupKey> recorded = new LinkedHashSet<>();
    private @Nullable DedupKey marker;
    private long postgresId;

    /** The waits for the rows of a batch share one time limit. */
    private long lockDeadline;

    private boolean ran;
    private boolean busy;

    LedgerTransaction(LedgerSql sql, Duration lockWait) {
        this.sql = sql;
        this.postgres = sql.dialect() == LedgerDialect.POSTGRESQL;
        this.lockWaitNanos = lockWait.toNanos();
    }

    <X extends Throwable> Outcome run(
            JdbcLedger.Transactions transactions, Collection<DedupKey> keys, Ledger.Work<X> work) throws X {
        try {
            transactions.run(connection -> body(connection, keys, work));
            return ran ? Outcome.PROCESSED : Outcome.DUPLICATE;
        } catch (WorkFailed e) {
            forgetIfCommitted(e);
            throw e.<X>unwrap();
        } catch (SQLException e) {
            throw LedgerSql.failure(sql.table(), "commit " + describe(keys) + " to", e);
        } catch (RuntimeException e) {
            if (busy) {
                return Outcome.BUSY;
            }
            throw e;
        }
    }

    private void body(Connection connection, Collection<DedupKey> keys, Ledger.Work<?> work) {
        // A framework may run the body again after a rollback.
        recorded.clear();
        marker = null;
        lockDeadline = System.nanoTime() + lockWaitNanos;
        busy = false;
        try {
            if (connection.getAutoCommit()) {
                throw new IllegalStateException(
                        "The ledger's transactions(...) gave it a connection in auto-commit mode."
                                + " They must begin a transaction on the ledger's own data source.");
            }
            for (DedupKey key : keys.stream().sorted(LOCK_ORDER).toList()) {
                if (!key.equals(DedupKey.NONE) && lock(connection, key)) {
                    recorded.add(key);
                }
            }
        } catch (SQLException e) {
            busy = sql.dialect().isLockFailure(e);
            throw LedgerSql.failure(sql.table(), "record " + describe(keys) + " in", e);
        }
        ran = !recorded.isEmpty() || keys.contains(DedupKey.NONE);
        if (ran) {
            try {
                work.run(connection, recorded);
            } catch (Throwable failure) {
                throw new WorkFailed(failure);
            }
            try {
                finish(connection);
            } catch (SQLException e) {
                throw new WorkFailed(LedgerSql.failure(sql.table(), "commit " + describe(keys) + " to", e));
            }
        }
    }

    private boolean lock(Connection connection, DedupKey key) throws SQLException {
        DedupKey fresh = postgres || marker != null
                ? null
                : DedupKey.of(MARKER_SCOPE, UUID.randomUUID().toString());
        boolean together = sql.dialect() == LedgerDialect.MYSQL;
        if (!insert(connection, key, together ? fresh : null)) {
            return false;
        }
        if (fresh != null) {
            marker = fresh;
            if (!together) {
                insert(connection, fresh, null);
            }
        }
        if (!postgres) {
            delete(connection, key);
        }
        return true;
    }

    private void finish(Connection connection) throws SQLException {
        if (postgres ? wasRolledBackOnPostgres(connection) : marker != null && !delete(connection, marker)) {
            throw new SQLException("the transaction was rolled back during the work, as after a deadlock. The work must"
                    + " throw such a failure, and not carry on.");
        }
        if (postgres) {
            return;
        }
        lockDeadline = System.nanoTime() + lockWaitNanos;
        for (DedupKey key : recorded) {
            if (!insert(connection, key, null)) {
                busy = true;
                throw new IllegalStateException("The work ended its transaction, and another copy recorded " + key);
            }
        }
    }

    /**
     * After a failed statement, PostgreSQL answers a commit by rolling back, with no error. Work that caught the
     * statement's exception would be acknowledged with no effect. Any statement fails in that state, as this one does.
     */
    private boolean wasRolledBackOnPostgres(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT txid_current()");
                ResultSet row = statement.executeQuery()) {
            row.next();
            return !recorded.isEmpty()
                    && row.getLong(1) != postgresId
                    && !sql.has(connection, recorded.iterator().next());
        }
    }

    /** Returns false if the key's row was there. On MySQL, a second row can go in the same statement. */
    private boolean insert(Connection connection, DedupKey key, @Nullable DedupKey second) throws SQLException {
        String insert = sql.dialect().insert(sql.table());
        try (PreparedStatement statement = second == null
                ? sql.prepare(
                        connection, insert + (postgres ? " RETURNING txid_current()" : ""), key.scope(), key.key())
                : sql.prepare(
                        connection,
                        insert + ", " + sql.dialect().row(),
                        key.scope(),
                        key.key(),
                        sql.name(),
                        second.scope(),
                        second.key())) {
            if (sql.dialect() != LedgerDialect.SQLITE) {
                statement.setQueryTimeout((int) Math.max(1, Math.ceil((lockDeadline - System.nanoTime()) / 1e9)));
            }
            if (!postgres) {
                return statement.executeUpdate() != 0;
            }
            try (ResultSet row = statement.executeQuery()) {
                boolean inserted = row.next();
                postgresId = inserted ? row.getLong(1) : postgresId;
                return inserted;
            }
        } catch (SQLException e) {
            if (sql.dialect().isDuplicate(e)) {
                return false;
            }
            throw e;
        }
    }

    /** Returns whether the row was there. */
    private boolean delete(Connection connection, DedupKey key) throws SQLException {
        try (PreparedStatement delete = sql.prepare(connection, "DELETE" + sql.oneRow(), key.scope(), key.key())) {
            return delete.executeUpdate() != 0;
        }
    }

    /** Deletes the rows that failed work has committed. */
    private void forgetIfCommitted(WorkFailed failure) {
        DedupKey left = marker;
        try {
            if (left != null) {
                // Unlike a DELETE, the read locks no gap when there is no row.
                sql.withAutoCommit("clean up", connection -> sql.has(connection, left) && delete(connection, left));
            } else if (postgres && !recorded.isEmpty()) {
                sql.withAutoCommit("clean up", this::deleteCommittedKeys);
            }
        } catch (RuntimeException e) {
            failure.addSuppressed(e);
        }
    }

    private int[] deleteCommittedKeys(Connection connection) throws SQLException {
        String delete = "DELETE" + sql.oneRow() + " AND txid_status(?) = 'committed'";
        try (PreparedStatement statement = connection.prepareStatement(delete)) {
            for (DedupKey key : recorded) {
                sql.bind(statement, key.scope(), key.key());
                statement.setLong(4, postgresId);
                statement.addBatch();
            }
            return statement.executeBatch();
        }
    }

    private static String describe(Collection<DedupKey> keys) {
        return keys.size() == 1 ? keys.iterator().next().toString() : keys.size() + " keys";
    }

    /** Carries any failure of the work through a framework, which might commit on a checked one. */
    private static final class WorkFailed extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final Throwable failure;

        WorkFailed(Throwable failure) {
            super(failure);
            this.failure = failure;
        }

        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The work threw it: an X, or unchecked.
        <X extends Throwable> X unwrap() {
            for (Throwable duringRollback : getSuppressed()) {
                failure.addSuppressed(duringRollback);
            }
            return (X) failure;
        }
    }
}
