package dev.bloomery.cli.sql;

import dev.bloomery.changelog.ChangeLog;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reaches a database's change log with the command line's URL and credentials. */
public final class LogAddress {
    private final String url;
    private final Credentials credentials;

    public LogAddress(String url, Credentials credentials) {
        this.url = Database.forDriver(url);
        this.credentials = credentials;
    }

    /** The same, with one more option in the URL, such as {@code a=1}. It overrides an earlier one. */
    public LogAddress with(String option) {
        return new LogAddress(url + (url.contains("?") ? "&" : "?") + option, credentials);
    }

    public ChangeLog changeLog() {
        return ChangeLog.of(url, unlessInUrl("user"), unlessInUrl("password"));
    }

    /** As on the other connections, what the URL says comes first. */
    private @Nullable String unlessInUrl(String name) {
        return url.matches("(?s).*[?&]" + name + "=.*")
                ? null
                : credentials.properties().getProperty(name);
    }

    /** A connection that may write, to set up what following needs. */
    public Connection connect() throws SQLException {
        return Database.connect(with("readOnly=false").url, credentials.properties());
    }
}
