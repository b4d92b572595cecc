package dev.bloomery.guard.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.Databases;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The server groups a large sample of texts by its own equality; no group may fold to two keys. */
class CollationWeightsTest {
    private static final String TRICKY =
            "aAáeæsSßfﬁlLŀ·иИйЙเแกขําำເກاآويئେୈೋྲཱྀ \t\u00a0\u00ad\u200b\u0301\u0306\u0323\u0653\u0654";

    private static final Map<SqlServer, TestDatabase> WITH_TEXTS = new EnumMap<>(SqlServer.class);

    private static TestDatabase withTexts(SqlServer server) throws SQLException {
        if (WITH_TEXTS.containsKey(server)) {
            return WITH_TEXTS.get(server);
        }
        Set<String> texts = new LinkedHashSet<>();
        for (int c = 0; c <= Character.MAX_CODE_POINT; c++) {
            int type = Character.getType(c);
            boolean plentiful = type == Character.UNASSIGNED
                    || type == Character.PRIVATE_USE
                    || (c >= 0x3400 && c <= 0xD7FF)
                    || (c >= 0x20000 && c < 0x2F800)
                    || (c >= 0x30000 && c < 0x40000);
            if (type != Character.SURROGATE && (!plentiful || c % 499 == 0)) {
                String text = Character.toString(c);
                texts.addAll(List.of(text, text.toUpperCase(Locale.ROOT)));
                texts.add(Normalizer.normalize(text, Normalizer.Form.NFD));
                texts.add(Normalizer.normalize(text, Normalizer.Form.NFKD));
            }
        }
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(2 + random.nextInt(3), 0, TRICKY.length()).forEach(at -> text.append(TRICKY.charAt(at)));
            texts.add(text.toString());
        }
        TestDatabase database =
                server.newDatabase().execute("CREATE TABLE texts (text varchar(20) COLLATE utf8mb4_bin)");
        try (Connection connection =
                        database.with("rewriteBatchedStatements=true").connect();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO texts VALUES (?)")) {
            connection.setAutoCommit(false);
            for (String text : texts) {
                insert.setString(1, text);
                insert.addBatch();
            }
            insert.executeBatch();
            connection.commit();
        }
        WITH_TEXTS.put(server, database);
        return database;
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, utf8mb4_general_ci",
        "MARIADB, utf8mb4_unicode_ci",
        "MARIADB, utf8mb4_unicode_520_ci",
        "MARIADB, utf8mb4_uca1400_ai_ci",
        "MARIADB, utf8mb4_uca1400_nopad_as_cs",
        "MARIADB, utf8mb3_general_ci",
        "MARIADB, latin1_swedish_ci",
        "MARIADB, gbk_chinese_ci",
        "MARIADB, gb2312_chinese_ci",
        "MYSQL, utf8mb4_0900_ai_ci",
        "MYSQL, gbk_chinese_ci",
        "MYSQL, gbk_bin",
        "MYSQL, gb18030_chinese_ci",
        "MYSQL, gb18030_unicode_520_ci"
    })
    void textsThatTheServerTreatsAsEqualAreNeverToldApart(SqlServer server, String collation) throws SQLException {
        TestDatabase database = withTexts(server);
        String charset = collation.substring(0, collation.indexOf('_'));
        database.execute(
                "SET sql_mode = ''",
                "CREATE TABLE %s (c varchar(20) COLLATE %s)".formatted(collation, collation),
                "INSERT INTO %s SELECT CONVERT(text USING %s) FROM texts".formatted(collation, charset));
        Map<Long, String> firstOfRank = new HashMap<>();
        Set<Object> keys = new HashSet<>();
        List<String> toldApart = new ArrayList<>();
        int texts = 0;
        try (Connection connection = database.connect();
                ResultSet rows = connection
                        .createStatement()
                        .executeQuery(
                                "SELECT CONVERT(c USING utf8mb4), DENSE_RANK() OVER (ORDER BY c) FROM " + collation)) {
            Function<Object, Object> fold =
                    Sources.of(database::connect, collation, "c").fold(0);
            for (; rows.next(); texts++) {
                String text = rows.getString(1);
                String first = firstOfRank.computeIfAbsent(rows.getLong(2), rank -> text);
                keys.add(fold.apply(text));
                if (!fold.apply(text).equals(fold.apply(first))) {
                    toldApart.add(first + " = " + text);
                }
            }
        }
        assertThat(toldApart).isEmpty();
        assertThat(texts - firstOfRank.size()).as("texts equal to another").isGreaterThan(1000);
        assertThat(keys).as("distinct keys").hasSizeGreaterThan(firstOfRank.size() / 2);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aDefaultColumnIgnoresCaseAccentsAndPadding(SqlServer server) throws SQLException {
        TestDatabase database = server.newDatabase();
        database.execute("CREATE TABLE people (name varchar(20))", "INSERT INTO people VALUES ('Alice'), ('José')");
        GuardedTable people = Databases.guard(database, "people", "name").build();
        people.rebuild();
        Guard<Object> names = people.column("name");

        assertThat(List.of("alice", "jose", "Alice ", "JOSÉ"))
                .allMatch(name -> names.get(name, Optional::of).isPresent());
        assertThat(List.of("alicia", "josé2", " alice", "Алиса"))
                .noneMatch(name -> names.get(name, Optional::of).isPresent());
    }
}
