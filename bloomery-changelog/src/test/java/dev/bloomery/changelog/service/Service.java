package dev.bloomery.changelog.service;

import dev.bloomery.changelog.ChangeLog;
import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.OverloadException;
import dev.bloomery.redis.guard.RedisGuardStore;
import dev.bloomery.testkit.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** One process of a service: its own connection to Redis, if it shares its guards, and a guard on the table {@code items}. */
final class Service implements AutoCloseable {
    static final Duration LONG = Duration.ofSeconds(90);
    static final Duration CHECK_INTERVAL = Duration.ofMillis(200);

    final RedisGuardStore redis;
    final GuardedTable items;
    final Guard<Object> ids;

    private final TestDatabase database;
    private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();

    /** {@code uri} is null for a process that follows alone. */
    Service(TestDatabase database, String uri, UnaryOperator<GuardedTable.Builder> options) {
        this.database = database;
        this.redis = uri == null ? null : RedisGuardStore.connect(uri);
        try {
            this.items = options.apply(table("items")).build();
        } catch (RuntimeException e) {
            disconnect();
            throw e;
        }
        this.ids = items.column("id");
    }

    static Service following(TestDatabase database, String uri, UnaryOperator<GuardedTable.Builder> options) {
        return new Service(database, uri, builder -> options.apply(builder.follow(logOf(database))));
    }

    static ChangeLog logOf(TestDatabase database) {
        return ChangeLog.of(database.url(), database.user(), database.password());
    }

    /** Ids 1 to 3. */
    static TestDatabase withItems(TestDatabase database) throws SQLException {
        return database.execute(
                "CREATE TABLE items (id bigint PRIMARY KEY, spare int, code varchar(40))",
                "INSERT INTO items (id, code) VALUES (1, 'c1'), (2, 'c2'), (3, 'c3')");
    }

    GuardedTable.Builder table(String name) {
        GuardedTable.Builder builder = GuardedTable.builder(this::connect, name)
                .columns("id", "code")
                .name("shop." + name)
                .auditBudget(0)
                .absenceLifetime(Duration.ofHours(1))
                .maxWriteTime(Duration.ofSeconds(1))
                .checkInterval(CHECK_INTERVAL);
        return redis == null ? builder : builder.shared(redis);
    }

    /** From a pool, because a new connection costs a password hash. */
    Connection connect() throws SQLException {
        Connection kept = idle.poll();
        Connection real = kept == null ? database.connect() : kept;
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("close")
                                ? real.isClosed() || idle.add(real)
                                : method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    void insert(long id) throws SQLException {
        execute("INSERT INTO items (id, code) VALUES (%d, 'c%d')".formatted(id, id));
    }

    Optional<String> select(String column, Object key) throws SQLException {
        try (Connection connection = connect();
                PreparedStatement query =
                        connection.prepareStatement("SELECT code FROM items WHERE " + column + " = ?")) {
            query.setObject(1, key);
            ResultSet row = query.executeQuery();
            return row.next() ? Optional.of(row.getString(1)) : Optional.empty();
        }
    }

    boolean finds(String column, Object key) throws SQLException {
        return items.column(column)
                .<String>reader("item")
                .get(key, same -> select(column, same))
                .isPresent();
    }

    boolean finds(long id) throws SQLException {
        return finds("id", id);
    }

    FeedStats feed() {
        return items.feedStats().orElseThrow();
    }

    Service awaitRejecting() throws Exception {
        awaitRejecting(ids);
        return this;
    }

    /** Waits until the filter itself rejects a key. */
    static void awaitRejecting(Guard<Object> ids) throws Exception {
        until(() -> "a rejection, but " + ids.stats(), () -> {
            try {
                return ids.getUncached(-1 - ThreadLocalRandom.current().nextLong(1L << 40), Optional::of)
                        .isEmpty();
            } catch (OverloadException e) {
                return false;
            }
        });
    }

    static void until(Callable<Boolean> condition) throws Exception {
        until(() -> "a condition", condition);
    }

    static void until(Supplier<String> what, Callable<Boolean> condition) throws Exception {
        long began = System.nanoTime();
        while (!condition.call()) {
            if (System.nanoTime() - began > LONG.toNanos()) {
                throw new AssertionError("Waited in vain for " + what.get());
            }
            LockSupport.parkNanos(5_000_000);
        }
    }

    @Override
    public void close() {
        items.close();
        disconnect();
    }

    private void disconnect() {
        if (redis != null) {
            redis.close();
        }
        for (Connection connection; (connection = idle.poll()) != null; ) {
            try {
                connection.close();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
