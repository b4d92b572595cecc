package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcBuildTest extends InFolder {
    private TestDatabase database;

    private void create(String engine, String... statements) throws SQLException {
        database = engine.equals("SQLITE")
                ? TestDatabase.sqlite(file("shop.db"))
                : SqlServer.valueOf(engine).newDatabase();
        database.execute(statements);
    }

    private Run build(String options) {
        environment.put("BLOOMERY_DB_PASSWORD", database.password());
        return run("build --jdbc " + database.url() + " --user=" + database.user() + " " + options);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SQLITE", "POSTGRESQL", "MARIADB", "MYSQL"})
    void oneScanGivesTheFilesThatTheSameKeysAsLinesWould(String engine) throws Exception {
        create(
                engine,
                "CREATE TABLE digits (n int)",
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "CREATE TABLE users (id bigint, name varchar(20))",
                "INSERT INTO users SELECT 1000 * a.n + 100 * b.n + 10 * c.n + d.n, NULL"
                        + " FROM digits a, digits b, digits c, digits d",
                "UPDATE users SET name = concat('key-', id)",
                "INSERT INTO users VALUES (NULL, NULL)");

        assertThat(build("--table USERS -c id -c Name --key-type string -o @u.bloom")
                        .clean()
                        .lines())
                .hasSize(2)
                .allMatch(line -> line.contains("10,000 keys"));
        run("build -o @names", keys(0, 10_000)).clean();
        run("build -o @ids", keys(0, 10_000).replace("key-", "")).clean();
        assertThat(file("u.Name.bloom")).hasSameBinaryContentAs(file("names"));
        assertThat(file("u.id.bloom")).hasSameBinaryContentAs(file("ids"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SQLITE | integer | 7 | 007 | long |",
                "SQLITE | text | Ada | Ada | string |",
                "SQLITE | text COLLATE NOCASE | Ada | ADA | string/ignore-case |",
                "SQLITE | text COLLATE RTRIM | 'Ada ' | Ada | string/trim |",
                "POSTGRESQL | smallint | 7 | 7.0 | long |",
                "POSTGRESQL | varchar(9) | Ada | Ada | string |",
                "POSTGRESQL | char(9) | Ada | Ada | string/trim |",
                "POSTGRESQL | citext | Ada | ADA | string/ignore-case |",
                "POSTGRESQL | uuid | a0eebc999c0b4ef8bb6d6bb9bd380a11 | A0EEBC999C0B4EF8BB6D6BB9BD380A11 | uuid |",
                "POSTGRESQL | numeric(5, 2) | 7.5 | 7.50 | string | another spelling",
                "MYSQL | bigint unsigned | 7 | 7 | long |",
                "MYSQL | varchar(9) | José | JOSÉ | string/ignore-case | accents",
                "MYSQL | varchar(9) COLLATE utf8mb4_0900_bin | Ada | Ada | string |",
                "MYSQL | varchar(9) CHARACTER SET gbk | 中文 | '中文 ' | string/trim/ignore-case | accents",
                "MARIADB | int(6) zerofill | 7 | 7 | long |",
                "MARIADB | uuid | a0eebc999c0b4ef8bb6d6bb9bd380a11 | A0EEBC999C0B4EF8BB6D6BB9BD380A11 | uuid |",
                "MARIADB | text COLLATE utf8mb4_bin | 'Ada ' | Ada | string/trim |",
                "MARIADB | varchar(9) | José | 'JOSÉ ' | string/trim/ignore-case | accents",
                "MARIADB | char(9) CHARACTER SET ascii | Ada | ada | string/trim/ignore-case | accents"
            })
    void theKeyTypeFollowsTheColumnOrAWarningSaysHowItDoesNot(
            String engine, String type, String stored, String asked, String keyType, String warning) throws Exception {
        create(
                engine,
                type.equals("citext") ? "CREATE EXTENSION citext" : "SELECT 1",
                "CREATE TABLE t (c " + type + ")",
                "INSERT INTO t VALUES ('" + stored + "')");

        Run run = build("--table t -c c -o @f --fpp 1e-9");
        if (warning == null) {
            run.clean();
        } else {
            run.warns(warning);
        }
        assertThat(info("f").get("keyType").getAsString()).isEqualTo(keyType);
        assertThat(count("query @f", asked)).isEqualTo(1);
    }

    @Test
    void valuesThatNoLineCouldHoldAreKeysInJava() throws Exception {
        create("SQLITE", "CREATE TABLE t (c text)", "INSERT INTO t VALUES (''), ('  '), ('a\nb')");
        build("--table t -c c -o @f --fpp 1e-9").clean();

        BloomFilter<String> filter = BloomFilter.readFrom(file("f"), KeyType.strings());
        assertThat(filter.mightContainEach(List.of("", "  ", "a\nb", "a"))).containsExactly(true, true, true, false);
    }

    @Test
    void aScanThatFailsOrWouldMissRowsWritesNothing() throws Exception {
        create(
                "POSTGRESQL",
                "CREATE VIEW v AS SELECT 1 / (n - 9000) AS c FROM generate_series(1, 10000) n",
                "CREATE TABLE t AS SELECT generate_series(1, 3) AS c",
                "CREATE ROLE builder LOGIN PASSWORD 'hush'",
                "GRANT SELECT ON t TO builder",
                "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
                "CREATE POLICY few ON t USING (c = 1)");

        build("--table v -c c -o @f").fails("division by zero");
        database = new TestDatabase(database.url(), "builder", "hush");
        build("--table t -c c -o @f").fails("row-level security");
        database = new TestDatabase(database.url() + "?password=hush2", "hush2", "");
        assertThat(build("--table t -c c -o @f").fails("cannot connect").err()).doesNotContain("hush");
        assertThat(fileNames()).isEmpty();
    }

    @Test
    void mistakesAreNamedAndTheDatabaseIsNotOverwritten() throws Exception {
        create("SQLITE", "CREATE TABLE t (id int, photo blob)", "INSERT INTO t VALUES (1, x'00'), ('n/a', x'01')");
        byte[] before = Files.readAllBytes(file("shop.db"));

        build("--table t -c id -o @shop.db").fails("would destroy the input");
        build("--table t -c id -o @f").fails("'id'", "'n/a'", "--key-type string");
        build("--table t -c photo -o @f").fails("'photo' is binary");
        build("--table t -c mail -o @f").fails("no column 'mail'", "'id', 'photo'");
        build("--table t -o @f").fails("--column");
        build("-c id -o @f").fails("--table");
        build("@keys --table t -c id -o @f").fails("leave out KEYS");
        run("build --table t -o @f").fails("--jdbc");
        assertThat(file("shop.db")).hasBinaryContent(before);
        assertThat(fileNames()).containsExactly("shop.db");
    }
}
