package dev.bloomery.guard.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.pool.DruidDataSource;
import dev.bloomery.guard.GuardSwitch;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.TableScan;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Everything that the guard asks of a database passes the stock {@code wall} filter of the Druid pool. */
class DruidWallTest {
    static DruidDataSource walled(TestDatabase database) throws SQLException {
        DruidDataSource pool = new DruidDataSource();
        pool.setUrl(database.url());
        pool.setUsername(database.user());
        pool.setPassword(database.password());
        pool.setValidationQuery("SELECT 1");
        pool.setFilters("wall");
        return pool;
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, serial, citext, timestamptz",
        "MARIADB, int, varchar(9) COLLATE utf8mb4_uca1400_as_ci, datetime",
        "MYSQL, int, varchar(9) COLLATE utf8mb3_unicode_ci, timestamp"
    })
    void aGuardScansCatchesUpAuditsAndSwitches(SqlServer server, String id, String name, String time) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute(Sources.numbers())
                .execute(
                        name.equals("citext") ? "CREATE EXTENSION citext" : "SELECT 1",
                        "CREATE TABLE users (id %s, name %s, at %s)".formatted(id, name, time),
                        "INSERT INTO users SELECT n, 'Ada', now() FROM numbers WHERE n < 200");
        try (DruidDataSource pool = walled(database)) {
            pool.setDefaultTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            assertThatThrownBy(() -> {
                        try (Connection connection = pool.getConnection()) {
                            connection.createStatement().execute("SELECT 1; SELECT 2");
                        }
                    })
                    .hasMessageContaining("sql injection violation");

            SqlSource source = Sources.of(pool::getConnection, "users", "id", "name");
            source.verify();
            assertThat(source.contains(1, "ADA")).isTrue();
            for (String column : List.of("id", "at")) {
                Source.Cursor cursor = Sources.cursor(source, column);
                assertThat(Sources.readFrom(cursor, cursor.highest())).contains(199L);
            }

            try (GuardedTable users = GuardedTable.builder(pool::getConnection, "users")
                    .columns("id", "name")
                    .fpp(1e-6)
                    .singleProcess()
                    .build()) {
                assertThat(users.awaitLive(Duration.ofMinutes(1))).isTrue();
                assertThat(users.column("name").get("ADA", Optional::of)).isPresent();
                assertThat(users.column("name").get("Bob", Optional::of)).isEmpty();
            }

            List<String> texts = new ArrayList<>();
            try (Connection connection = pool.getConnection()) {
                TableScan.readText(connection, null, "users", List.of("name"), (text, column) -> texts.add(text));
            }
            assertThat(texts).hasSizeGreaterThan(100).containsOnly("Ada");

            GuardSwitch guardSwitch = source.guardSwitch();
            assertThat(guardSwitch.flips("users")).isZero();
            guardSwitch.flip("users", 0);
            guardSwitch.flip("users", 1);
            assertThat(guardSwitch.flips("users")).isEqualTo(2);
        }
    }
}
