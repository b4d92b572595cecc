package dev.bloomery.dedup.internal.ledger;

import dev.bloomery.dedup.JdbcLedger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;

/** Transactions in plain JDBC, for a ledger that was given no framework's. */
record OwnTransactions(JdbcLedger.ConnectionSource connections) implements JdbcLedger.Transactions {
    @Override
    public void run(Consumer<Connection> body) throws SQLException {
        try (Connection connection = connections.open()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(false);
            try {
                body.accept(connection);
                connection.commit();
            } catch (SQLException | RuntimeException | Error failure) {
                try {
                    // Only after a rollback, since turning auto-commit on commits.
                    connection.rollback();
                    connection.setAutoCommit(autoCommit);
                } catch (SQLException broken) {
                    failure.addSuppressed(broken);
                }
                throw failure;
            }
            connection.setAutoCommit(autoCommit);
        }
    }
}
