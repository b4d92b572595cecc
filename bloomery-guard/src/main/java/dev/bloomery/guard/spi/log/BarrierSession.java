package dev.bloomery.guard.spi.log;

import java.sql.SQLException;
import java.util.List;

/** Asks the primary where its log ends. One thread uses it at a time. After a failure it is closed. */
public interface BarrierSession extends AutoCloseable {
    /**
     * The end of the log.
     *
     * @param position no transaction that was visible when the call began lies beyond it. It is at least what any stream
     *     had reported by then.
     * @param fingerprints one for each table that was asked about, in order; see {@link Subscription#fingerprint}
     */
    record LogEnd(long position, List<String> fingerprints) {}

    /** Runs before every "no", so it should be one cheap round trip. Throws if the server is not a primary. */
    LogEnd end(List<FollowedTable> tables) throws SQLException;

    /**
     * Sees to it that streams reach a position which {@link #end} gave, even if nobody writes again. The guard calls this
     * only when a stream has not got there within about a millisecond.
     */
    void flush(long position) throws SQLException;

    /** Any thread may call this, also to end a call that hangs. It does not block. */
    @Override
    void close();
}
