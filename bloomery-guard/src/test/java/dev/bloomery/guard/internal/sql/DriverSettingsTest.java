package dev.bloomery.guard.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.TableScan;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No setting of a driver, a wrapper or a session makes a scan miss a row or a character. */
class DriverSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "MARIADB, sessionVariables=sql_select_limit=1",
        "MYSQL, sessionVariables=sql_select_limit=1",
        "MYSQL, maxRows=1",
        "MYSQL, maxRows=1&useServerPrepStmts=true&useCursorFetch=true&defaultFetchSize=2"
    })
    void aRowLimitDoesNotCutTheScanShort(SqlServer server, String options) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute("CREATE TABLE users (other int, id int)", "INSERT INTO users (id) VALUES (1), (2), (3)");

        assertThat(Sources.scan(Sources.of(database.with(options)::connect, "users", "id")))
                .containsExactly(1L, 2L, 3L);
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, a=b, READ UNCOMMITTED, tx_isolation",
        "MARIADB, a=b, SERIALIZABLE, tx_isolation",
        "MYSQL, a=b, SERIALIZABLE, transaction_isolation",
        "MYSQL, useLocalSessionState=true, READ UNCOMMITTED, transaction_isolation"
    })
    @Timeout(120)
    void aScanIgnoresAnUncommittedDeleteWhateverThePoolsIsolation(
            SqlServer server, String options, String level, String variable) throws Exception {
        TestDatabase database =
                server.newDatabase().execute("CREATE TABLE users (id int)", "INSERT INTO users VALUES (1)");
        try (Connection pooled = Sources.after(
                                database.with(options), "SET SESSION TRANSACTION ISOLATION LEVEL " + level)
                        .open();
                Connection deleter = database.connect()) {
            SqlSource source = Sources.of(Sources.reusing(pooled), "users", "id");
            deleter.setAutoCommit(false);
            deleter.createStatement().execute("DELETE FROM users");

            assertThat(Sources.scan(source)).containsExactly(1L);
            ResultSet after = pooled.createStatement().executeQuery("SELECT @@" + variable);
            after.next();
            assertThat(after.getString(1)).isEqualTo(level.replace(' ', '-'));
            assertThat(pooled.getAutoCommit()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, a=b",
        "MYSQL, a=b",
        "MYSQL, characterSetResults=ISO8859_1",
        "MYSQL, characterEncoding=GBK",
        "MYSQL, useServerPrepStmts=true&functionsNeverReturnBlobs=true&blobsAreStrings=true"
    })
    void aScanGetsTheServersOwnText(SqlServer server, String options) throws Exception {
        TestDatabase database = server.newDatabase()
                .execute(
                        "CREATE TABLE t (a varchar(9) CHARSET latin1, b varchar(9) CHARSET gbk, c varchar(9))",
                        "INSERT INTO t VALUES (x'61818D80', x'D6D0A1A4', '中😀')");
        List<String> stored = List.of("a\u0081\u008d€", "中·", "中😀");
        assertThat(Sources.of(database::connect, "t", "a").contains(0, stored.get(0)))
                .isTrue();

        SqlSource source = Sources.of(database.with(options)::connect, "t", "a", "b", "c");
        assertThat(Sources.scan(source))
                .isEqualTo(IntStream.range(0, 3)
                        .mapToObj(column -> source.fold(column).apply(stored.get(column)))
                        .toList());
        List<String> texts = new ArrayList<>();
        try (Connection connection = database.with(options).connect()) {
            TableScan.readText(connection, null, "t", List.of("a", "b", "c"), (text, column) -> texts.add(text));
        }
        assertThat(texts).isEqualTo(stored);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "MYSQL | a=b | SELECT 1 | a é 中 😀 ?",
                "MYSQL | characterEncoding=ISO8859_1 | SELECT 1 | a é",
                "MYSQL | characterEncoding=GBK | SELECT 1 | a é 中",
                "MYSQL | a=b | SET NAMES latin1 | a",
                "MARIADB | a=b | SET NAMES utf8mb3 | a é 中"
            })
    void aKeyThatTheConnectionWouldChangeIsNeverRejected(SqlServer server, String options, String init, String intact)
            throws Exception {
        TestDatabase database = server.newDatabase().execute("CREATE TABLE t (c varchar(9) COLLATE utf8mb4_bin)");
        try (GuardedTable table = GuardedTable.builder(Sources.after(database.with(options), init), "t")
                .columns("c")
                .singleProcess()
                .rebuildOnlyOnRequest()
                .build()) {
            table.rebuild();

            assertThat(List.of("a", "é", "中", "😀", "?"))
                    .filteredOn(key -> table.column("c").get(key, Optional::of).isEmpty())
                    .containsExactly(intact.split(" "));
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, jdbc:", "MARIADB, jdbc:", "MYSQL, jdbc:", "MYSQL, jdbc:aws-wrapper:"})
    void aScanOf120MegabytesFitsAHeapOf32(SqlServer server, String prefix) throws Exception {
        String collate = server == SqlServer.POSTGRESQL ? "" : " COLLATE utf8mb4_bin";
        TestDatabase database = server.newDatabase()
                .execute(Sources.numbers())
                .execute("CREATE VIEW v AS SELECT concat(repeat('x', 1200), n)" + collate + " AS c FROM numbers");
        Process scan = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx32m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapScan.class.getName(),
                        database.url().replaceFirst("jdbc:", prefix),
                        database.user(),
                        database.password())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(scan.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .endsWith("LIVE");
    }

    static final class SmallHeapScan {
        public static void main(String[] args) {
            Properties properties = new Properties();
            // Without plugins, the AWS wrapper contacts nothing but the server in the URL.
            properties.putAll(Map.of("user", args[1], "password", args[2], "wrapperPlugins", ""));
            GuardedTable table = GuardedTable.builder(() -> DriverManager.getConnection(args[0], properties), "v")
                    .columns("c")
                    .rebuildOnlyOnRequest()
                    .singleProcess()
                    .build();
            table.rebuild();
            System.out.print(table.column("c").stats().state());
        }
    }
}
