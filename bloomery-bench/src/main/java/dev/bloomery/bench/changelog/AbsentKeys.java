package dev.bloomery.bench.changelog;

import dev.bloomery.bench.guard.Rounds;
import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.Loader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;

/** Lookups of absent keys that never repeat: a {@code SELECT} each, beside a guard with its default settings. */
final class AbsentKeys {
    private static final Duration ROUND = Duration.ofSeconds(1);

    /** A scan takes so long that only a few threads can finish one in a round. */
    private static final int THREADS_THAT_SCAN = 4;

    private final LongAdder selects = new LongAdder();
    private long lookups;
    private long queries;
    private double seconds;

    private AbsentKeys() {}

    static String run(Users users, String column, LongFunction<Object> key, int threads, int warmUps) throws Exception {
        users.fill();
        return new AbsentKeys().compare(users, column, key, threads, warmUps);
    }

    private String compare(Users users, String column, LongFunction<Object> key, int threads, int warmUps)
            throws Exception {
        String query = "SELECT visits FROM users WHERE " + column + " = ?";
        Loader<Object, Integer, SQLException> select = value -> {
            selects.increment();
            try (Connection connection = users.pool.getConnection();
                    PreparedStatement statement = connection.prepareStatement(query)) {
                statement.setObject(1, value);
                try (ResultSet row = statement.executeQuery()) {
                    return row.next() ? Optional.of(row.getInt(1)) : Optional.empty();
                }
            }
        };
        boolean indexed = column.equals("id");
        try (GuardedTable table = Users.live(users.following("users", column));
                Load plain = new Load(indexed ? threads : THREADS_THAT_SCAN);
                Load guarded = new Load(threads)) {
            Guard<Object> guard = table.column(column);
            Load.Operation unguarded = number -> requireAbsent(select.load(key.apply(number)));
            Load.Operation throughGuard = number -> requireAbsent(guard.get(key.apply(number), select));
            double[] rates = Rounds.medians(
                    warmUps,
                    indexed ? 5 : 1,
                    List.of(() -> plain.run(ROUND, unguarded).rate(), () -> counted(table, guarded, throughGuard)));
            FeedStats feed = table.feedStats().orElseThrow();
            return String.format(
                    Locale.ROOT,
                    "%,.0f lookups a second with a SELECT each, %,.0f with the guard (%.2fx); the guard sent %,.0f queries"
                            + " a second, one for %,.0f lookups; %d waits timed out",
                    rates[0],
                    rates[1],
                    rates[1] / rates[0],
                    queries / seconds,
                    (double) lookups / queries,
                    feed.barrierTimeouts());
        }
    }

    private double counted(GuardedTable table, Load load, Load.Operation lookup) throws Exception {
        long before = queriesSoFar(table);
        Load.Round round = load.run(ROUND, lookup);
        queries += queriesSoFar(table) - before;
        lookups += round.operations();
        seconds += round.seconds();
        return round.rate();
    }

    /** Barriers, and the loader's calls for false positives and audits. */
    private long queriesSoFar(GuardedTable table) {
        return selects.sum() + table.feedStats().orElseThrow().barriers();
    }

    private static void requireAbsent(Optional<?> row) {
        if (row.isPresent()) {
            throw new IllegalStateException("an absent key was found");
        }
    }
}
