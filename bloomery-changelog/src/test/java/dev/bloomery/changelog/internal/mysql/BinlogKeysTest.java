package dev.bloomery.changelog.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.UnsupportedColumnException;
import dev.bloomery.testkit.TestDatabase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A row from the log gives the guard the same key as that row from a scan. */
@ResourceLock("mysql")
class BinlogKeysTest {
    /** A column, the value that is stored in it, and keys to ask for: the first must be found and the last rejected. */
    private record Case(String type, Object stored, List<Object> asked) {
        Case(String type, Object stored, Object... asked) {
            this(type, stored, List.of(asked));
        }
    }

    private static List<Case> cases(Server server) {
        BigInteger largest = new BigInteger("18446744073709551615");
        UUID uuid = UUID.fromString("123e4567-e89b-12d3-a456-426655440000");
        byte[] sixteen = HexFormat.of().parseHex(uuid.toString().replace("-", ""));
        List<Case> cases = new ArrayList<>(List.of(
                new Case("TINYINT(1)", 5, 5, "5", 1),
                new Case("SMALLINT UNSIGNED", 65535, 65535, -1),
                new Case("MEDIUMINT", -5, -5L, 16777211),
                new Case("INT UNSIGNED", 4294967295L, 4294967295L, -1),
                new Case("BIGINT UNSIGNED", largest, largest, new BigDecimal(largest), -1),
                new Case(
                        "DECIMAL(12,3)",
                        new BigDecimal("-1.5"),
                        new BigDecimal("-1.50"),
                        "-1.5",
                        new BigDecimal("1.5")),
                new Case("DECIMAL(30,0)", BigDecimal.TEN, 10, new BigDecimal("10.0"), 1),
                new Case("BINARY(4)", new byte[] {1}, new byte[] {1, 0, 0, 0}, new byte[] {1}, new byte[] {2}),
                new Case("BINARY(16)", sixteen, uuid, sixteen, new byte[16]),
                new Case("VARBINARY(9)", new byte[] {-1, 0}, new byte[] {-1, 0}, new byte[] {-1, 1}),
                new Case("BLOB", new byte[] {-128}, new byte[] {-128}, new byte[] {63}),
                new Case("VARBINARY(16)", sixteen, uuid, sixteen, new UUID(1, 1)),
                new Case("TINYBLOB", new byte[] {1}, new byte[] {1}, new byte[] {2}),
                new Case("MEDIUMBLOB", new byte[] {1}, new byte[] {1}, new byte[] {2}),
                new Case("LONGBLOB", new byte[] {1}, new byte[] {1}, new byte[] {2}),
                new Case("TINYTEXT", "é", "é", "E", "b"),
                new Case("MEDIUMTEXT", "é", "é", "E", "b"),
                new Case("LONGTEXT", "é", "é", "E", "b"),
                new Case("INT INVISIBLE", 7, 7, 8),
                new Case("VARCHAR(9) INVISIBLE", "a", "a", "A", "b"),
                new Case("CHAR(9)", "a ", "a", "A ", "b"),
                new Case("TEXT COLLATE utf8mb4_bin", "😀", "😀", "😀 ", "😁")));
        List<String> collations = new ArrayList<>(List.of(
                "utf8mb4_general_ci",
                "utf8mb4_unicode_ci",
                "utf8mb4_unicode_520_ci",
                "utf8mb3_general_ci",
                "utf8mb3_bin",
                "utf16_general_ci",
                "utf16_bin",
                "utf32_bin",
                "ucs2_general_ci"));
        if (server == Server.MARIADB) {
            collations.addAll(List.of("utf8mb4_uca1400_ai_ci", "utf8mb4_nopad_bin"));
            cases.add(new Case("UUID", uuid.toString(), uuid, uuid.toString().replace("-", ""), new UUID(1, 1)));
        } else {
            collations.addAll(List.of("utf8mb4_0900_ai_ci", "utf8mb4_0900_as_cs", "utf8mb4_0900_bin"));
            cases.add(text("gb18030_chinese_ci", "中Aß😀", "中aß😀"));
        }
        collations.forEach(collation -> cases.add(text(collation, "Straße é中", "STRASSE E中")));
        cases.add(text("latin1_swedish_ci", "é\u0081€", "E\u0081€"));
        cases.add(text("latin1_bin", "é\u0081€", "É\u0081€"));
        cases.add(text("ascii_general_ci", "Abc", "aBC"));
        cases.add(text("gbk_chinese_ci", "中A镕", "中a镕"));
        cases.add(text("gb2312_chinese_ci", "中A", "中a"));
        return cases;
    }

    private static Case text(String collation, String stored, String variant) {
        return new Case("VARCHAR(20) COLLATE " + collation, stored, stored, variant, stored + " ", "other");
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeAndCollationFoldsAsInAScan(Server server) throws Exception {
        List<Case> cases = cases(server);
        List<String> columns = new ArrayList<>();
        StringJoiner create = new StringJoiner(", ", "CREATE TABLE t (", ")");
        for (Case each : cases) {
            columns.add("c" + columns.size());
            create.add(columns.get(columns.size() - 1) + " " + each.type());
        }
        TestDatabase database = server.newDatabase().execute(create.toString());
        String insert = "INSERT INTO t (" + String.join(", ", columns) + ") VALUES ("
                + String.join(", ", Collections.nCopies(cases.size(), "?")) + ")";
        try (FollowingGuard guard = FollowingGuard.live(database, columns.toArray(String[]::new));
                Connection connection = database.connect();
                PreparedStatement statement = connection.prepareStatement(insert)) {
            for (int i = 0; i < cases.size(); i++) {
                Object stored = cases.get(i).stored();
                statement.setObject(i + 1, stored instanceof BigInteger integer ? new BigDecimal(integer) : stored);
            }
            statement.execute();
            List<List<Boolean>> fromLog = answers(guard, cases);
            assertThat(guard.stats().rebuilds()).isEqualTo(1);
            guard.table.rebuild();
            List<List<Boolean>> fromScan = answers(guard, cases);
            for (int i = 0; i < cases.size(); i++) {
                assertThat(fromLog.get(i))
                        .as(cases.get(i).type())
                        .isEqualTo(fromScan.get(i))
                        .startsWith(true)
                        .endsWith(false);
            }
        }
    }

    /** Folding is shared with the scan, so only a character set that the log cannot decode could differ. */
    @ParameterizedTest
    @EnumSource
    void theLogDecodesEveryCharacterSetThatTheGuardTakes(Server server) throws Exception {
        TestDatabase database = server.newDatabase();
        List<String> others = Stream.of(
                        database.text("SELECT GROUP_CONCAT(character_set_name) FROM information_schema.character_sets")
                                .split(",", -1))
                .filter(name -> !CharacterSets.isKnown(name) && !name.equals("binary"))
                .toList();
        assertThat(others).contains("big5");
        database.execute(others.stream()
                .map(name -> "`%1$s` CHAR(1) CHARSET %1$s COLLATE %1$s_bin".formatted(name))
                .collect(Collectors.joining(", ", "CREATE TABLE t (", ")")));
        for (String name : others) {
            assertThatThrownBy(
                            GuardedTable.builder(database::connect, "t")
                                    .columns(name)
                                    .singleProcess()::build,
                            name)
                    .isInstanceOf(UnsupportedColumnException.class);
        }
    }

    private static List<List<Boolean>> answers(FollowingGuard guard, List<Case> cases) {
        List<List<Boolean>> answers = new ArrayList<>();
        for (Case each : cases) {
            String column = "c" + answers.size();
            answers.add(each.asked().stream()
                    .map(key -> guard.table
                            .column(column)
                            .getUncached(key, Optional::of)
                            .isPresent())
                    .toList());
        }
        return answers;
    }
}
