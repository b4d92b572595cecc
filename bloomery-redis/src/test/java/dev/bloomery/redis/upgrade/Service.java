package dev.bloomery.redis.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.KeyType;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardedReader;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.Replacement;
import dev.bloomery.redis.dedup.RedisDedupStore;
import dev.bloomery.redis.guard.RedisGuardStore;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * A process with a shared filter, a guard and a deduplicator. It answers each line of its input with one line. It must use
 * only the API of the oldest release, because it runs on that release's jars too.
 */
final class Service {
    private final ExecutorService background = Executors.newCachedThreadPool();
    private final Connection connection;
    private final RedisFilter<Long> filter;
    private final GuardedTable table;
    private final Guard<Object> ids;
    private final GuardedReader<Object, Long> reader;
    private final Deduplicator dedup;
    private final CountDownLatch finish = new CountDownLatch(1);
    private Future<?> job = CompletableFuture.completedFuture(null);

    private Service(String redis, String url, String user, String password) throws SQLException {
        RedisStore store = RedisStore.connect(redis, Duration.ofSeconds(30));
        connection = DriverManager.getConnection(url, user, password);
        filter = store.filter("ids", KeyType.longs()).localCopy().openUnfilled();
        table = GuardedTable.builder(() -> DriverManager.getConnection(url, user, password), "items")
                .columns("id")
                .shared(RedisGuardStore.using(store, RedisGuardStore.DEFAULT_LEASE))
                .name("items")
                .maxWriteTime(Duration.ofSeconds(3))
                .absenceLifetime(Duration.ofHours(1))
                .build();
        ids = table.column("id");
        reader = ids.reader("item");
        // With no exact check behind it, a key that the filter lacks is processed again.
        dedup = Deduplicator.builder()
                .name("orders")
                .window(Duration.ofHours(1))
                .expectedKeys(100_000)
                .filterOnly(1e-9)
                .shared(RedisDedupStore.using(store))
                .build();
    }

    @SuppressWarnings("CatchAndPrintStackTrace") // The test shows this process's standard error.
    public static void main(String[] arguments) {
        try {
            Service service = new Service(arguments[0], arguments[1], arguments[2], arguments[3]);
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                String[] words = line.split(" ", -1);
                System.out.println(service.answer(words[0], Long.parseLong(words[1])));
            }
        } catch (Throwable e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }

    private Object answer(String command, long id) throws Exception {
        return switch (command) {
            case "origin" ->
                Stream.of(KeyType.class, Guard.class, Deduplicator.class, RedisStore.class)
                        .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                        .toList();
            case "insert" -> {
                ids.write(id, () -> select("INSERT INTO items VALUES (" + id + ") RETURNING id"));
                yield filter.put(id);
            }
            case "find" -> find(id);
            case "lookup" -> filter.lookup(id);
            case "rejects" -> {
                long before = ids.stats().rejections();
                yield !find(id) && ids.stats().rejections() > before;
            }
            case "local" -> filter.status().answersLocally();
            case "process" -> dedup.run("order-" + id, () -> {});
            case "start-processing" -> {
                CountDownLatch began = new CountDownLatch(1);
                start(() -> dedup.run("order-" + id, () -> {
                    began.countDown();
                    finish.await();
                }));
                began.await();
                yield true;
            }
            case "finish-processing" -> {
                finish.countDown();
                yield job.get();
            }
            case "start-rebuild" -> start(this::rebuild);
            case "rebuilt" -> job.isDone() && job.get() != null;
            default -> throw new IllegalArgumentException(command);
        };
    }

    private boolean start(Callable<?> work) {
        job = background.submit(work);
        return true;
    }

    private boolean find(long id) throws SQLException {
        Optional<Long> row = reader.get(
                id,
                key -> select("SELECT id FROM items WHERE id = " + key).stream().findAny());
        return row.isPresent();
    }

    /** The filter's replacement stays open during the guard's rebuild, so that other processes' puts must reach it. */
    private boolean rebuild() throws SQLException {
        try (Replacement<Long> next = filter.replace(1_000_000, 1e-6).orElseThrow()) {
            next.putEach(select("SELECT id FROM items"));
            table.rebuild();
            next.goLive();
        }
        return true;
    }

    private synchronized List<Long> select(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<Long> found = new ArrayList<>();
            while (rows.next()) {
                found.add(rows.getLong(1));
            }
            return found;
        }
    }
}
