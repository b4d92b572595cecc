package dev.bloomery.dedup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ledger tables and pools that a user has set up otherwise than the docs say. */
class OwnTableTest {
    private static Deduplicator open(TestDatabase database) {
        return LedgerTest.builder(JdbcLedger.of(database::connect)).build();
    }

    private static TestDatabase table(SqlServer server, String keyType, String keys, String engine)
            throws SQLException {
        return server.newDatabase()
                .execute("CREATE TABLE bloomery_ledger (name varbinary(64) NOT NULL, scope varbinary(512) NOT NULL,"
                        + " dedup_key %s NOT NULL, recorded_at bigint NOT NULL, %s) ENGINE=%s"
                                .formatted(keyType, keys, engine));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        varchar(255)    | PRIMARY KEY (name, scope, dedup_key)                     | InnoDB | dedup_key is not
        varbinary(255)  | PRIMARY KEY (name, scope, dedup_key)                     | InnoDB | dedup_key is not
        varbinary(2000) | PRIMARY KEY (name, scope, dedup_key(191))                | InnoDB | key PRIMARY
        varbinary(2000) | PRIMARY KEY (name, scope, dedup_key), UNIQUE k (dedup_key) | InnoDB | key k
        varbinary(2000) | KEY (name, scope, dedup_key)                             | InnoDB | no unique key
        varbinary(2000) | KEY (name)                                               | MyISAM | roll back
        """)
    void aMySqlTableThatWouldLoseOrRepeatWorkIsRefused(String keyType, String keys, String engine, String cause)
            throws SQLException {
        for (SqlServer server : List.of(SqlServer.MARIADB, SqlServer.MYSQL)) {
            TestDatabase database = table(server, keyType, keys, engine);
            assertThatThrownBy(() -> open(database).close())
                    .isInstanceOf(DedupException.class)
                    .hasMessageContaining(cause);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        POSTGRESQL | text   | citext                | name, scope, dedup_key               | column dedup_key
        POSTGRESQL | citext | text                  | name, scope, dedup_key               | column scope
        POSTGRESQL | text   | char(200)             | name, scope, dedup_key               | column dedup_key
        POSTGRESQL | text   | name                  | name, scope, dedup_key               | column dedup_key
        POSTGRESQL | text   | text COLLATE loose    | name, scope, dedup_key               | column dedup_key
        POSTGRESQL | text   | text                  | name, scope, dedup_key COLLATE loose | column dedup_key
        POSTGRESQL | text   | text                  | name, dedup_key                      | no unique key
        SQLITE     | text   | text COLLATE NOCASE   | name, scope, dedup_key               | column dedup_key
        SQLITE     | text   | text COLLATE RTRIM    | name, scope, dedup_key COLLATE BINARY | column dedup_key
        SQLITE     | text   | string                | name, scope, dedup_key               | column dedup_key
        """)
    void aTableThatTakesTwoKeysForOneIsRefusedAndLeftEmpty(
            Databases kind, String scopeType, String keyType, String unique, String cause, @TempDir Path folder)
            throws SQLException {
        TestDatabase database = kind.create(folder);
        if (kind == Databases.POSTGRESQL) {
            database.execute(
                    "CREATE EXTENSION citext",
                    "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
        }
        database.execute(
                "CREATE TABLE bloomery_ledger (name text, scope %s, dedup_key %s, recorded_at bigint)"
                        .formatted(scopeType, keyType),
                "CREATE UNIQUE INDEX k ON bloomery_ledger (" + unique + ")");
        assertThatThrownBy(() -> open(database).close())
                .isInstanceOf(DedupException.class)
                .hasMessageContaining(cause);
        assertThat(database.text("SELECT count(*) FROM bloomery_ledger")).isEqualTo("0");
    }

    @Test
    void aMySqlPoolThatReadsUncommittedRowsIsRefused() throws SQLException {
        TestDatabase database = SqlServer.MARIADB.newDatabase();
        JdbcLedger ledger = JdbcLedger.of(() -> {
            Connection connection = database.connect();
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
            return connection;
        });
        assertThatThrownBy(() -> LedgerTest.builder(ledger).build().close()).hasMessageContaining("READ UNCOMMITTED");
    }

    @Test
    void aMySqlTableMayHaveAnIdOfItsOwn() throws SQLException {
        String keys = "id bigint AUTO_INCREMENT PRIMARY KEY, UNIQUE (name, scope, dedup_key)";
        try (Deduplicator dedup = open(table(SqlServer.MARIADB, "varbinary(2048)", keys, "InnoDB"))) {
            assertThat(List.of("a", "A", "a").stream().map(key -> dedup.runInTransaction(key, connection -> {})))
                    .containsExactly(Outcome.PROCESSED, Outcome.PROCESSED, Outcome.DUPLICATE);
        }
    }

    @Test
    void aPurgeLeavesTheRowsOfOtherPartitions() throws Exception {
        TestDatabase database = SqlServer.POSTGRESQL
                .newDatabase()
                .execute(
                        "CREATE TABLE bloomery_ledger (name text, scope text, dedup_key text, recorded_at bigint,"
                                + " PRIMARY KEY (name, scope, dedup_key)) PARTITION BY LIST (scope)",
                        "CREATE TABLE one PARTITION OF bloomery_ledger FOR VALUES IN ('old')",
                        "CREATE TABLE two PARTITION OF bloomery_ledger DEFAULT",
                        "INSERT INTO bloomery_ledger VALUES ('shipping', 'old', 'a', 0), ('shipping', 'young', 'a', "
                                + System.currentTimeMillis() + ")");
        try (Deduplicator dedup = open(database);
                Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            Waits.until(() -> {
                try (ResultSet old = statement.executeQuery("SELECT 1 FROM one")) {
                    return !old.next();
                }
            });
            assertThat(dedup.runInTransaction(DedupKey.of("young", "a"), unused -> {}))
                    .isEqualTo(Outcome.DUPLICATE);
        }
    }
}
