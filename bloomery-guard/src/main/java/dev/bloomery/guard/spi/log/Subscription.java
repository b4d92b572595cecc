package dev.bloomery.guard.spi.log;

import java.sql.SQLException;

/** One table's place in a stream. */
public interface Subscription extends AutoCloseable {
    /**
     * What {@link BarrierSession#end} gives for this table, in any process, for as long as the server is the same running
     * primary and nothing has happened to the table that the stream would not show. It never returns to an earlier value.
     */
    String fingerprint();

    /**
     * Whether every transaction that the listener will not get in full has ended, so that a scan which begins now sees
     * its rows. The guard asks again until it is true.
     */
    boolean isReady() throws SQLException;

    /** Stops the reports. It makes no call to the server. */
    @Override
    void close();
}
