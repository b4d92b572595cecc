package dev.bloomery.guard.internal.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/** How long a read may hold one of the threads that all guards on a database share. */
enum TimeLimit {
    SWITCH(5, 10),
    SMALL_QUERY(60, 70),
    /** It may last for any time while rows keep coming. */
    STREAM(0, 300),
    COUNT(0, 3600);

    /** After this the server is told to cancel a statement, so that none is left waiting for a lock. Zero is no limit. */
    final int querySeconds;

    /** After this a connection that has brought nothing is given up. */
    private final int silenceSeconds;

    TimeLimit(int querySeconds, int silenceSeconds) {
        this.querySeconds = querySeconds;
        this.silenceSeconds = silenceSeconds;
    }

    /** A connection's own, shorter limit stays. */
    ReadTransaction.Undo applyTo(Connection connection) throws SQLException {
        try {
            int former = connection.getNetworkTimeout();
            int millis = silenceSeconds * 1000;
            if (former > 0 && former <= millis) {
                return () -> {};
            }
            connection.setNetworkTimeout(Runnable::run, millis);
            return () -> connection.setNetworkTimeout(Runnable::run, former);
        } catch (SQLFeatureNotSupportedException | UnsupportedOperationException optionalInJdbc) {
            return () -> {};
        }
    }
}
