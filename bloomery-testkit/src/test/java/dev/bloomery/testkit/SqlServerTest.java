package dev.bloomery.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SqlServerTest {
    @ParameterizedTest
    @EnumSource
    void eachDatabaseStartsEmptyAndNeedsThePassword(SqlServer server) throws SQLException {
        TestDatabase first = server.newDatabase().execute("CREATE TABLE t (n int)", "INSERT INTO t VALUES (7)");
        TestDatabase second = server.newDatabase();

        try (Connection connection = first.connect();
                ResultSet rows = connection.createStatement().executeQuery("SELECT n FROM t")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getInt(1)).isEqualTo(7);
        }
        assertThatThrownBy(() -> second.execute("SELECT n FROM t")).hasMessageContaining("exist");
        assertThatThrownBy(() -> new TestDatabase(first.url(), first.user(), "wrong").execute("SELECT 1"))
                .hasMessageContaining("password");
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, --max_connections=33, SELECT current_setting('wal_level') || ' ' || current_setting('max_connections'), logical 33",
        "MARIADB, --max-connections=33, 'SELECT CONCAT(@@log_bin + 0, @@binlog_format, @@max_connections)', 1ROW33",
        "MYSQL, --max-connections=33, 'SELECT CONCAT(@@log_bin + 0, @@binlog_format, @@max_connections)', 1ROW33"
    })
    void aPrivateServerKeepsItsOptionsAndCommitsThroughACrash(
            SqlServer kind, String option, String settings, String expected) throws Exception {
        try (SqlInstance server = kind.startPrivate(option)) {
            TestDatabase database = server.newDatabase().execute("CREATE TABLE t (n int)", "INSERT INTO t VALUES (7)");
            long first = server.pid();
            server.kill();
            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);

            server.restart();
            assertThat(server.pid()).isNotEqualTo(first);
            assertThat(server.database(database.name()).text("SELECT n FROM t")).isEqualTo("7");
            assertThat(database.text(settings)).isEqualTo(expected);
        }
    }
}
