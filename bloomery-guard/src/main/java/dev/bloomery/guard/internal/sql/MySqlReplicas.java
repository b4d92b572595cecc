package dev.bloomery.guard.internal.sql;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a MySQL or MariaDB server is a replica. Most are read-only, which any user can see. One that is not
 * shows in its replication status, as far as the user's grants and the pool's filters let the guard read that.
 */
final class MySqlReplicas {
    private static final int ACCESS_DENIED = 1227;

    /** Each gives a row if the server replicates. The last of a list needs other grants than those before it. */
    private static final List<String> MARIADB = List.of(
            "SHOW ALL SLAVES STATUS",
            "SHOW SLAVE STATUS",
            "SELECT 1 FROM information_schema.global_status"
                    + " WHERE variable_name = 'SLAVES_RUNNING' AND variable_value > 0 LIMIT 1");

    private static final List<String> MYSQL = List.of(
            "SHOW REPLICA STATUS",
            "SHOW SLAVE STATUS",
            "SELECT 1 FROM performance_schema.replication_connection_configuration"
                    + " WHERE channel_name NOT LIKE 'group_replication%' LIMIT 1");

    private record Client(Server server, String user, Class<?> pool) {}

    /** Drivers and pools log each statement that fails, so the search is made once. */
    private static final Memo<Client, Optional<String>> STATUS_QUERY = new Memo<>();

    private MySqlReplicas() {}

    static @Nullable String sign(ReadTransaction transaction) throws SQLException {
        if (transaction.server.readOnly()) {
            return "is read-only";
        }
        DatabaseMetaData about = transaction.connection.getMetaData();
        Client client = new Client(transaction.server, about.getUserName(), transaction.connection.getClass());
        Optional<String> query = STATUS_QUERY.get(client, () -> firstPermitted(transaction));
        return query.isPresent() && replicates(transaction, query.get())
                ? "is set up to replicate from another server (RESET REPLICA ALL ends that after a promotion)"
                : null;
    }

    private static Optional<String> firstPermitted(ReadTransaction transaction) throws SQLException {
        boolean mayShow = true;
        for (String query : transaction.server.version().contains("MariaDB") ? MARIADB : MYSQL) {
            try {
                if (mayShow || !query.startsWith("SHOW")) {
                    replicates(transaction, query);
                    return Optional.of(query);
                }
            } catch (SQLException refused) {
                mayShow &= refused.getErrorCode() != ACCESS_DENIED;
                transaction.first("SELECT 1"); // Throws if the cause was a broken connection.
            }
        }
        return Optional.empty();
    }

    private static boolean replicates(ReadTransaction transaction, String query) throws SQLException {
        return !transaction.list(query, List.of(), row -> true).isEmpty();
    }
}
