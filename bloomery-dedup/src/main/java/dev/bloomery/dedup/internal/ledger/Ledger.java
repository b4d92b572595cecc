package dev.bloomery.dedup.internal.ledger;

import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.dedup.Outcome;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.runtime.RecurringTask;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One deduplicator's rows in a ledger's table. Only the work's own transaction is ever long. */
public final class Ledger {
    private static final int PAGE_ROWS = 10_000;

    private final JdbcLedger.Transactions transactions;
    private final Terms terms;
    private final LedgerSql sql;

    /** The work for the keys that the ledger did not have. */
    public interface Work<X extends Throwable> {
        void run(Connection connection, Set<DedupKey> recorded) throws X;
    }

    /** Opens the table. Without a framework's {@code transactions}, the ledger runs its own. */
    public Ledger(
            JdbcLedger.ConnectionSource connections,
            JdbcLedger.@Nullable Transactions transactions,
            String table,
            boolean createTable,
            Terms terms) {
        this.transactions = transactions != null ? transactions : new OwnTransactions(connections);
        this.terms = terms;
        this.sql = LedgerSql.withAutoCommit(connections, table, "open", connection -> {
            LedgerSql opened = new LedgerSql(connections, LedgerDialect.of(connection), table, terms.name());
            LedgerTable.open(connection, opened, createTable);
            return opened;
        });
    }

    public boolean isManaged() {
        return !(transactions instanceof OwnTransactions);
    }

    public boolean has(DedupKey key) {
        return sql.withAutoCommit("read", connection -> sql.has(connection, key));
    }

    /** Records distinct keys and runs the work, in one transaction. If every key was there, the work does not run. */
    public <X extends Throwable> Outcome recordWith(Collection<DedupKey> keys, Work<X> work) throws X {
        return new LedgerTransaction(sql, terms.claimTime()).run(transactions, keys, work);
    }

    /** Passes on every scope and key, in pages along the primary key. */
    public void forEach(BiConsumer<String, String> action) {
        String scopes = "SELECT scope FROM " + sql.table() + " WHERE name = ? AND scope > ? ORDER BY scope LIMIT 1";
        String keys = "SELECT dedup_key FROM " + sql.table()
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

    private List<String> column(String query, String... arguments) {
        return sql.withAutoCommit("read", connection -> {
            try (PreparedStatement statement = sql.prepare(connection, query, arguments);
                    ResultSet rows = statement.executeQuery()) {
                List<String> values = new ArrayList<>();
                while (rows.next()) {
                    values.add(sql.text(rows, 1));
                }
                return values;
            }
        });
    }

    /** Returns the task that deletes old rows. It starts when it is woken. */
    public RecurringTask purgeTask() {
        return new Purge(sql, terms.window().plusNanos(999_999).toMillis()).task();
    }
}
