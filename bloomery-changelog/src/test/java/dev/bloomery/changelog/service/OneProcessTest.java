package dev.bloomery.changelog.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.GuardedReader;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.ValueCache;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a following guard promises, on each server, with no Redis. */
@Timeout(300)
@ResourceLock("postgresql")
class OneProcessTest {
    private TestDatabase database;
    private Service service;

    private void start(SqlServer server, UnaryOperator<GuardedTable.Builder> options) throws Exception {
        database = Service.withItems(server.newDatabase());
        if (server != SqlServer.POSTGRESQL) {
            // Its own user tells its streams from those of other tests.
            String user = database.name().substring(0, 20);
            database = database.execute("CREATE USER " + user + " IDENTIFIED BY 'x'", "GRANT ALL ON *.* TO " + user)
                    .as(user, "x");
        }
        service = Service.following(
                        database,
                        null,
                        builder -> options.apply(builder.fpp(1e-6).maxBarrierWait(Service.LONG)))
                .awaitRejecting();
    }

    @AfterEach
    void stop() {
        service.close();
    }

    @ParameterizedTest
    @EnumSource
    void neitherACachedAbsenceNorAnEarlierLoadHidesACommit(SqlServer server) throws Exception {
        start(server, options -> options);
        service.execute("DELETE FROM items"); // The keys stay in the filter, so their lookups go on to the caches.
        Service.until(() -> !service.finds(1) && service.ids.stats().absenceHits() > 0);
        service.insert(1);
        assertThat(service.finds(1)).isTrue();

        CompletableFuture<Void> hasRead = new CompletableFuture<>();
        CompletableFuture<Void> mayReturn = new CompletableFuture<>();
        FutureTask<Optional<String>> early =
                new FutureTask<>(() -> service.ids.<String>reader("item").get(2L, id -> {
                    Optional<String> row = service.select("id", id);
                    hasRead.complete(null);
                    mayReturn.join();
                    return row;
                }));
        new Thread(early).start();
        hasRead.join();
        service.insert(2);
        FutureTask<Boolean> late = new FutureTask<>(() -> service.finds(2));
        Thread asker = new Thread(late);
        asker.start();
        Service.until(() -> asker.getState() != Thread.State.RUNNABLE);
        mayReturn.complete(null);

        assertThat(early.get()).isEmpty();
        assertThat(late.get()).isTrue();
        assertThat(service.finds(2)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aFloodOnTwoTablesSharesOneStreamAndItsBarriers(SqlServer server) throws Exception {
        start(server, options -> options);
        database.execute("CREATE TABLE orders (id int PRIMARY KEY, code varchar(9))");
        int threads = 50;
        ExecutorService askers = Executors.newFixedThreadPool(threads);
        try (GuardedTable orders = service.table("orders")
                .fpp(1e-6)
                .follow(Service.logOf(database))
                .maxBarrierWait(Service.LONG)
                .build()) {
            Service.awaitRejecting(orders.column("id"));
            List<Callable<Boolean>> lookups = new ArrayList<>();
            for (int i = 0; i < 40 * threads; i++) {
                GuardedTable table = i % 2 == 0 ? orders : service.items;
                int absent = 100 + i;
                lookups.add(() -> table.column("id").get(absent, Optional::of).isEmpty());
            }
            long barriers = service.feed().barriers();
            long waits = service.feed().barrierWaits();
            for (Future<Boolean> rejected : askers.invokeAll(lookups)) {
                assertThat(rejected.get()).isTrue();
            }

            assertThat(service.feed().barriers() - barriers)
                    .isLessThan(service.feed().barrierWaits() - waits);
            assertThat(database.text(
                            server == SqlServer.POSTGRESQL
                                    ? "SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"
                                    : "SELECT count(*) FROM information_schema.processlist"
                                            + " WHERE command = 'Binlog Dump' AND user = '" + database.user() + "'"))
                    .isEqualTo("1");
        } finally {
            askers.shutdown();
        }
    }

    @ParameterizedTest
    @EnumSource
    void underAStatedStalenessNoLookupWaitsAndARowIsFoundAfterThatTime(SqlServer server) throws Exception {
        Duration staleness = Duration.ofMillis(100);
        start(server, options -> options.maxStaleness(staleness));
        for (long id = 10; id < 13; id++) {
            service.insert(id);
            long committed = System.nanoTime();
            Service.until(() -> System.nanoTime() - committed > staleness.toNanos());
            assertThat(service.finds(id)).isTrue();
        }
        assertThat(service.awaitRejecting().feed().barrierWaits()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aWrappedWriteFindsItsOwnRowBeforeTheCommit(SqlServer server) throws Exception {
        start(server, options -> options);
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            service.items.write(Map.of("id", 7, "code", "c7"), () -> {
                statement.execute("INSERT INTO items (id, code) VALUES (7, 'c7')");
                assertThat(service.finds(7)).as("another connection").isFalse();
                assertThat(service.ids.get(7L, id -> own(statement))).contains(true);
                connection.commit();
            });
        }
        assertThat(service.finds(7)).isTrue();
    }

    private static Optional<Boolean> own(Statement statement) throws SQLException {
        return Optional.of(
                statement.executeQuery("SELECT 1 FROM items WHERE id = 7").next());
    }

    @ParameterizedTest
    @EnumSource
    void changesByHandClearCachedValuesAndDeletesStartARebuild(SqlServer server) throws Exception {
        start(server, options -> options);
        GuardedReader<Object, String> codes = service.ids.reader("code", ValueCache.inProcess(100, Duration.ofDays(1)));
        Callable<Optional<String>> first = () -> codes.get(1L, id -> service.select("id", id));
        for (Optional<String> next : List.of(Optional.of("changed"), Optional.<String>empty())) {
            long hits = service.ids.stats().cacheHits();
            Service.until(() -> first.call().isPresent() && service.ids.stats().cacheHits() > hits);
            service.execute(next.isPresent() ? "UPDATE items SET code = 'changed'" : "DELETE FROM items");
            Service.until(() -> first.call().equals(next));
        }

        service.execute(IntStream.range(100, 600)
                .mapToObj(id -> "(" + id + ")")
                .collect(Collectors.joining(", ", "INSERT INTO items (id) VALUES ", "")));
        service.execute("DELETE FROM items");
        Service.until(() -> service.ids.getUncached(100L, Optional::of).isEmpty());
        assertThat(service.feed().resyncs()).isZero();
    }
}
