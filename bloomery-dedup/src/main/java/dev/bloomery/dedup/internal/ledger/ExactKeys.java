package dev.bloomery.dedup.internal.ledger;

import dev.bloomery.dedup.DedupKey;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a ledger's table on PostgreSQL or SQLite tells all keys apart. A column's type, its collation, an index or
 * a trigger can each take two keys for one, and so lose a message. So this inserts keys that differ a little, in a
 * transaction that it rolls back.
 */
final class ExactKeys {
    private static final String POSTGRESQL_NO_UNIQUE_KEY = "42P10";
    private static final List<String> FORMS = List.of(
            "%d",
            "0%d",
            "%da",
            "%dA",
            "%da ",
            "%d-a",
            "%d\u00e1",
            "%da\u0301",
            "%d" + "x".repeat(70) + "1",
            "%d" + "x".repeat(70) + "2");

    private ExactKeys() {}

    /** Returns what is wrong with the table, or null. The connection is in auto-commit mode. */
    static @Nullable String flaw(Connection connection, LedgerSql sql) throws SQLException {
        String flaw = flaw(connection, sql, "dedup_key", DedupKey::of);
        return flaw != null ? flaw : flaw(connection, sql, "scope", scope -> DedupKey.of(scope, "key"));
    }

    private static @Nullable String flaw(
            Connection connection, LedgerSql sql, String column, Function<String, DedupKey> keys) throws SQLException {
        String number = Integer.toString(ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE));
        connection.setAutoCommit(false);
        try (PreparedStatement insert =
                connection.prepareStatement(sql.dialect().insert(sql.table()))) {
            for (int i = 0; i < FORMS.size(); i++) {
                DedupKey key = keys.apply(FORMS.get(i).replace("%d", number));
                // The first statement must write, or SQLite may refuse to make a reader a writer.
                boolean found = i > 0 && sql.has(connection, key);
                sql.bind(insert, key.scope(), key.key());
                if (found || insert.executeUpdate() == 0) {
                    return "its column " + column + " does not compare exactly: it took " + key + " for another value";
                }
            }
            return null;
        } catch (SQLException refused) {
            // A value that the table refuses, such as one for which it has no partition, is not lost in silence.
            return POSTGRESQL_NO_UNIQUE_KEY.equals(refused.getSQLState())
                    ? "it has no unique key on name, scope and dedup_key"
                    : null;
        } finally {
            connection.rollback();
            connection.setAutoCommit(true);
        }
    }
}
