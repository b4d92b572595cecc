package dev.bloomery.guard.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.pool.DruidDataSource;
import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.Databases;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.testkit.SqlInstance;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever connection a pool hands out, the guard reads the table that it started on, on the primary, or fails. */
class PrimaryTest {
    private static final String USERS = "CREATE TABLE users (id int)";

    private final AtomicReference<ConnectionSource> route = new AtomicReference<>();

    @TempDir
    Path folder;

    private SqlSource startOn(ConnectionSource connections) throws SQLException {
        route.set(connections);
        SqlSource source = Sources.of(() -> route.get().open(), "users", "id");
        Sources.cursor(source, "id");
        return source;
    }

    private static TestDatabase withUser(TestDatabase database, int id) throws SQLException {
        return database.execute(USERS, "INSERT INTO users VALUES (" + id + ")");
    }

    private static void assertReadsUserOne(SqlSource source) throws Exception {
        source.verify();
        assertThat(Sources.scan(source)).containsExactly(1L);
        assertThat(source.count()).isEqualTo(1);
        assertThat(source.contains(0, 1)).isTrue();
        assertThat(source.cursor().highest()).isEqualTo("1");
        assertThat(Sources.readFrom(source.cursor(), "")).containsExactly(1L);
    }

    private static void assertRefusesToRead(SqlSource source, String why) {
        List<ThrowingCallable> reads = List.of(
                source::verify,
                () -> Sources.scan(source),
                source::count,
                () -> source.guardSwitch().flips("users"),
                () -> source.guardSwitch().flip("users", 0),
                () -> source.contains(0, 1),
                source.cursor()::highest,
                () -> Sources.readFrom(source.cursor(), ""));
        assertThat(reads)
                .allSatisfy(read -> assertThatThrownBy(read)
                        .isExactlyInstanceOf(GuardException.class)
                        .hasMessageContaining(why));
    }

    @Test
    void anotherSearchPathLeadsToTheSameTable() throws Exception {
        TestDatabase database = withUser(SqlServer.POSTGRESQL.newDatabase(), 1)
                .execute(
                        "CREATE SCHEMA tenant", "SET search_path = tenant", USERS, "INSERT INTO users VALUES (2), (3)");
        SqlSource source = startOn(database::connect);

        route.set(Sources.after(database, "SET search_path = tenant"));
        assertReadsUserOne(source);
        route.set(database.with("currentSchema=tenant")::connect);
        assertReadsUserOne(source);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void anotherCurrentDatabaseLeadsToTheSameTable(SqlServer server) throws Exception {
        SqlSource source = startOn(withUser(server.newDatabase(), 1)::connect);

        route.set(withUser(server.newDatabase(), 2).execute("INSERT INTO users VALUES (3)")::connect);
        assertReadsUserOne(source);
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRESQL"})
    void anotherDatabaseIsRefused(Databases engine) throws Exception {
        SqlSource source = startOn(withUser(engine.create(folder), 1)::connect);

        route.set(withUser(engine.create(folder), 2)::connect);
        assertRefusesToRead(source, "now reaches");
    }

    /** One test for all three, since starting a server is what takes time. */
    @ParameterizedTest
    @EnumSource
    void aSecondServerIsRefusedAsAnotherTenantOrAsAReplicaButNotAfterAFailover(SqlServer kind) throws Exception {
        TestDatabase first = withUser(kind.newDatabase(), 1);
        try (SqlInstance server = kind.startPrivate()) {
            server.administration().execute("CREATE DATABASE " + first.name());
            TestDatabase second = withUser(server.database(first.name()), 1);

            SqlSource routed = startOn(first::connect);
            route.set(second::connect);
            assertRefusesToRead(routed, "now reaches");

            SqlSource source = startOn(second::connect);
            if (kind == SqlServer.POSTGRESQL) {
                Files.createFile(server.folder().resolve("data/standby.signal"));
                server.restart();
                assertIsReplica(source, second, "is a standby");
                second.execute("SELECT pg_promote()");
            } else {
                replicateAndPromote(kind, source, second);
            }
            assertReadsUserOne(source);
        }
    }

    private static void replicateAndPromote(SqlServer kind, SqlSource source, TestDatabase second) throws Exception {
        second.execute("SET GLOBAL read_only = 1");
        assertIsReplica(source, second, "is read-only");

        String change = kind == SqlServer.MYSQL
                ? "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = "
                : "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = ";
        second.execute("SET GLOBAL read_only = 0", change + kind.shared().port());
        assertIsReplica(source, second, "replicate from another server");
        try (DruidDataSource pool = DruidWallTest.walled(second)) {
            assertThatThrownBy(() -> Sources.of(pool::getConnection, "users", "id"))
                    .hasMessageContaining("replicate from another server");
        }

        second.execute("RESET REPLICA ALL", "SET GLOBAL server_id = 77");
    }

    private static void assertIsReplica(SqlSource running, TestDatabase replica, String sign) throws Exception {
        assertRefusesToRead(running, sign);
        assertThatThrownBy(Databases.guard(replica, "users", "id")::build)
                .isInstanceOf(GuardException.class)
                .hasMessageContainingAll("replica", sign, "primary");
        try (GuardedTable allowed =
                Databases.guard(replica, "users", "id").allowReplica().build()) {
            allowed.rebuild();
            assertThat(allowed.column("id").get(2, Optional::of)).isEmpty();
        }
    }
}
