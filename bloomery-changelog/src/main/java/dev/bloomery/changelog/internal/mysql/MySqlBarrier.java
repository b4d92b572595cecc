package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.guard.spi.log.BarrierSession;
import dev.bloomery.guard.spi.log.FollowedTable;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Asks where the binlog ends. A transaction is written there before it becomes visible, and DDL is in the log too, so
 * one statement is enough. A restart ends the connection, so the fingerprint is read once.
 *
 * <p>Two things can change under an open connection, and no statement returns them with the position. The server may be
 * demoted, which is looked for ten times a second. Or the binlog may be reset. Then the position goes back, unless the
 * log has grown to its old size again since the last barrier. The costly count of resets is read only if it could have.
 */
final class MySqlBarrier implements BarrierSession {
    private static final long DEMOTION_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LONGEST_GAP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Session session;
    private final String resets;
    private final String fingerprint;
    private long lastPosition;
    private long lastBegan = System.nanoTime();
    private long lastSeenWritable = lastBegan;

    MySqlBarrier(Session session) throws SQLException {
        this.session = session;
        session.requirePrimary();
        this.resets = session.resets();
        this.fingerprint = session.fingerprint();
        this.lastPosition = session.logStatus().position();
    }

    @Override
    public LogEnd end(List<FollowedTable> tables) throws SQLException {
        long began = System.nanoTime();
        long position = session.logStatus().position();
        if (position < lastPosition
                || (couldHaveRegrown(System.nanoTime() - lastBegan)
                        && !session.resets().equals(resets))) {
            throw new SQLException("The binlog of " + session.host() + " may have been reset.");
        }
        if (began - lastSeenWritable > DEMOTION_CHECK_NANOS) {
            session.requireWritable();
            lastSeenWritable = began;
        }
        lastPosition = position;
        lastBegan = began;
        return new LogEnd(position, Collections.nCopies(tables.size(), fingerprint));
    }

    /** A reset starts again at file 1, and no server writes its binlog at more than a byte a nanosecond. */
    private boolean couldHaveRegrown(long nanos) {
        return nanos > LONGEST_GAP_NANOS || (Position.file(lastPosition) == 1 && nanos > Position.offset(lastPosition));
    }

    /** The server sends every event as soon as it is written. */
    @Override
    public void flush(long position) {}

    @Override
    public void close() {
        session.abort();
    }
}
