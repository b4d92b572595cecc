package dev.bloomery.guard.internal.sql;

import dev.bloomery.guard.ConnectionSource;
import dev.bloomery.guard.internal.Source;
import dev.bloomery.testkit.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What the tests of {@link SqlSource} share. */
final class Sources {
    private Sources() {}

    static SqlSource of(ConnectionSource connections, String table, String... columns) throws SQLException {
        return new SqlSource(
                connections, null, table, Arrays.stream(columns).map(List::of).toList());
    }

    static List<Object> scan(SqlSource source) throws SQLException {
        List<Object> keys = new ArrayList<>();
        source.scan((key, column) -> keys.add(key));
        return keys;
    }

    static Source.Cursor cursor(SqlSource source, String column) {
        return cursor(source, column, Clock.system(ZoneId.systemDefault()));
    }

    static Source.Cursor cursor(SqlSource source, String column, Clock clock) {
        source.catchUpBy(column, Duration.ofMillis(1), Duration.ofMillis(1), clock);
        return source.cursor();
    }

    /** The first column's keys in the rows that a pass from this mark reads. */
    static List<Object> readFrom(Source.Cursor cursor, String mark) throws Exception {
        List<Object> keys = new ArrayList<>();
        cursor.readFrom(mark, (rowMark, row) -> keys.add(row.get(0)));
        cursor.confirm();
        return keys;
    }

    /** A pool of one connection. */
    static ConnectionSource reusing(Connection connection) {
        return () -> (Connection) Proxy.newProxyInstance(
                Sources.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("close") ? null : method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    /** Connections on which a pool has first run these statements. */
    static ConnectionSource after(TestDatabase database, String... statements) {
        return () -> {
            Connection connection = database.connect();
            try (Statement statement = connection.createStatement()) {
                for (String sql : statements) {
                    statement.execute(sql);
                }
            }
            return connection;
        };
    }

    /** A table named {@code numbers} whose {@code n} counts from 0 to 99,999. */
    static String[] numbers() {
        return new String[] {
            "CREATE TABLE digits (n int)",
            "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
            "CREATE VIEW numbers AS SELECT 10000 * a.n + 1000 * b.n + 100 * c.n + 10 * d.n + e.n AS n"
                    + " FROM digits a, digits b, digits c, digits d, digits e"
        };
    }
}
