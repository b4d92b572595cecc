package dev.bloomery.guard.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.Databases;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.UnsupportedColumnException;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Which columns the guard can see, and what it does when they change. */
class SqlTableTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void aTableTellsWhichColumnsCanHoldNull(Databases engine) throws Exception {
        TestDatabase database = engine.create(folder)
                .execute("CREATE TABLE t (id integer PRIMARY KEY, required int NOT NULL, free int)");
        try (GuardedTable table =
                Databases.guard(database, "t", "id", "required", "free").build()) {
            assertThat(List.of("id", "required", "free"))
                    .filteredOn(table::isNullable)
                    .containsExactly("free");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void anInvisibleColumnIsGuarded(SqlServer server) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute("CREATE TABLE t (a int, id int INVISIBLE)", "INSERT INTO t (a, id) VALUES (1, 7)");
        SqlSource source = Sources.of(database::connect, "t", "id");

        assertThat(Sources.scan(source)).containsExactly(7L);
        assertThat(Sources.readFrom(Sources.cursor(source, "id"), "")).containsExactly(7L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "POSTGRESQL | few | LOGIN PASSWORD 'few'",
                "MARIADB | few@'127.0.0.1' | IDENTIFIED BY 'few'",
                "MYSQL | few@'127.0.0.1' | IDENTIFIED BY 'few'"
            })
    void aGrantOnTheGuardedColumnsIsEnough(SqlServer server, String user, String password) throws Exception {
        TestDatabase few = server.newDatabase()
                .execute(
                        "CREATE TABLE t (secret int, id serial, name varchar(9))",
                        "INSERT INTO t (secret, name) VALUES (5, 'Ada')",
                        "CREATE USER " + user + " " + password,
                        "GRANT SELECT (id, name) ON t TO " + user)
                .as("few", "few");
        SqlSource source = Sources.of(few::connect, "t", "id", "name");

        assertThat(Sources.scan(source)).containsExactly(1L, source.fold(1).apply("Ada"));
        assertThat(source.count()).isEqualTo(1);
        assertThat(source.contains(1, "Ada")).isTrue();
        assertThat(Sources.cursor(source, "id").highest()).isEqualTo("1");
        assertThatThrownBy(Databases.guard(few, "t", "secret")::build).isInstanceOf(GuardException.class);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SQLITE | text | text COLLATE NOCASE | false",
                "SQLITE | text | integer | false",
                "SQLITE | text | varchar(9) | true",
                "POSTGRESQL | text | citext | false",
                "POSTGRESQL | integer | text | false",
                "POSTGRESQL | numeric(9, 4) | numeric(9, 2) | false",
                "POSTGRESQL | integer | real | false",
                "POSTGRESQL | integer | bigint | true",
                "POSTGRESQL | varchar(9) | text | true",
                "MARIADB | varchar(9) COLLATE utf8mb4_bin | varchar(9) COLLATE utf8mb4_general_ci | false",
                "MARIADB | int | bigint unsigned | true",
                "MYSQL | varchar(9) COLLATE utf8mb4_general_ci | varchar(9) COLLATE utf8mb4_0900_ai_ci | false",
                "MYSQL | varchar(9) | varbinary(9) | false",
                "MYSQL | varchar(9) | text COLLATE utf8mb4_0900_as_cs | true"
            })
    void aColumnThatNoLongerFoldsAsItDidStopsEveryScan(Databases engine, String before, String after, boolean alike)
            throws Exception {
        TestDatabase database = engine.create(folder)
                .execute(
                        after.equals("citext") ? "CREATE EXTENSION citext" : "SELECT 1",
                        "CREATE TABLE t (c " + before + ")");
        SqlSource source = Sources.of(database::connect, "t", "c");
        database.execute(
                "DROP TABLE t", "CREATE TABLE t (first int, c " + after + ")", "INSERT INTO t VALUES (1, '7')");

        if (alike) {
            source.verify();
            assertThat(Sources.scan(source)).containsExactly(source.fold(0).apply("7"));
        } else {
            assertThatThrownBy(source::verify).isInstanceOf(UnsupportedColumnException.class);
            assertThatThrownBy(() -> Sources.scan(source)).isInstanceOf(UnsupportedColumnException.class);
        }
    }

    @Test
    void aSecondGuardOnAServerDoesNotAskForTheWeightsAgain() throws Exception {
        TestDatabase database =
                SqlServer.MYSQL.newDatabase().execute("CREATE TABLE t (c text)", "CREATE TABLE u (c text)");
        Sources.of(database::connect, "t", "c").identity();

        try (Connection connection = database.connect()) {
            SqlSource source = Sources.of(Sources.reusing(connection), "u", "c");
            source.verify();
            ResultSet sent = connection.createStatement().executeQuery("SHOW SESSION STATUS LIKE 'Bytes_sent'");
            sent.next();
            assertThat(sent.getLong(2)).isLessThan(50_000);
        }
    }

    @Test
    @Timeout(120)
    void aRunningGuardStopsSayingNoWhenACollationChanges() throws Exception {
        TestDatabase database = SqlServer.MARIADB
                .newDatabase()
                .execute("CREATE TABLE t (c varchar(9) COLLATE utf8mb4_bin)", "INSERT INTO t VALUES ('Ada')");
        try (GuardedTable table = Databases.guard(database, "t", "c")
                .checkInterval(Duration.ofMillis(20))
                .build()) {
            table.rebuild();
            assertThat(table.column("c").getUncached("ADA", Optional::of)).isEmpty();
            database.execute("ALTER TABLE t MODIFY c varchar(9) COLLATE utf8mb4_general_ci");

            while (table.column("c").getUncached("ADA", Optional::of).isEmpty()) {
                Thread.sleep(10);
            }
            assertThatThrownBy(table::rebuild).hasMessageContainingAll("utf8mb4_bin", "utf8mb4_general_ci");
        }
    }
}
