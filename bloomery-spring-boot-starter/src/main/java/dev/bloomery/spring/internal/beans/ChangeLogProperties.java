package dev.bloomery.spring.internal.beans;

import org.jspecify.annotations.Nullable;

/**
 * How guards reach the change log that they follow.
 *
 * @param url The JDBC URL of the primary database, with its TLS options. The default is that of the guard's data source.
 * @param username The user who reads the change log. The default is that of the guard's data source.
 * @param password That user's password.
 * @param shared Whether one process reads the log, and passes it on to the others through Redis. The default is true if the
 *     application has a Redis and is not a single process. Otherwise each process reads the log for itself.
 */
public record ChangeLogProperties(
        @Nullable String url,
        @Nullable String username,
        @Nullable String password,
        @Nullable Boolean shared) {
    /** Takes what is missing from the defaults. A user never gets another user's password. */
    ChangeLogProperties or(ChangeLogProperties defaults) {
        return new ChangeLogProperties(
                url != null ? url : defaults.url,
                username != null ? username : defaults.username,
                username != null || password != null ? password : defaults.password,
                shared != null ? shared : defaults.shared);
    }

    /** The URL may hold a password too. */
    @Override
    public String toString() {
        return "ChangeLogProperties[username=" + username + ", shared=" + shared + "]";
    }
}
