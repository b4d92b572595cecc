package dev.bloomery.bench.dedup;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeduplicatorBuilder;
import dev.bloomery.dedup.JdbcLedger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** New messages a second on one thread, and calls to Redis. The rivals take turns, since a machine's speed drifts. */
final class Speed {
    private static final int KEYS = 250_000;
    private static final int BATCH = 32;
    private static final long TURN_NANOS = Duration.ofMillis(50).toNanos();
    private static final int WARM_UP_TURNS = 30;
    private static final int TURNS = 31;

    private final List<Rival> rivals = new ArrayList<>();
    private final List<Deduplicator> opened = new ArrayList<>();
    private final Messages messages = new Messages(KEYS);

    private interface Step {
        void run() throws SQLException;
    }

    private static final class Rival {
        final String name;
        final int messages;
        final Step step;
        final boolean peer;
        final double[] rates = new double[TURNS];
        final double[] calls = new double[TURNS];
        final double[] redisMicros = new double[TURNS];

        Rival(String name, int messages, Step step, boolean peer) {
            this.name = name;
            this.messages = messages;
            this.step = step;
            this.peer = peer;
        }
    }

    private Speed() {}

    /** Beside the recipes that use Redis alone. */
    static void inRedis() throws Exception {
        Speed speed = new Speed();
        try (PlainRedis redis = new PlainRedis()) {
            speed.enter(redis);
            speed.race(redis);
        }
    }

    /** Beside a lookup and an insert in PostgreSQL. */
    static void withDatabase() throws Exception {
        Speed speed = new Speed();
        try (PlainRedis redis = new PlainRedis();
                Orders orders = new Orders(KEYS)) {
            speed.enter(redis, orders);
            speed.race(redis);
        }
    }

    /** Each filter starts with a whole window's keys. The exact check is free here, and {@link Checks} counts it. */
    private void enter(PlainRedis redis) {
        Deduplicator confirmed = warm(sized("confirmed")
                .confirmWith(key -> false)
                .warmFrom((window, keys) -> new Messages(0).next(KEYS).forEach(keys))
                .shared(redis.store));
        Deduplicator filterOnly =
                sized("filter").filterOnly(1e-9).shared(redis.store).build();
        opened.add(filterOnly);
        for (int sent = 0; sent < KEYS; sent += 1000) {
            messages.run(filterOnly, 1000);
        }

        addPeer("`SET NX`, then `SET`", 1, () -> redis.claimThenSet(messages.next(1)));
        add("`SET NX` alone", 1, () -> redis.setNx(messages.next(1)));
        add("confirmed", 1, () -> confirmed.run(messages.next(), () -> {}));
        add("filter only", 1, () -> filterOnly.run(messages.next(), () -> {}));
        addPeer("`SET NX`, then `SET`, pipelines of 32", BATCH, () -> redis.claimThenSet(messages.next(BATCH)));
        add("`SET NX` alone, pipelines of 32", BATCH, () -> redis.setNx(messages.next(BATCH)));
        add("confirmed, batches of 32", BATCH, () -> messages.run(confirmed, BATCH));
        add("filter only, batches of 32", BATCH, () -> messages.run(filterOnly, BATCH));
    }

    private void enter(PlainRedis redis, Orders orders) {
        JdbcLedger ledger = JdbcLedger.of(orders.pool::getConnection);
        Deduplicator onHeap = warm(sized("heap").confirmWith(orders::exists).warmFrom(orders::forEach));
        Deduplicator confirmed = warm(sized("confirmed")
                .confirmWith(orders::exists)
                .warmFrom(orders::forEach)
                .shared(redis.store));
        Deduplicator heapLedger = warm(sized("heap-ledger").ledger(ledger));
        Deduplicator sharedLedger = warm(sized("ledger").ledger(ledger).shared(redis.store));

        addPeer("a database lookup", 1, () -> orders.exists(messages.next()));
        add("confirmed, on the heap", 1, () -> onHeap.run(messages.next(), () -> {}));
        add("confirmed, in Redis", 1, () -> confirmed.run(messages.next(), () -> {}));
        addPeer("an insert under a unique key alone", 1, () -> {
            try (Connection connection = orders.pool.getConnection()) {
                connection.setAutoCommit(false);
                Orders.ship(connection, messages.next());
                connection.commit();
            }
        });
        add("that insert with the ledger, on the heap", 1, () -> ship(heapLedger));
        add("that insert with the ledger, in Redis", 1, () -> ship(sharedLedger));
    }

    /** The rival on the heap meets about a hundred times as many keys as the others. */
    private static DeduplicatorBuilder sized(String name) {
        return Messages.deduplicator(name, name.equals("heap") ? 40L * KEYS : KEYS)
                .claimTime(Duration.ofSeconds(2));
    }

    private Deduplicator warm(DeduplicatorBuilder builder) {
        Deduplicator dedup = Messages.warm(builder);
        opened.add(dedup);
        return dedup;
    }

    private void ship(Deduplicator dedup) throws SQLException {
        String id = messages.next();
        dedup.runInTransaction(id, connection -> Orders.ship(connection, id));
    }

    private void add(String name, int messages, Step step) {
        rivals.add(new Rival(name, messages, step, false));
    }

    /** The rivals that follow are compared with this one. */
    private void addPeer(String name, int messages, Step step) {
        rivals.add(new Rival(name, messages, step, true));
    }

    private void race(PlainRedis redis) throws SQLException {
        for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
            for (Rival rival : rivals) {
                long calls = redis.scriptCalls();
                double cpu = redis.cpuMicros();
                long steps = 0;
                long start = System.nanoTime();
                for (; System.nanoTime() - start < TURN_NANOS; steps++) {
                    rival.step.run();
                }
                rival.rates[Math.max(0, turn)] = 1e9 * steps * rival.messages / (System.nanoTime() - start);
                rival.redisMicros[Math.max(0, turn)] = (redis.cpuMicros() - cpu) / steps / rival.messages;
                rival.calls[Math.max(0, turn)] = (double) (redis.scriptCalls() - calls) / steps;
            }
        }
        opened.forEach(Deduplicator::close);
        print();
    }

    private void print() {
        System.out.println("| Way | Messages a second | Ratio | Script calls a message or batch"
                + " | Redis CPU a message, µs |\n|---|--:|--:|--:|--:|");
        Rival peer = rivals.get(0);
        for (Rival rival : rivals) {
            peer = rival.peer ? rival : peer;
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %.2f | %.2f | %.1f |%n",
                    rival.name,
                    median(rival.rates),
                    median(rival.rates) / median(peer.rates),
                    median(rival.calls),
                    median(rival.redisMicros));
        }
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
