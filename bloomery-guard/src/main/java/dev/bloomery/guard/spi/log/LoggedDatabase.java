package dev.bloomery.guard.spi.log;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The ways into one database's log. Thread-safe. Its {@code toString} names the database for log lines. */
public interface LoggedDatabase {
    /**
     * Lists everything that keeps the table from being followed: settings, grants, and the table's own kind. Each entry
     * is a sentence with the setting, grant or SQL that mends it. It changes nothing on the server.
     *
     * @param scans a connection of the kind that scans and loaders use; it must reach the same primary as the log
     */
    List<String> obstacles(FollowedTable table, Connection scans) throws SQLException;

    /** Names the database alike in every process, whatever address each uses. Its followers elect one leader. */
    String identity() throws SQLException;

    /** Throws unless the connection reaches the very primary whose log is read. Each scan's connection is checked. */
    void requireSamePrimary(Connection scans) throws SQLException;

    /** Opens the one connection on which a process runs its barriers. */
    BarrierSession openBarrier() throws SQLException;

    /** Opens a stream that starts at the present end of the log. A stream never reconnects. */
    LogStream openStream() throws SQLException;
}
