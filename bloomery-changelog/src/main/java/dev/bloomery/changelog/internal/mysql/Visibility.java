package dev.bloomery.changelog.internal.mysql;

import java.sql.SQLException;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Proves that logged transactions have ended. The server sends a commit to its readers first and makes it visible
 * afterwards. A semi-synchronous replica can hold it in between for any length of time.
 */
interface Visibility {
    /**
     * Asks the server.
     *
     * @param read how far the stream had come before this call
     * @return a test for whether all that was committed in the log up to a place is visible, even what came before the
     *     stream's start
     */
    Predicate<Progress> visible(Progress read) throws SQLException;

    /** The ids of XA transactions that may be unfinished although {@link #visible} has passed their commit. */
    Set<String> unfinishedXa() throws SQLException;

    static Visibility of(Session session) {
        return session.isMariaDb() ? new MariaDbVisibility(session) : new MySqlVisibility(session);
    }
}
