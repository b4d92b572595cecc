package dev.bloomery.guard.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.Databases;
import dev.bloomery.guard.GuardSwitch;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SqlSwitchTest {
    @TempDir
    Path folder;

    private static GuardSwitch beside(TestDatabase database) throws SQLException {
        return new SqlSource(database::connect, null, "users", List.of(List.of("id"))).guardSwitch();
    }

    @ParameterizedTest
    @EnumSource
    void eachGuardsFlipsAreCountedOnce(Databases engine) throws Exception {
        TestDatabase database = engine.create(folder).execute("CREATE TABLE users (id int)");
        GuardSwitch one = beside(database);
        GuardSwitch other = beside(database);
        assertThat(one.flips("a")).isZero();

        one.flip("a", 0);
        other.flip("a", 0);
        assertThat(other.flips("a")).isEqualTo(1);
        other.flip("a", 1);
        one.flip("a", 1);
        assertThat(one.flips("a")).isEqualTo(2);
        assertThat(one.flips("b")).isZero();
        database.execute("UPDATE bloomery_switch SET flips = flips + 1 WHERE guard = 'a'");
        assertThat(one.flips("a")).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "POSTGRESQL | CREATE ROLE narrow LOGIN PASSWORD 'narrow' | narrow",
                "MARIADB | CREATE USER narrow@'127.0.0.1' IDENTIFIED BY 'narrow' | narrow@'127.0.0.1'",
                "MYSQL | CREATE USER narrow@'127.0.0.1' IDENTIFIED BY 'narrow' | narrow@'127.0.0.1'"
            })
    void aSwitchThatMayNotBeReadIsNotTakenForOn(SqlServer server, String create, String user) throws Exception {
        TestDatabase owner =
                server.newDatabase().execute("CREATE TABLE users (id int)", create, "GRANT SELECT ON users TO " + user);
        beside(owner).flip("a", 0);
        GuardSwitch narrow = beside(new TestDatabase(owner.url(), "narrow", "narrow"));

        assertThatThrownBy(() -> narrow.flips("a")).hasMessageContaining("denied");
    }

    @ParameterizedTest
    @CsvSource({"utf8mb4_general_ci, utf8mb4_bin", "utf8mb4_general_ci, utf8mb4_unicode_ci"})
    void processesThatFoldAColumnDifferentlyDisagree(String before, String after) throws Exception {
        TestDatabase database =
                SqlServer.MARIADB.newDatabase().execute("CREATE TABLE users (id varchar(9) COLLATE " + before + ")");
        Callable<String> identity =
                () -> new SqlSource(database::connect, null, "users", List.of(List.of("id"))).identity();
        String first = identity.call();
        assertThat(identity.call()).isEqualTo(first);

        database.execute("ALTER TABLE users MODIFY id varchar(9) COLLATE " + after);
        assertThat(identity.call()).isNotEqualTo(first);
    }

    @Test
    @Timeout(120)
    void aReadThatWaitsForALockIsCancelledAndLeavesItsConnectionAsItWas() throws Exception {
        TestDatabase database = SqlServer.POSTGRESQL.newDatabase();
        try (Connection pooled = database.connect();
                Connection locker = database.connect()) {
            GuardSwitch storage = GuardSwitch.inDatabase(Sources.reusing(pooled), null);
            storage.flip("users", 0);
            locker.setAutoCommit(false);
            locker.createStatement().execute("LOCK bloomery_switch");

            assertThatThrownBy(() -> storage.flips("users")).hasMessageContaining("cancel");
            locker.rollback();
            assertThat(storage.flips("users")).isOne();
            assertThat(pooled.getNetworkTimeout()).isZero();
        }
    }

    @Test
    void aConnectionNeedNotSupportNetworkTimeouts() throws Exception {
        try (Connection real = SqlServer.POSTGRESQL.newDatabase().connect()) {
            Connection pooled = Sources.reusing(real).open();
            Connection plain = (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                        if (method.getName().endsWith("NetworkTimeout")) {
                            throw new SQLFeatureNotSupportedException();
                        }
                        return method.invoke(pooled, arguments);
                    });
            assertThat(GuardSwitch.inDatabase(() -> plain, null).flips("users")).isZero();
        }
    }
}
