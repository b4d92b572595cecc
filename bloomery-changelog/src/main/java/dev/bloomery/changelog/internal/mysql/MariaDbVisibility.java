package dev.bloomery.changelog.internal.mysql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Reads the binlog position of a new snapshot, which the server moves under the same lock as it makes commits visible.
 *
 * <p>That position can be too high in one way: a rotation or a checkpoint event also moves it, even past a transaction
 * that waits for a semi-synchronous replica. So it counts as it is only where the stream has seen that a transaction ends
 * there. Elsewhere it counts only if no transaction waits.
 */
final class MariaDbVisibility implements Visibility {
    private final Session session;
    private long proven;

    /** A snapshot position that the stream had not reached when it was read. */
    private long ahead;

    MariaDbVisibility(Session session) {
        this.session = session;
    }

    @Override
    public Predicate<Progress> visible(Progress read) throws SQLException {
        long snapshot = snapshotPosition();
        if (ahead <= read.position()) {
            proven = endsTransaction(ahead, read) ? Math.max(proven, ahead) : proven;
            ahead = snapshot;
        }
        if (snapshot > proven && (endsTransaction(snapshot, read) || noneWaits())) {
            proven = snapshot;
        }
        long visible = proven;
        return place -> place.position() <= visible;
    }

    private static boolean endsTransaction(long position, Progress read) {
        return position > read.lastCheckpoint() && position <= read.position();
    }

    private long snapshotPosition() throws SQLException {
        Map<String, String> status = session.named("STATUS", "Binlog_snapshot_file", "Binlog_snapshot_position");
        String file = status.get("Binlog_snapshot_file");
        String offset = status.get("Binlog_snapshot_position");
        if (file == null || offset == null) {
            throw new SQLException("The server at " + session.host() + " does not report Binlog_snapshot_position.");
        }
        return Position.of(file, Long.parseLong(offset));
    }

    private boolean noneWaits() throws SQLException {
        session.logStatus(); // This waits for a transaction that is still rotating the log.
        return session.status("Rpl_semi_sync_master_wait_sessions").equals("0");
    }

    /** {@code XA COMMIT} moves the position before InnoDB commits. Its id is listed until that is done. */
    @Override
    public Set<String> unfinishedXa() throws SQLException {
        Set<String> ids = new HashSet<>();
        try (ResultSet rows = session.query("XA RECOVER")) {
            while (rows.next()) {
                String both = HexFormat.of().formatHex(rows.getBytes(4));
                int split = 2 * rows.getInt(2);
                ids.add("X'" + both.substring(0, split) + "',X'" + both.substring(split) + "'," + rows.getLong(1));
            }
        }
        return ids;
    }
}
