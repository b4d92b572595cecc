package dev.bloomery.guard.spi.log;

import java.sql.SQLException;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * One unbroken reading of the log, for any number of tables. One thread calls {@link #run}. A second calls {@link
 * #subscribe}, {@link #check} and {@link Subscription#isReady}. A third calls {@link #ended}, which those must not delay.
 */
public interface LogStream extends AutoCloseable {
    /**
     * Delivers rows to the subscriptions' listeners, and reports positions, on this thread and in the log's order. It
     * returns when the stream is closed. It throws on any failure, a listener's too, and reports no position after that.
     * Its memory does not grow with the size of a transaction.
     *
     * @param applied takes a position once everything before it has been delivered, losses included: first where the
     *     stream starts, and then as promptly as possible, whichever tables were written
     */
    void run(LongConsumer applied) throws Exception;

    /**
     * Starts to report a table's changes, and sets up on the server what that needs. Two subscriptions may name one table.
     * It does not wait for other sessions' transactions; {@link Subscription#isReady} tells when those have ended.
     *
     * @throws SQLException if the table cannot be followed now; the message says why. The stream goes on.
     */
    Subscription subscribe(FollowedTable table, RowListener listener) throws SQLException;

    /**
     * Asks the server which transactions have ended: every statement that begins from now on sees their rows, or they
     * were rolled back. A transaction can be in the log long before that. When in doubt, the answer is false.
     *
     * @return a test for the handles that listeners were given
     */
    Predicate<Object> ended() throws SQLException;

    /** Called every few seconds. Throws if the stream must stop, such as when it has begun to harm the server. */
    void check() throws SQLException;

    /** Releases all that the stream holds on the server. Any thread may call this, more than once. */
    @Override
    void close();
}
