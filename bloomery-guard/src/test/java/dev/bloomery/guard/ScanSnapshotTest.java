package dev.bloomery.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.internal.sql.SqlSource;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The guard's own queries see what is committed, however the pool sets up its connections. */
@Timeout(120)
class ScanSnapshotTest {
    private static final String[] USERS = {"CREATE TABLE users (id int, code int)", "INSERT INTO users VALUES (1, 10)"};

    @TempDir
    Path folder;

    private static SqlSource ids(ConnectionSource connections) throws SQLException {
        return new SqlSource(connections, null, "users", List.of(List.of("id")));
    }

    private static List<Object> scan(SqlSource source) {
        List<Object> keys = new ArrayList<>();
        try {
            source.scan((key, column) -> keys.add(key));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return keys;
    }

    private static Connection repeatable(TestDatabase database) throws SQLException {
        Connection connection = database.connect();
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        return connection;
    }

    /** As from a pool without auto-commit, whose test query has begun a transaction. */
    private static Connection withSnapshot(TestDatabase database) throws SQLException {
        Connection connection = repeatable(database);
        connection.setAutoCommit(false);
        connection.createStatement().execute("SELECT count(*) FROM users");
        return connection;
    }

    @Test
    void aScanThatWaitsForATableToBeRewrittenFindsItsRows() throws SQLException {
        TestDatabase database = SqlServer.POSTGRESQL.newDatabase().execute(USERS);
        SqlSource source = ids(() -> repeatable(database));
        try (Connection migration = database.connect();
                Statement statement = migration.createStatement()) {
            migration.setAutoCommit(false);
            statement.execute("ALTER TABLE users ALTER code TYPE bigint");
            CompletableFuture<List<Object>> keys = Waits.inThread(() -> scan(source));
            Waits.until(() -> isAwaited(statement));
            migration.commit();

            assertThat(keys.join()).containsExactly(1L);
        }
    }

    private static boolean isAwaited(Statement statement) {
        try (ResultSet locks =
                statement.executeQuery("SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'users'::regclass")) {
            return locks.next();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void aSnapshotThatThePoolLeftOpenIsNotRead(Databases engine) throws Exception {
        TestDatabase database = engine.create(folder).execute(USERS);
        AtomicReference<Connection> pooled = new AtomicReference<>();
        SqlSource source = ids(() -> pooled.get() == null ? database.connect() : pooled.getAndSet(null));

        pooled.set(withSnapshot(database));
        database.execute("INSERT INTO users VALUES (2, 20)");
        assertThat(scan(source)).containsExactlyInAnyOrder(1L, 2L);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void theSwitchIsNotReadFromASnapshotThatThePoolLeftOpen(Databases engine) throws Exception {
        TestDatabase database = engine.create(folder).execute(USERS);
        GuardSwitch operators = ids(database::connect).guardSwitch();
        operators.flip("a", 0);
        operators.flip("a", 1);
        AtomicReference<Connection> pooled = new AtomicReference<>();
        GuardSwitch guardSwitch = ids(() -> pooled.get() == null ? database.connect() : pooled.getAndSet(null))
                .guardSwitch();

        pooled.set(withSnapshot(database));
        operators.flip("a", 2);
        assertThat(guardSwitch.flips("a")).isEqualTo(3);
    }
}
