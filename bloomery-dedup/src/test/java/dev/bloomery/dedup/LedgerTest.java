package dev.bloomery.dedup;

import static dev.bloomery.dedup.Outcome.DUPLICATE;
import static dev.bloomery.dedup.Outcome.PROCESSED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.pool.DruidDataSource;
import dev.bloomery.testkit.ChildJvm;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(Databases.class)
class LedgerTest {
    private final List<Deduplicator> opened = new CopyOnWriteArrayList<>();

    @Parameter
    Databases kind;

    private TestDatabase database;
    private DruidDataSource wall;

    @BeforeEach
    void create(@TempDir Path folder) throws SQLException {
        database = kind.create(folder).execute("CREATE TABLE shipments (id varchar(50) NOT NULL)");
        wall = Databases.wall(database);
    }

    @AfterEach
    void close() {
        opened.forEach(Deduplicator::close);
        wall.close();
    }

    static DeduplicatorBuilder builder(JdbcLedger ledger) {
        return Deduplicator.builder()
                .name("shipping")
                .window(Duration.ofHours(1))
                .expectedKeys(100_000)
                .ledger(ledger);
    }

    private Deduplicator open(JdbcLedger.Builder ledger) {
        Deduplicator dedup = builder(ledger.build()).build();
        opened.add(dedup);
        assertThat(dedup.awaitWarm(Waits.LONG)).isTrue();
        return dedup;
    }

    private JdbcLedger.Builder ledger() {
        return JdbcLedger.builder(kind == Databases.MYSQL_BEHIND_A_WALL ? wall::getConnection : database::connect);
    }

    static Outcome ship(Deduplicator dedup, String id) throws SQLException {
        return dedup.runInTransaction(id, connection -> insert(connection, id));
    }

    private static void insert(Connection connection, String id) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO shipments VALUES (?)")) {
            insert.setString(1, id);
            insert.executeUpdate();
        }
    }

    private long number(String sql) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getLong(1);
        }
    }

    private long rows(String table) throws SQLException {
        return number("SELECT count(*) FROM " + table);
    }

    private String goldenTable() throws IOException {
        try (InputStream in = getClass()
                .getResourceAsStream(
                        "ledger-" + (kind.isMySql() ? "mariadb" : kind.name().toLowerCase(Locale.ROOT)) + ".sql")) {
            return new String(in.readAllBytes(), UTF_8).strip();
        }
    }

    /** Fills the golden table as an earlier release would have. */
    private void store(String name, String scope, int count, Duration age) throws Exception {
        database.execute(goldenTable().split(";\n", -1));
        try (Connection connection = database.connect();
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO bloomery_ledger VALUES (?, ?, ?, ?)")) {
            connection.setAutoCommit(false);
            for (int i = 0; i < count; i++) {
                insert.setString(1, name);
                insert.setString(2, scope);
                insert.setString(3, "订单" + i);
                insert.setLong(4, System.currentTimeMillis() - age.toMillis());
                insert.addBatch();
            }
            insert.executeBatch();
            connection.commit();
        }
    }

    @Test
    void aFailureRollsBackBothTheWorkAndItsKey() throws Exception {
        Deduplicator dedup = open(ledger());
        IOException failure = new IOException();
        assertThatThrownBy(() -> dedup.runInTransaction("a", connection -> {
                    insert(connection, "a");
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(rows("shipments") + rows("bloomery_ledger")).isZero();

        assertThat(List.of(ship(dedup, "a"), ship(dedup, "a"))).containsExactly(PROCESSED, DUPLICATE);
        assertThat(rows("shipments")).isOne();
        assertThat(number("SELECT recorded_at FROM bloomery_ledger") - System.currentTimeMillis())
                .isBetween(-60_000L, 2L);
    }

    @Test
    void workThatCommitsEarlyAndThenFailsIsRetried() throws Exception {
        Deduplicator dedup = open(ledger());
        TransactionWork<SQLException> commitsEarly = connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE IF NOT EXISTS audit (id int)");
            }
            if (!kind.isMySql()) {
                connection.commit();
            }
        };
        assertThatThrownBy(() -> dedup.runInTransaction("a", connection -> {
                    commitsEarly.run(connection);
                    if (kind != Databases.POSTGRESQL) {
                        assertThat(rows("bloomery_ledger WHERE dedup_key = 'a'"))
                                .as("what a crash would leave")
                                .isZero();
                    }
                    throw new IOException();
                }))
                .isInstanceOf(IOException.class);
        assertThat(rows("bloomery_ledger")).isZero();
        assertThat(dedup.runInTransaction("a", connection -> {
                    commitsEarly.run(connection);
                    insert(connection, "a");
                }))
                .isEqualTo(PROCESSED);
        assertThat(ship(dedup, "a")).isEqualTo(DUPLICATE);
        assertThat(rows("shipments")).isOne();
    }

    @Test
    void workThatRollsBackAndReturnsIsRetried() throws Exception {
        Deduplicator dedup = open(ledger());
        assertThatThrownBy(() -> dedup.runInTransaction("a", connection -> {
                    insert(connection, "a");
                    connection.rollback();
                }))
                .hasMessageContaining("rolled back during the work");
        assertThat(ship(dedup, "a")).isEqualTo(PROCESSED);
        assertThat(List.of(rows("shipments"), rows("bloomery_ledger"))).containsOnly(1L);
    }

    @Test
    void aBatchCommitsTheKeysThatAreNewTogetherOrNone() throws Exception {
        try (Connection bound = database.connect()) {
            Deduplicator dedup = open(ledger().transactions(body -> {
                bound.setAutoCommit(false);
                try {
                    body.accept(bound);
                    bound.commit();
                } finally {
                    bound.rollback();
                }
            }));
            ship(open(ledger()), "b");
            List<DedupKey> keys = List.of(
                    DedupKey.of("c"),
                    DedupKey.of("b"),
                    DedupKey.NONE,
                    DedupKey.of("a"),
                    DedupKey.of("c"),
                    DedupKey.NONE);
            List<Integer> due = new ArrayList<>();
            try (Claims claims = dedup.claim(keys)) {
                assertThatThrownBy(() -> claims.runTogether(keys, positions -> insert(bound, null)))
                        .isInstanceOf(SQLException.class);
                assertThat(rows("bloomery_ledger")).isOne();
                assertThat(claims.runTogether(keys, due::addAll)).isEqualTo(PROCESSED);
                assertThat(claims.runTogether(keys.subList(0, 2), due::addAll)).isEqualTo(DUPLICATE);
            }
            assertThat(due).containsExactly(0, 2, 3, 5);
            assertThat(rows("bloomery_ledger")).isEqualTo(3);
            assertThat(List.of(dedup.stats().processed(), dedup.stats().duplicates()))
                    .containsExactly(4L, 4L);
        }
    }

    @Test
    void workThatHidesAFailedStatementIsProcessedOnlyIfItCommits() throws Exception {
        Deduplicator dedup = open(ledger());
        TransactionWork<SQLException> careless = connection -> {
            insert(connection, "a");
            assertThatThrownBy(() -> insert(connection, null)).isInstanceOf(SQLException.class);
        };
        if (kind == Databases.POSTGRESQL) {
            assertThatThrownBy(() -> dedup.runInTransaction("a", careless)).isInstanceOf(DedupException.class);
        } else {
            assertThat(dedup.runInTransaction("a", careless)).isEqualTo(PROCESSED);
        }
        assertThat(rows("shipments")).isEqualTo(dedup.stats().processed());
    }

    @Test
    void processesThatShareOnlyTheLedgerStartTogetherAndHaveOneEffect() throws Exception {
        List<Future<Long>> processes = new ArrayList<>();
        for (int process = 0; process < 3; process++) {
            processes.add(Waits.inThread(() -> {
                Deduplicator dedup = open(ledger());
                for (int i = 0; i < 10; i++) {
                    ship(dedup, "k" + i);
                }
                return dedup.stats().processed();
            }));
        }
        long processed = 0;
        for (Future<Long> process : processes) {
            processed += process.get();
        }
        assertThat(processed).isEqualTo(rows("shipments")).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"before", "after"})
    void aProcessThatDiesAtItsCommitLeavesOneEffect(String when) throws Exception {
        Deduplicator survivor = open(ledger());
        Process dying = new ProcessBuilder(ChildJvm.command(
                        List.of(), DyingConsumer.class, database.url(), database.user(), database.password(), when))
                .redirectErrorStream(true)
                .start();
        String output = new String(dying.getInputStream().readAllBytes(), UTF_8);
        assertThat(dying.waitFor()).as(output).isEqualTo(DyingConsumer.EXIT_CODE);

        assertThat(ship(survivor, "a")).isEqualTo(when.equals("before") ? PROCESSED : DUPLICATE);
        assertThat(survivor.stats().exactChecks()).as("the unique key decided").isZero();
        assertThat(rows("shipments")).isOne();
    }

    @Test
    void keysAreComparedExactlyAndSurviveARestart() throws Exception {
        List<DedupKey> keys = new ArrayList<>();
        Stream.of("alice", "Alice", "alice ", "jose", "José", "😀", "😁", "1", "01", "'; --\\", "k".repeat(2000))
                .forEach(key -> keys.add(DedupKey.of(key)));
        keys.add(DedupKey.of("s".repeat(512), "k".repeat(1999) + "l"));
        keys.add(DedupKey.of(" ", "alice"));
        Deduplicator first = open(ledger());
        assertThat(keys.stream().map(key -> first.runInTransaction(key, connection -> {})))
                .containsOnly(PROCESSED);

        Deduplicator second = open(ledger());
        assertThat(keys.stream().map(key -> second.runInTransaction(key, connection -> {})))
                .containsOnly(DUPLICATE);
        assertThat(second.stats().exactChecksSaved())
                .as("keys that the warming missed")
                .isZero();
    }

    @Test
    void theGoldenTableWarmsTheFilterOverPagesAndScopes() throws Exception {
        store("shipping", "a", 10_500, Duration.ZERO);
        store("shipping", "b", 3, Duration.ZERO);
        store("billing", "c", 3, Duration.ZERO);
        Deduplicator dedup = open(ledger().existingTable());
        // In byte order, 9999 is the last of its scope, on the second page.
        for (DedupKey key : List.of(DedupKey.of("a", "订单0"), DedupKey.of("a", "订单9999"), DedupKey.of("b", "订单2"))) {
            assertThat(dedup.runInTransaction(key, connection -> {})).isEqualTo(DUPLICATE);
        }
        assertThat(dedup.stats().exactChecksSaved()).isZero();
        assertThat(dedup.runInTransaction(DedupKey.of("c", "订单0"), connection -> {}))
                .isEqualTo(PROCESSED);
        assertThat(dedup.stats().exactChecksSaved()).isOne();
    }

    @Test
    void aMissingTableIsReportedWithTheGoldenStatements() throws Exception {
        assertThatThrownBy(() -> open(ledger().existingTable()))
                .isInstanceOf(DedupException.class)
                .hasMessageEndingWith(goldenTable());
    }

    @Test
    void onlyItsOwnOldRowsArePurged() throws Exception {
        store("shipping", "old", 4500, Duration.ofMinutes(61));
        store("shipping", "young", 2, Duration.ofMinutes(50));
        store("billing", "old", 3, Duration.ofDays(9));
        open(ledger());
        Waits.until(() -> rows("bloomery_ledger") <= 5);
        assertThat(rows("bloomery_ledger WHERE scope = 'young' OR name = 'billing'"))
                .isEqualTo(5);
    }

    @Test
    void aTableInASchemaWorksWithConnectionsThatDoNotAutoCommit() throws Exception {
        String schema = switch (kind) {
            case SQLITE -> "main";
            case POSTGRESQL -> "public";
            default -> database.name();
        };
        Deduplicator dedup = open(JdbcLedger.builder(() -> {
                    Connection connection = database.connect();
                    connection.setAutoCommit(false);
                    return connection;
                })
                .table(schema + ".handled"));
        assertThat(List.of(ship(dedup, "a"), ship(dedup, "a"))).containsExactly(PROCESSED, DUPLICATE);
        assertThat(dedup.runInTransaction(DedupKey.NONE, connection -> insert(connection, "b")))
                .isEqualTo(PROCESSED);
        assertThat(List.of(rows("handled"), rows("shipments"))).containsExactly(1L, 2L);
    }

    @Test
    void plainWorkNeedsAFrameworksTransaction() throws Exception {
        assertThatThrownBy(() -> open(ledger()).run("a", () -> {})).hasMessageContaining("runInTransaction");
        try (Connection bound = database.connect()) {
            Deduplicator noTransaction = open(ledger().transactions(body -> body.accept(bound)));
            assertThatThrownBy(() -> noTransaction.run("a", () -> {})).hasMessageContaining("auto-commit");

            bound.setAutoCommit(false);
            Deduplicator dedup = open(ledger().transactions(body -> {
                body.accept(bound);
                bound.commit();
            }));
            assertThat(dedup.run("a", () -> insert(bound, "a"))).isEqualTo(PROCESSED);
            assertThat(dedup.run("a", () -> insert(bound, "a"))).isEqualTo(DUPLICATE);
        }
        assertThat(rows("shipments")).isOne();
    }
}
