package dev.bloomery.bench.guard;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.redis.guard.RedisGuardStore;
import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What 200 shared guards of two columns cost while idle, and what they leave of the speed of one. */
final class ManyTables {
    private static final int TABLES = 200;
    private static final int ROWS = 1000;
    private static final Duration SETTLING = Duration.ofSeconds(6);
    private static final Duration IDLE = Duration.ofSeconds(10);
    private static final Duration ROUND = Duration.ofMillis(250);
    private static final Pattern SCRIPTS = Pattern.compile("cmdstat_eval(?:sha)?:calls=(\\d+)");

    private final RedisServer server;
    private final HikariDataSource pool;
    private final RedisGuardStore redis;
    private final LongAdder borrowed = new LongAdder();
    private final List<GuardedTable> tables = new ArrayList<>();
    private long nextAbsent = 2L * ROWS;

    private ManyTables(RedisServer server, HikariDataSource pool, RedisGuardStore redis) {
        this.server = server;
        this.pool = pool;
        this.redis = redis;
    }

    static void run(RedisServer server) throws Exception {
        TestDatabase database = SqlServer.POSTGRESQL
                .newDatabase()
                .execute(IntStream.range(0, TABLES)
                        .mapToObj(table -> "CREATE UNLOGGED TABLE t" + table + " AS SELECT CAST(n AS bigint) AS id,"
                                + " 'user' || n AS email FROM generate_series(1, " + ROWS + ") n")
                        .toArray(String[]::new))
                .execute("ANALYZE");
        try (HikariDataSource pool = new HikariDataSource();
                RedisGuardStore redis = RedisGuardStore.connect(server.uri())) {
            pool.setJdbcUrl(database.url());
            pool.setUsername(database.user());
            pool.setPassword(database.password());
            ManyTables many = new ManyTables(server, pool, redis);
            try {
                many.measure();
            } finally {
                many.tables.forEach(GuardedTable::close);
            }
        }
    }

    /** One table is measured before and after the many, and the faster result counts. */
    private void measure() throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        guardUpTo(1);
        double alone = lookupsPerSecond(1);
        guardUpTo(TABLES);
        int startingThreads = threads.getPeakThreadCount();

        Thread.sleep(SETTLING.toMillis());
        long scripts = scripts();
        threads.resetPeakThreadCount();
        borrowed.reset();
        Thread.sleep(IDLE.toMillis());
        double borrows = borrowed.doubleValue() / IDLE.toSeconds();
        int idleThreads = threads.getPeakThreadCount();
        double idleScripts = (double) (scripts() - scripts) / IDLE.toSeconds();

        double amongIdle = lookupsPerSecond(1);
        double spread = lookupsPerSecond(TABLES);
        List<GuardedTable> others = tables.subList(1, TABLES);
        others.forEach(GuardedTable::close);
        others.clear();
        alone = Math.max(alone, lookupsPerSecond(1));

        System.out.printf(
                Locale.ROOT,
                """
                | %d shared guards of two columns | |
                |---|--:|
                | Most threads in the process, idle | %d |
                | Most threads while all guards start | %d |
                | Redis scripts a second, idle | %.0f |
                | Database connections borrowed a second, idle | %.1f |
                | Absent lookups a second with only one table | %,.0f |
                | The same on one of the %1$d tables | %,.0f (%.2fx) |
                | The same on the ids of all tables in turn | %,.0f (%.2fx) |
                """,
                TABLES,
                idleThreads,
                startingThreads,
                idleScripts,
                borrows,
                alone,
                amongIdle,
                amongIdle / alone,
                spread,
                spread / alone);
    }

    private void guardUpTo(int count) {
        while (tables.size() < count) {
            String name = "t" + tables.size();
            GuardedTable.Builder builder = GuardedTable.builder(
                    () -> {
                        borrowed.increment();
                        return pool.getConnection();
                    },
                    name);
            tables.add(Users.shared(builder.columns("id", "email"), redis, name).build());
        }
        tables.forEach(Users::awaitLive);
    }

    private double lookupsPerSecond(int tableCount) throws Exception {
        List<Guard<Object>> guards = tables.stream()
                .limit(tableCount)
                .map(table -> table.column("id"))
                .toList();
        return Rounds.medians(6, 11, List.of(() -> round(guards)))[0];
    }

    private double round(List<Guard<Object>> guards) {
        long first = nextAbsent;
        long[] passed = {0};
        long began = System.nanoTime();
        for (int turn = 0; System.nanoTime() - began < ROUND.toNanos(); turn++) {
            Guard<Object> guard = guards.get(turn % guards.size());
            for (int i = 0; i < 100; i++) {
                // A false positive would wait for the cache of absences in Redis, and that wait would be measured.
                guard.getUncached(nextAbsent++, key -> {
                    passed[0]++;
                    return Optional.empty();
                });
            }
        }
        long lookups = nextAbsent - first;
        // Only rejections count, so that a guard that has stopped answering does not look fast.
        return (lookups - passed[0]) * 1e9 / (double) (System.nanoTime() - began);
    }

    private long scripts() {
        return SCRIPTS.matcher(server.call("INFO", "commandstats"))
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }
}
