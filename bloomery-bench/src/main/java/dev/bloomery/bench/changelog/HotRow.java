package dev.bloomery.bench.changelog;

import dev.bloomery.bench.guard.Rounds;
import dev.bloomery.guard.GuardedTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * Transactions that all update one row and insert another, as orders of one product do. They run in turn with no guard
 * and no reader of the log, and with a guard that follows their table.
 */
final class HotRow {
    private static final int THREADS = 8;
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final Duration WARM_UP = Duration.ofSeconds(6);

    private HotRow() {}

    static String run(Users users) throws Exception {
        users.createTable("hot");
        try (Load load = new Load(THREADS)) {
            Load.Operation order = id -> transact(users, id);
            // On few cores the JIT compiler slows the writers, and the guard has far more code to compile.
            followed(users, load, order, WARM_UP);
            double[] rates = Rounds.medians(
                    1, 5, List.of(() -> unguarded(users, load, order), () -> followed(users, load, order, ROUND)));
            return String.format(
                    Locale.ROOT,
                    "%,.0f transactions a second without a guard, %,.0f with one (%.2fx)",
                    rates[0],
                    rates[1],
                    rates[1] / rates[0]);
        }
    }

    private static void reset(Users users) throws SQLException {
        users.database.execute("TRUNCATE hot", "INSERT INTO hot (id, email) VALUES (1, 'hot@example.com')");
    }

    private static double unguarded(Users users, Load load, Load.Operation order) throws Exception {
        reset(users);
        return load.run(ROUND, order).rate();
    }

    private static double followed(Users users, Load load, Load.Operation order, Duration length) throws Exception {
        reset(users);
        try (GuardedTable table =
                Users.live(users.following("hot", "id", "email").expectedKeys(Users.ROWS))) {
            Load.Round round = load.run(length, order);
            BulkInsert.awaitRows(table, 2 * round.operations(), () -> {});
            return round.rate();
        }
    }

    private static void transact(Users users, long id) throws SQLException {
        try (Connection connection = users.pool.getConnection();
                PreparedStatement update =
                        connection.prepareStatement("UPDATE hot SET visits = visits + 1 WHERE id = 1");
                PreparedStatement insert = connection.prepareStatement("INSERT INTO hot (id, email) VALUES (?, ?)")) {
            connection.setAutoCommit(false);
            update.executeUpdate();
            insert.setLong(1, id);
            insert.setString(2, Users.email(id));
            insert.executeUpdate();
            connection.commit();
        }
    }
}
