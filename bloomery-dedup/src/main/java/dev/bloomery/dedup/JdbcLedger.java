package dev.bloomery.dedup;

import dev.bloomery.dedup.internal.ledger.Ledger;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.Arguments;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A table of the keys whose work is done, on PostgreSQL, MariaDB, MySQL or SQLite. A key's row is inserted under a
 * unique key in the work's own transaction, so either both commit or neither does.
 *
 * <pre>{@code
 * Deduplicator dedup = Deduplicator.builder()
 *         .name("shipping").window(Duration.ofHours(24)).expectedKeys(10_000_000)
 *         .ledger(JdbcLedger.of(dataSource::getConnection))
 *         .build();
 * dedup.runInTransaction("order-42", connection -> ship(connection, order));
 * }</pre>
 *
 * <p>The deduplicator creates the table, warms its filter from it, and purges its own rows once they are older than its
 * window. Any number of deduplicators can share one.
 */
public final class JdbcLedger {
    /** The table, unless another is named. */
    public static final String DEFAULT_TABLE = "bloomery_ledger";

    private final ConnectionSource connections;
    private final @Nullable Transactions transactions;
    private final String table;
    private final boolean createTable;

    private JdbcLedger(Builder builder) {
        this.connections = builder.connections;
        this.transactions = builder.transactions;
        this.table = builder.table;
        this.createTable = builder.createTable;
    }

    /** A ledger with the default settings. */
    public static JdbcLedger of(ConnectionSource connections) {
        return builder(connections).build();
    }

    public static Builder builder(ConnectionSource connections) {
        return new Builder(Objects.requireNonNull(connections, "connections is null"));
    }

    Ledger open(Terms terms) {
        return new Ledger(connections, transactions, table, createTable, terms);
    }

    /** Whether a framework runs the {@linkplain Builder#transactions transactions}. */
    public boolean isManaged() {
        return transactions != null;
    }

    /** Opens connections to the primary database; usually {@code dataSource::getConnection}. */
    @FunctionalInterface
    public interface ConnectionSource {
        /** Returns a connection with no transaction in progress. The ledger closes it. */
        Connection open() throws SQLException;
    }

    /** A framework's way to run a transaction. */
    @FunctionalInterface
    public interface Transactions {
        /**
         * Begins a transaction, passes its connection to {@code body} on this thread, and commits. If the body throws, it
         * rolls back and lets the exception through. It must throw whenever it did not commit.
         */
        void run(Consumer<Connection> body) throws SQLException;
    }

    /** The options of a ledger. */
    public static final class Builder {
        private static final String TABLE = "([A-Za-z_]\\w{0,62}\\.)?[A-Za-z_]\\w{0,55}";

        private final ConnectionSource connections;
        private @Nullable Transactions transactions;
        private String table = DEFAULT_TABLE;
        private boolean createTable = true;

        private Builder(ConnectionSource connections) {
            this.connections = connections;
        }

        /** The table, as {@code name} or {@code schema.name}. It goes into SQL unquoted. */
        public Builder table(String table) {
            Arguments.require(
                    table.matches(TABLE),
                    "table",
                    '"' + table + '"',
                    "NAME or SCHEMA.NAME, of ASCII letters, digits and underscores, with a name of at most 56 characters");
            this.table = table;
            return this;
        }

        /** Never creates the table. If it is missing, the error has the statements for your migration. */
        public Builder existingTable() {
            createTable = false;
            return this;
        }

        /**
         * Lets a framework run the transactions, so that work which takes its connection from that framework commits
         * with the ledger's row. {@link Deduplicator#run(String, Work)} can then be used. Each call must
         * commit before it returns, and so must not join the caller's transaction. For Spring:
         *
         * <pre>{@code
         * template.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
         * builder.transactions(body -> template.executeWithoutResult(
         *         status -> body.accept(DataSourceUtils.getConnection(dataSource))))
         * }</pre>
         */
        public Builder transactions(Transactions transactions) {
            this.transactions = Objects.requireNonNull(transactions, "transactions is null");
            return this;
        }

        public JdbcLedger build() {
            return new JdbcLedger(this);
        }
    }
}
