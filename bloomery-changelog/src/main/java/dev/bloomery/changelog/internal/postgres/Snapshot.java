package dev.bloomery.changelog.internal.postgres;

import java.sql.SQLException;
import java.util.Arrays;

/**
 * Which transactions had ended at one moment. A commit is in the log before it is visible: for as long as it waits for
 * a synchronous standby, for example. Ids here have 64 bits, and never wrap around.
 */
final class Snapshot {
    /** {@code age} counts from the next id to be given out, which it reads without using one up. */
    private static final String QUERY = "SELECT s::text, age(pg_snapshot_xmax(s)::xid) FROM pg_current_snapshot() s";

    private final long xmin;
    private final long xmax;
    private final long[] running;
    private final long next;

    /**
     * Parses a {@code pg_snapshot}.
     *
     * @param text {@code xmin:xmax:id,id,...}, with the running ids in rising order
     * @param beyondXmax how many ids from {@code xmax} on are in use. None of them has ended, and the text omits them.
     */
    Snapshot(String text, int beyondXmax) {
        long[] ids =
                Arrays.stream(text.split("[:,]")).mapToLong(Long::parseLong).toArray();
        xmin = ids[0];
        xmax = ids[1];
        running = Arrays.copyOfRange(ids, 2, ids.length);
        next = xmax + beyondXmax;
    }

    static Snapshot take(Session session) throws SQLException {
        return session.row(QUERY, row -> new Snapshot(row.getString(1), row.getInt(2)));
    }

    /** Takes the 32-bit id of a top-level transaction, as the stream gives it. */
    boolean hasEnded(int xid) {
        int distance = xid - (int) xmax;
        return distance < 0 && Arrays.binarySearch(running, xmax + distance) < 0;
    }

    /** Whether every transaction that had written anything by the time of {@code earlier} has ended. */
    boolean hasEndedAllOf(Snapshot earlier) {
        return xmin >= earlier.next;
    }
}
