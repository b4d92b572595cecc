package dev.bloomery.changelog.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.SqlInstance;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Writers use only plain SQL, and ask three processes at once after each commit, while faults follow each other in a seeded
 * order. Two of the processes share their guard, and one follows alone. {@code -Dfaults.seed} and {@code -Dfaults.rounds}
 * give other and longer runs.
 */
@Timeout(1800)
class FaultRunTest {
    /** Many absent keys pass such a filter, so cached absences are tried as hard as the filter is. */
    static final double FPP = 0.3;

    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int ROUNDS = Integer.getInteger("faults.rounds", 1);
    private static final int WRITERS = 2;
    private static final int ROWS_BETWEEN_FAULTS = 60;

    private enum Fault {
        REBUILD,
        DROP_A_COLUMN,
        SWAP_THE_TABLE,
        CUT_THE_STREAMS,
        RESTART_THE_DATABASE,
        FLUSH_REDIS
    }

    private final List<Service> services = new CopyOnWriteArrayList<>();
    private final Queue<String> falseNoes = new ConcurrentLinkedQueue<>();
    private final AtomicLong nextId = new AtomicLong(1000);
    private final AtomicLong checked = new AtomicLong();
    private final List<CompletableFuture<?>> writers = new ArrayList<>();
    private volatile boolean stopped;
    private boolean hasSpare = true;

    @ParameterizedTest
    @EnumSource
    void noCommittedRowIsEverCalledAbsent(SqlServer server) throws Exception {
        try (SqlInstance instance = server.startPrivate();
                RedisServer redis = RedisServer.start()) {
            TestDatabase database = Service.withItems(instance.newDatabase());
            try (LeaderProcess leader = new LeaderProcess(database, redis.uri())) {
                for (String uri : Arrays.asList(redis.uri(), redis.uri(), null)) {
                    services.add(Service.following(database, uri, options -> options.fpp(FPP)));
                }
                startWriters();
                recover();
                leader.close();
                Service.until(() -> services.get(0).feed().leader()
                        || services.get(1).feed().leader());
                recover();

                Random random = new Random(SEED);
                for (int round = 0; round < ROUNDS; round++) {
                    List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
                    Collections.shuffle(faults, random);
                    for (Fault fault : faults) {
                        inject(fault, server, instance, database, redis, random);
                        recover();
                        assertThat(falseNoes)
                                .as("false noes by the end of %s, with seed %s", fault, SEED)
                                .isEmpty();
                    }
                }
                assertThat(services)
                        .allMatch(service -> service.ids.stats().rejections() > 0
                                && service.feed().resyncs() > 0);
            } finally {
                stop();
            }
        }
    }

    /** A staleness of an hour takes the wait away, and leaves the log alone. */
    @Test
    void withoutTheBarrierTheSameWritersAreToldThatTheirRowsAreAbsent() throws Exception {
        try (SqlInstance instance = SqlServer.POSTGRESQL.startPrivate();
                RedisServer redis = RedisServer.start()) {
            TestDatabase database = Service.withItems(instance.newDatabase());
            services.add(
                    Service.following(database, redis.uri(), options -> options.maxStaleness(Duration.ofHours(1))));
            try {
                startWriters();
                Service.until(() -> !falseNoes.isEmpty());
            } finally {
                stop();
            }
        }
        assertThat(falseNoes).isNotEmpty();
    }

    private void inject(
            Fault fault,
            SqlServer server,
            SqlInstance instance,
            TestDatabase database,
            RedisServer redis,
            Random random)
            throws Exception {
        boolean postgres = server == SqlServer.POSTGRESQL;
        switch (fault) {
            case REBUILD -> {
                for (Service service : List.of(services.get(random.nextInt(2)), services.get(2))) {
                    long before = service.ids.stats().rebuilds();
                    service.items.requestRebuild();
                    Service.until(() -> service.ids.stats().rebuilds() > before);
                }
            }
            case DROP_A_COLUMN -> {
                database.execute(
                        hasSpare
                                ? "ALTER TABLE items DROP COLUMN spare"
                                : "ALTER TABLE items ADD COLUMN spare int" + (postgres ? "" : " FIRST"));
                hasSpare = !hasSpare;
            }
            case SWAP_THE_TABLE -> swap(database, postgres);
            case CUT_THE_STREAMS -> {
                if (postgres) {
                    database.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_replication");
                } else {
                    String ids = database.text(
                            "SELECT group_concat(id) FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'");
                    for (String id : ids.split(",", -1)) {
                        killIfThere(database, id);
                    }
                }
            }
            case RESTART_THE_DATABASE -> instance.restart();
            case FLUSH_REDIS -> redis.call("FLUSHALL");
        }
    }

    private static void killIfThere(TestDatabase database, String id) throws SQLException {
        try {
            database.execute("KILL " + id);
        } catch (SQLException e) {
            assertThat(e.getMessage()).contains("Unknown thread");
        }
    }

    /** As an online schema change does, with a row that reaches the guarded table in no row event. */
    private void swap(TestDatabase database, boolean postgres) throws SQLException {
        long id = nextId.getAndIncrement();
        database.execute(
                postgres ? "CREATE TABLE copy (LIKE items INCLUDING ALL)" : "CREATE TABLE copy LIKE items",
                "INSERT INTO copy SELECT * FROM items",
                "INSERT INTO copy (id, code) VALUES (%d, 'c%d')".formatted(id, id),
                postgres
                        ? "ALTER TABLE items RENAME TO former; ALTER TABLE copy RENAME TO items"
                        : "RENAME TABLE items TO former, copy TO items");
        requireFound("id", id);
        database.execute("DROP TABLE former");
    }

    /** Waits until every process rejects keys again, with rows written both before and after that. */
    private void recover() throws Exception {
        for (int phase = 0; phase < 2; phase++) {
            long before = checked.get();
            Service.until(() -> checked.get() > before + ROWS_BETWEEN_FAULTS / 2
                    || writers.stream().anyMatch(Future::isDone));
            writers.forEach(writer -> writer.getNow(null));
            for (Service service : services) {
                service.awaitRejecting();
            }
        }
    }

    private void startWriters() {
        for (int i = 0; i < WRITERS; i++) {
            Random random = new Random(SEED + i);
            writers.add(CompletableFuture.runAsync(
                    () -> {
                        while (!stopped) {
                            try {
                                write(random);
                            } catch (SQLException databaseIsDown) {
                                LockSupport.parkNanos(20_000_000);
                            }
                            LockSupport.parkNanos(random.nextInt(10_000_000));
                        }
                    },
                    job -> new Thread(job).start()));
        }
    }

    private void write(Random random) throws SQLException {
        Service writer = services.get(random.nextInt(services.size()));
        long id = nextId.getAndIncrement();
        for (Service service : services) {
            service.finds(id);
            service.finds("code", "u" + id);
        }
        writer.insert(id);
        requireFound("id", id);
        if (random.nextInt(3) == 0) {
            writer.execute("UPDATE items SET code = 'u%d' WHERE id = %d".formatted(id, id));
            requireFound("code", "u" + id);
        }
        checked.incrementAndGet();
    }

    /** A swap may have dropped the row, so the table has the last word. No key is written twice. */
    private void requireFound(String column, Object key) throws SQLException {
        int first = Math.floorMod(key.hashCode(), services.size());
        for (int i = 0; i < services.size(); i++) {
            Service service = services.get((first + i) % services.size());
            if (!service.finds(column, key) && service.select(column, key).isPresent()) {
                falseNoes.add(column + " " + key + " in process " + services.indexOf(service) + ", " + service.feed());
            }
        }
    }

    private void stop() {
        stopped = true;
        try {
            writers.forEach(CompletableFuture::join);
        } finally {
            services.forEach(Service::close);
        }
    }
}
