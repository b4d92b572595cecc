package dev.bloomery.cli.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.cli.sql.Credentials;
import dev.bloomery.cli.sql.Database;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcTrialTest {
    private static final String TOKEN = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";

    @TempDir
    Path folder;

    private TestDatabase users(String scheme) throws SQLException {
        TestDatabase database = switch (scheme) {
            case "sqlite" -> TestDatabase.sqlite(folder.resolve("my shop.db"));
            case "postgresql" -> SqlServer.POSTGRESQL.newDatabase();
            case "mariadb" -> SqlServer.MARIADB.newDatabase();
            default -> SqlServer.MYSQL.newDatabase();
        };
        String uuid = scheme.equals("mysql") ? "char(36)" : "uuid";
        return database.execute(
                "CREATE TABLE users (id integer PRIMARY KEY, name varchar(20), token " + uuid + ", score float)",
                "INSERT INTO users VALUES (7, 'José', '" + TOKEN + "', 0.5), (8, NULL, NULL, NULL)");
    }

    private static TrialRun trial(TestDatabase database, String keys, Object... more) {
        List<Object> args = new ArrayList<>(List.of("--jdbc", database.url(), "--user", database.user(), "--json"));
        args.addAll(List.of(more));
        return TrialRun.with(Map.of("BLOOMERY_DB_PASSWORD", database.password()), keys, args.toArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgresql", "mariadb", "mysql"})
    void everyColumnThatCanBeGuardedIsTried(String scheme) throws SQLException {
        TrialRun run = trial(users(scheme), "", "--table", "USERS", "--seconds", 0.3);

        assertThat(run.each("column")).containsExactly("id", "name", "token");
        assertThat(run.each("indexed")).containsExactly("true", "false", "false");
        assertThat(run.counts("found"))
                .isEqualTo(run.counts("lookups").stream().map(n -> (n + 9) / 10).toList());
        assertThat(run.counts("databaseReads")).isEqualTo(run.counts("found"));
        assertThat(run.notes()).singleElement().asString().contains("\"score\" cannot be guarded");
    }

    @ParameterizedTest
    @CsvSource({"sqlite, 1, 1", "postgresql, 1, 2", "mariadb, 2, 2", "mysql, 2, 2"})
    void givenLookupsFindWhatSqlFinds(String scheme, long names, long tokens) throws SQLException {
        String keys = "7\n007\n7.0\n9\n99999999999999999999\nJosé\njose\n%s\n%S\n".formatted(TOKEN, TOKEN);
        TrialRun run = trial(users(scheme), keys, "--table", "users", "--lookups", "-");

        assertThat(run.counts("lookups")).containsOnly(9L);
        assertThat(run.counts("found")).containsExactly(3L, names, tokens);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgresql", "mariadb", "mysql"})
    void unknownNamesListThoseThatExist(String scheme) throws SQLException {
        TestDatabase database = users(scheme);

        assertThat(trial(database, "", "--table", "users; DROP TABLE users").error())
                .contains("no table", "users'");
        assertThat(trial(database, "", "--table", "users", "--column", "mail").error())
                .contains("no column 'mail'", "'id', 'name'");
        assertThat(trial(database, "", "--table", "users", "--column", "score").error())
                .contains("\"score\" cannot be guarded");
    }

    @Test
    void aTableInAnotherSchemaIsFoundByItsFullName() throws SQLException {
        TestDatabase database = users("postgresql")
                .execute(
                        "CREATE EXTENSION citext",
                        "CREATE SCHEMA old",
                        "CREATE TABLE old.users (\"E \"\"mail\" citext UNIQUE)",
                        "INSERT INTO old.users VALUES ('Ada@example.com')");
        TrialRun run = trial(database, "ada@EXAMPLE.com", "--table", "old.users", "--lookups", "-");

        assertThat(run.counts("found")).containsExactly(1L);
        assertThat(trial(database, "7", "--table", "users", "--lookups", "-").each("column"))
                .startsWith("id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgresql", "mariadb", "mysql"})
    void theConnectionCannotWrite(String scheme) throws Exception {
        TestDatabase database = users(scheme);
        Credentials credentials = new Credentials(database.url(), database.user(), database.password(), Map.of());

        try (Connection connection =
                Database.readOnly(database.url(), credentials).open()) {
            assertThatThrownBy(() -> connection.createStatement().execute("DELETE FROM users"))
                    .hasMessageFindingMatch("(?i)read.?only");
        }
    }

    @Test
    void aSqliteFileIsNeitherChangedNorCreated() throws Exception {
        String url = users("sqlite").url();
        Path file = folder.resolve("my shop.db");
        byte[] before = Files.readAllBytes(file);

        for (String form : List.of(url + "?journal_mode=WAL", "jdbc:sqlite:" + file.toUri() + "?mode=rwc")) {
            assertThat(TrialRun.with(Map.of(), "7", "--jdbc", form, "--table", "users", "--lookups", "-", "--json")
                            .counts("found"))
                    .startsWith(1L);
        }
        assertThat(TrialRun.of("--jdbc", url + "x", "--table", "users").error()).contains("no such file");
        assertThat(file).hasBinaryContent(before);
        assertThat(folder.toFile().list()).containsExactly("my shop.db");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb", "mysql"})
    void aPasswordIsNeverPrinted(String scheme) throws SQLException {
        TestDatabase database = users(scheme);
        if (scheme.equals("mysql")) {
            // MySQL picks a login method at random for a user that does not exist, and some fail without naming the
            // user.
            database.execute("CREATE USER hush1 IDENTIFIED BY 'other'");
        }
        String whole = database.url();
        String url = whole.replaceFirst("\\?.*", "");
        String server = url.replaceFirst("/[^/]*$", "");
        List<String> urls = List.of(
                url + "?user=bloomery&password=hush1",
                url + "?user=bloomery&password=hush1%&hush2",
                url + "?user=hush1&password=hush%31",
                url + ";user=bloomery;password=hush1",
                server + "x/db?password=hush1&user=bloomery",
                url.replace("//", "//bloomery:hush1@"),
                url.replace("//", "//bloomery:hush1?hush2@"),
                url.replace("jdbc:", "") + "?password=hush1");

        assertThat(urls)
                .allSatisfy(bad -> assertThat(
                                TrialRun.of("--jdbc", bad, "--table", "users").error())
                        .doesNotContain("hush"));
        assertThat(TrialRun.of("--jdbc", whole, "--table", "users", "--user", "hush1", "--password", "hush1")
                        .error())
                .contains("cannot connect", "***")
                .doesNotContain("hush");
    }

    @Test
    void aGuardThatMissesARowIsCaughtByComparingThePasses() throws Exception {
        TestDatabase database = users("sqlite");
        Subject subject = Subject.find(database::connect, "users", List.of("id"));
        GuardedTable stale = GuardedTable.builder(database::connect, "users")
                .columns("id")
                .seed(1)
                .singleProcess()
                .rebuildOnlyOnRequest()
                .auditBudget(0)
                .build();
        stale.rebuild();
        database.execute("INSERT INTO users (id) VALUES (9)");

        try (Connection connection = database.connect()) {
            Report.Line line = Replay.run(
                    connection,
                    subject,
                    subject.columns().get(0),
                    stale.column("id"),
                    List.of(7, 9, 10),
                    Duration.ofMinutes(1));

            assertThat(line.found()).isEqualTo(1);
            assertThat(line.wrongAnswers()).isEqualTo(1);
        }
    }
}
