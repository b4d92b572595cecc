package dev.bloomery.cli.option;

import dev.bloomery.cli.sql.Credentials;
import dev.bloomery.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The user and password for {@code --jdbc}. */
public final class LoginOptions {
    @Option(names = "--user", paramLabel = "NAME", description = "The database user.")
    @Nullable
    String user;

    @Option(
            names = "--password",
            paramLabel = "TEXT",
            description = "The password. Safer in BLOOMERY_DB_PASSWORD, PGPASSWORD or MYSQL_PWD.")
    @Nullable
    String password;

    boolean isGiven() {
        return user != null || password != null;
    }

    public Credentials credentials(String url, Terminal terminal) {
        return new Credentials(url, user, password, terminal.environment());
    }
}
