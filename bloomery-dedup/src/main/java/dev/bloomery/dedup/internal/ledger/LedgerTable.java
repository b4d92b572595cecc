package dev.bloomery.dedup.internal.ledger;

import dev.bloomery.dedup.DedupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds or creates a ledger's table. */
final class LedgerTable {
    private LedgerTable() {}

    /** The user needs no right to create a table that exists. */
    static void open(Connection connection, LedgerSql sql, boolean createTable) throws SQLException {
        LedgerDialect dialect = sql.dialect();
        String table = sql.table();
        if (dialect == LedgerDialect.MYSQL
                && connection.getTransactionIsolation() == Connection.TRANSACTION_READ_UNCOMMITTED) {
            throw new DedupException(
                    "The ledger's connections are at READ UNCOMMITTED, where a key whose work then rolls back would pass"
                            + " for done. Give it a pool at READ COMMITTED or above.",
                    null);
        }
        List<String> create = dialect.create(table);
        List<String> probe = List.of("SELECT name, scope, dedup_key, recorded_at FROM " + table + " WHERE name = ''");
        SQLException failure = attempt(connection, probe);
        if (failure != null && createTable) {
            // On PostgreSQL, the loser of a race to create it gets an error in spite of IF NOT EXISTS.
            SQLException creation = attempt(connection, create);
            failure = attempt(connection, probe);
            if (failure != null && creation != null) {
                failure = creation;
            }
        }
        String problem = failure != null
                ? String.valueOf(failure.getMessage())
                : dialect == LedgerDialect.MYSQL ? MySqlTable.flaw(connection, table) : ExactKeys.flaw(connection, sql);
        if (problem != null) {
            throw new DedupException(
                    "Could not open the ledger " + table + ": " + problem + "\nIt must be a table like this:\n"
                            + String.join(";\n", create) + ";",
                    failure);
        }
    }

    private static @Nullable SQLException attempt(Connection connection, List<String> statements) {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            return null;
        } catch (SQLException e) {
            return e;
        }
    }
}
