package dev.bloomery.changelog;

import dev.bloomery.changelog.internal.Login;
import dev.bloomery.changelog.internal.mysql.MySqlDatabase;
import dev.bloomery.changelog.internal.postgres.PostgresDatabase;
import dev.bloomery.guard.spi.ChangeSource;
import dev.bloomery.guard.spi.log.LoggedDatabase;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The change log of a PostgreSQL, MySQL or MariaDB database. A guard that follows it learns of every committed row,
 * whoever wrote it.
 *
 * <pre>{@code
 * GuardedTable users = GuardedTable.builder(dataSource::getConnection, "users")
 *         .columns("id", "email")
 *         .follow(ChangeLog.of(jdbcUrl))
 *         .build();
 * }</pre>
 *
 * <p>This object is only an address: it holds no connection and needs no closing. Two are equal if their URLs and
 * credentials are, and all guards on equal logs share one stream. It never prints a password.
 */
public final class ChangeLog implements ChangeSource {
    private final Login login;
    private final LoggedDatabase database;

    private ChangeLog(Login login) {
        this.login = login;
        this.database = databaseAt(login);
    }

    /** Only the chosen branch's classes are loaded, so the other database's libraries may be missing. */
    private static LoggedDatabase databaseAt(Login login) {
        switch (login.scheme()) {
            case "postgresql" -> {
                return new PostgresDatabase(login);
            }
            case "mysql", "mariadb" -> {
                return new MySqlDatabase(login);
            }
            default ->
                throw new IllegalArgumentException("A change log needs a URL that starts with jdbc:postgresql:,"
                        + " jdbc:mysql: or jdbc:mariadb:, but this one is " + login + ". If your data source uses a"
                        + " wrapper such as jdbc:aws-wrapper: or jdbc:p6spy:, give the primary's own URL here.");
        }
    }

    /**
     * The log of the database at a JDBC URL that holds the credentials, or needs none.
     *
     * @param url the primary server itself, not a replica or a pooler. The driver's options, such as those for TLS, apply.
     * @throws IllegalArgumentException if the URL is not for one of the three databases
     * @throws IllegalStateException if the database's JDBC driver is not on the class path
     */
    public static ChangeLog of(String url) {
        return of(url, null, null);
    }

    /** Like {@link #of(String)}, with credentials. A null or empty one is left to the URL. */
    public static ChangeLog of(String url, @Nullable String user, @Nullable String password) {
        return new ChangeLog(new Login(Objects.requireNonNull(url, "url"), user, password));
    }

    @Override
    public LoggedDatabase database() {
        return database;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ChangeLog log && login.equals(log.login);
    }

    @Override
    public int hashCode() {
        return login.hashCode();
    }

    /** The URL without its credentials and options. */
    @Override
    public String toString() {
        return login.toString();
    }
}
