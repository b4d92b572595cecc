package dev.bloomery.testkit;

import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A database that belongs to one test. {@link SqlServer#newDatabase} makes one on a server. */
public record TestDatabase(String url, String user, String password) {
    /** A SQLite database in the given file, which the first connection creates. */
    public static TestDatabase sqlite(Path file) {
        return new TestDatabase("jdbc:sqlite:" + file, "", "");
    }

    /** The same database, with more options in its URL, such as {@code a=1&b=2}. */
    public TestDatabase with(String options) {
        return new TestDatabase(url + (url.contains("?") ? "&" : "?") + options, user, password);
    }

    /** The same database, as another user. */
    public TestDatabase as(String otherUser, String otherPassword) {
        return new TestDatabase(url, otherUser, otherPassword);
    }

    /** The name of a database on a server. */
    public String name() {
        return URI.create(url.substring("jdbc:".length())).getPath().substring(1);
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, user, password);
    }

    /** The first value that the query returns, or null if it returns no row. */
    public @Nullable String text(String query) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            return rows.next() ? rows.getString(1) : null;
        }
    }

    /** Runs the statements in order, each in its own transaction. */
    public TestDatabase execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
        return this;
    }
}
