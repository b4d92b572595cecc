package dev.bloomery.changelog.internal.postgres;

import dev.bloomery.changelog.internal.postgres.Fingerprints.Reading;
import dev.bloomery.guard.spi.log.BarrierSession;
import dev.bloomery.guard.spi.log.FollowedTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Asks where the WAL ends. On a busy server that is one statement, which reads the fingerprints too. While no
 * transaction ends, the catalog cannot change, and a much cheaper statement is enough.
 */
final class PostgresBarrier implements BarrierSession {
    private static final String POSITION =
            "SELECT (pg_current_wal_insert_lsn() - '0/0')::int8, pg_current_snapshot()::text";

    private static final String SIZES = """
            SELECT current_setting('wal_block_size')::int8, pg_size_bytes(current_setting('wal_segment_size')),
                   current_setting('server_version_num')::int >= 170000""";

    private static final int PAGE_HEADER = 24;
    private static final int SEGMENT_HEADER = 40;

    private record Wal(long pageSize, long segmentSize, boolean flushesMessages) {}

    private final Session session;
    private final Fingerprints fingerprints;
    private final Wal wal;
    private final String flush;

    /** The fingerprints that were read under {@link #snapshot}. */
    private final Map<FollowedTable, String> known = new HashMap<>();

    private String snapshot = "";
    private boolean quiet;

    PostgresBarrier(Session session, Instance instance, String publication) throws SQLException {
        this.session = session;
        this.fingerprints = new Fingerprints(session, instance, publication);
        this.wal = session.row(SIZES, row -> new Wal(row.getLong(1), row.getLong(2), row.getBoolean(3)));
        // Before version 17 only a commit flushes the message, and that uses up a transaction id.
        this.flush = "SELECT pg_logical_emit_message("
                + (wal.flushesMessages ? "false, 'bloomery', '', true" : "true, 'bloomery', ''")
                + ") WHERE pg_current_wal_flush_lsn() - '0/0' < ?";
    }

    @Override
    public LogEnd end(List<FollowedTable> tables) throws SQLException {
        if (quiet && known.keySet().containsAll(tables)) {
            Reading now = session.row(POSITION, row -> new Reading(row.getLong(1), row.getString(2), List.of()));
            if (now.snapshot().equals(snapshot)) {
                return new LogEnd(
                        endOfLastRecord(now.position()),
                        tables.stream().map(known::get).toList());
            }
        }
        Reading now = fingerprints.read(tables);
        quiet = now.snapshot().equals(snapshot);
        if (!quiet) {
            known.clear();
            snapshot = now.snapshot();
        }
        for (int i = 0; i < tables.size(); i++) {
            known.put(tables.get(i), now.fingerprints().get(i));
        }
        return new LogEnd(endOfLastRecord(now.position()), now.fingerprints());
    }

    /** When a record fills its page, the next one starts after a header. Streams stop before that header. */
    private long endOfLastRecord(long insertPosition) {
        if (insertPosition % wal.segmentSize == SEGMENT_HEADER) {
            return insertPosition - SEGMENT_HEADER;
        }
        return insertPosition % wal.pageSize == PAGE_HEADER ? insertPosition - PAGE_HEADER : insertPosition;
    }

    /** Streams read only WAL that is flushed. An empty message makes the server flush all that lies before it. */
    @Override
    public void flush(long position) throws SQLException {
        session.rows(flush, row -> true, position);
    }

    /** Closing a TLS socket can wait for a thread that is writing to it. */
    @Override
    public void close() {
        Thread closer = new Thread(session::close, "bloomery-barrier-close");
        closer.setDaemon(true);
        closer.start();
    }
}
