package dev.bloomery.dedup.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.dedup.DedupException;
import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.dedup.TransactionWork;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One deduplicator's rows in a ledger's table. Only the work's own transaction is ever long. */
public final class Ledger {
    private static final TaskQueue PURGES = new TaskQueue("dedup-purge", 4, System.getLogger("dev.bloomery.dedup"));
    private static final int PAGE_ROWS = 10_000;
    private static final int PURGE_ROWS = 2_000;
    private static final long LONGEST_PURGE_PAUSE_MILLIS = 60_000;

    private final JdbcLedger.ConnectionSource connections;
    private final String table;
    private final JdbcLedger.Transactions transactions;
    private final String name;
    private final long windowMillis;
    private final LedgerDialect dialect;
    private final String insert;
    private final String select;

    private interface Query<T> {
        T on(Connection connection) throws SQLException;
    }

    /** Opens the table. Without a framework's {@code transactions}, the ledger runs its own. */
    public Ledger(
            JdbcLedger.ConnectionSource connections,
            JdbcLedger.@Nullable Transactions transactions,
            String table,
            boolean createTable,
            Terms terms) {
        this.connections = connections;
        this.transactions = transactions != null ? transactions : new OwnTransactions(connections);
        this.table = table;
        this.name = terms.name();
        this.windowMillis = terms.window().plusNanos(999_999).toMillis();
        this.dialect = withAutoCommit("open", connection -> LedgerTable.open(connection, table, createTable));
        this.insert = dialect.insert(table);
        this.select = "SELECT 1 FROM " + table + " WHERE name = ? AND scope = ? AND dedup_key = ?";
    }

    public boolean isManaged() {
        return !(transactions instanceof OwnTransactions);
    }

    public boolean has(DedupKey key) {
        return withAutoCommit("read", connection -> {
            try (PreparedStatement statement = prepare(connection, select, key.scope(), key.key());
                    ResultSet row = statement.executeQuery()) {
                return row.next();
            }
        });
    }

    /**
     * Inserts the key's row and then runs the work, in one transaction. While another transaction has inserted the same
     * row, the database makes this one wait for its end.
     *
     * @return false if the row was there, and the work did not run
     */
    public <X extends Throwable> boolean recordWith(DedupKey key, TransactionWork<X> work) throws X {
        boolean[] ran = {false};
        try {
            transactions.run(connection -> {
                ran[0] = record(connection, key);
                if (ran[0]) {
                    try {
                        work.run(connection);
                    } catch (Throwable failure) {
                        throw new WorkFailed(failure);
                    }
                    requireAlive(connection, key);
                }
            });
            return ran[0];
        } catch (WorkFailed e) {
            throw e.<X>unwrap();
        } catch (SQLException e) {
            throw failure("commit " + key + " to", e);
        }
    }

    private boolean record(Connection connection, DedupKey key) {
        if (key.equals(DedupKey.NONE)) {
            return true;
        }
        try (PreparedStatement statement = prepare(connection, insert, key.scope(), key.key())) {
            if (connection.getAutoCommit()) {
                throw new IllegalStateException(
                        "The ledger's transactions(...) gave it a connection in auto-commit mode."
                                + " They must begin a transaction on the ledger's own data source.");
            }
            return statement.executeUpdate() != 0;
        } catch (SQLException e) {
            if (dialect.isDuplicate(e)) {
                return false;
            }
            throw failure("record " + key + " in", e);
        }
    }

    /**
     * After a failed statement PostgreSQL answers a commit by rolling back, with no error. Work that caught the
     * statement's exception would be acknowledged with no effect.
     */
    private void requireAlive(Connection connection, DedupKey key) {
        if (dialect == LedgerDialect.POSTGRESQL) {
            try (PreparedStatement statement = connection.prepareStatement("SELECT 1")) {
                statement.execute();
            } catch (SQLException e) {
                throw failure("commit " + key + " to", e);
            }
        }
    }

    /** Passes on every scope and key, in pages along the primary key. */
    public void forEach(BiConsumer<String, String> action) {
        String scopes = "SELECT scope FROM " + table + " WHERE name = ? AND scope > ? ORDER BY scope LIMIT 1";
        String keys = "SELECT dedup_key FROM " + table
                + " WHERE name = ? AND scope = ? AND dedup_key > ? ORDER BY dedup_key LIMIT " + PAGE_ROWS;
        for (String scope = ""; scope != null; scope = last(column(scopes, scope))) {
            for (String after = ""; after != null; ) {
                List<String> page = column(keys, scope, after);
                for (String key : page) {
                    action.accept(scope, key);
                }
                after = last(page);
            }
        }
    }

    private static @Nullable String last(List<String> page) {
        return page.isEmpty() ? null : page.get(page.size() - 1);
    }

    private List<String> column(String sql, String... arguments) {
        return withAutoCommit("read", connection -> {
            try (PreparedStatement statement = prepare(connection, sql, arguments);
                    ResultSet rows = statement.executeQuery()) {
                List<String> values = new ArrayList<>();
                while (rows.next()) {
                    values.add(
                            dialect == LedgerDialect.MYSQL ? new String(rows.getBytes(1), UTF_8) : rows.getString(1));
                }
                return values;
            }
        });
    }

    /** Returns the task that deletes old rows. It starts when it is woken. */
    public RecurringTask purgeTask() {
        Duration pause = Duration.ofMillis(Math.min(windowMillis / 4 + 250, LONGEST_PURGE_PAUSE_MILLIS));
        return PURGES.task(
                "Deduplicator \"" + name + "\": the purge", pause, () -> purgeSome() ? Duration.ZERO : pause);
    }

    /** Deletes some rows that are older than the window, and returns whether there may be more. */
    private boolean purgeSome() {
        return withAutoCommit("purge", connection -> {
            long now;
            try (Statement clock = connection.createStatement();
                    ResultSet time = clock.executeQuery("SELECT " + dialect.now)) {
                time.next();
                now = time.getLong(1);
            }
            try (PreparedStatement delete = prepare(connection, dialect.purge(table, PURGE_ROWS))) {
                delete.setLong(2, now - windowMillis);
                return delete.executeUpdate() == PURGE_ROWS;
            }
        });
    }

    /** Binds the name, then the arguments. MySQL gets bytes, so that the connection's character set plays no part. */
    private PreparedStatement prepare(Connection connection, String sql, String... arguments) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i <= arguments.length; i++) {
            String text = i == 0 ? name : arguments[i - 1];
            if (dialect == LedgerDialect.MYSQL) {
                statement.setBytes(i + 1, text.getBytes(UTF_8));
            } else {
                statement.setString(i + 1, text);
            }
        }
        return statement;
    }

    /** Runs statements that each commit by themselves. */
    private <T> T withAutoCommit(String verb, Query<T> query) {
        try (Connection connection = connections.open()) {
            if (connection.getAutoCommit()) {
                return query.on(connection);
            }
            connection.setAutoCommit(true);
            try {
                return query.on(connection);
            } finally {
                connection.setAutoCommit(false);
            }
        } catch (SQLException e) {
            throw failure(verb, e);
        }
    }

    private DedupException failure(String verb, SQLException cause) {
        return new DedupException("Could not " + verb + " the ledger " + table + ": " + cause.getMessage(), cause);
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
