package dev.bloomery.cli.option;

import dev.bloomery.cli.sql.Credentials;
import dev.bloomery.cli.sql.Database;
import dev.bloomery.cli.sql.LogAddress;
import dev.bloomery.cli.terminal.CommandException;
import dev.bloomery.cli.terminal.ErrorLine;
import dev.bloomery.cli.terminal.Terminal;
import dev.bloomery.guard.ConnectionSource;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A table in the user's database. */
public final class DatabaseOptions {
    /** What a command does with the table. */
    public interface Work<T> {
        T run(ConnectionSource database, String table) throws SQLException;
    }

    @Option(
            names = "--jdbc",
            paramLabel = "URL",
            description = "Use this SQLite, PostgreSQL, MySQL or MariaDB database. It is only read.")
    @Nullable
    String url;

    @Option(names = "--table", paramLabel = "T", description = "The table for --jdbc, as NAME or SCHEMA.NAME.")
    @Nullable
    String table;

    @Mixin
    LoginOptions login = new LoginOptions();

    public boolean isGiven() {
        return url != null;
    }

    public void requireConsistent() {
        if (url != null && table == null) {
            throw new CommandException("--jdbc needs --table, the name of the table to read");
        }
        if (url == null && (table != null || login.isGiven())) {
            throw new CommandException("--table, --user and --password need --jdbc, the database's URL");
        }
    }

    /** The database's file, if it is SQLite. */
    public @Nullable Path file() throws IOException {
        return url == null ? null : Database.file(url);
    }

    /** The way to the database's change log. Use it inside {@link #read}, which hides passwords. */
    public LogAddress log(Terminal terminal) {
        return new LogAddress(Objects.requireNonNull(url), login.credentials(url, terminal));
    }

    /** Runs the work on read-only connections, and keeps passwords out of any failure. */
    public <T> T read(Terminal terminal, Work<T> work) throws IOException {
        Credentials credentials = login.credentials(Objects.requireNonNull(url), terminal);
        try {
            return work.run(Database.readOnly(url, credentials), Objects.requireNonNull(table));
        } catch (SQLException | RuntimeException e) {
            // No cause is attached: drivers repeat the URL, password and all, in their messages.
            throw new IOException(credentials.conceal(ErrorLine.describe(e)));
        }
    }
}
