package dev.bloomery.changelog.internal.mysql;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.bloomery.changelog.internal.mysql.RowReader.Change;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the binlog's events in order, and keeps track of positions and transactions. It fails on whatever it does not
 * understand. The numbers of the events are those of the servers' {@code Log_event_type}.
 *
 * <p>Each transaction starts with a GTID event, even with {@code gtid_mode = OFF}. An XA transaction is logged in two
 * parts, which may be far apart: its rows when it is prepared, and later its commit or rollback.
 */
final class EventReader {
    private static final int HEADER_LENGTH = 19;
    private static final int BUFFER_SIZE = 16 * 1024;
    private static final int FLAG_ARTIFICIAL = 0x20;
    private static final int FLAG_IGNORABLE = 0x80;

    private final EventInput log;
    private final RowRouter router;
    private final Map<String, Transaction> prepared = new ConcurrentHashMap<>();

    private String file;
    private long position;
    private int checksumLength;
    private long transactions;
    private volatile Progress progress;

    private @Nullable Transaction transaction;

    /** Whether the transaction goes on after a statement. DDL has no BEGIN and no commit. */
    private boolean begun;

    EventReader(InputStream events, Session.LogStatus start, RowRouter router) {
        this.log = new EventInput(events, BUFFER_SIZE);
        this.router = router;
        this.file = start.file();
        this.position = start.position();
        this.progress = new Progress(position, 0, position);
    }

    /** Any thread may ask. */
    Progress progress() {
        return progress;
    }

    /** Whether an XA transaction that was logged before this position is still open. Any thread may ask. */
    boolean hasPreparedBefore(long limit) {
        return prepared.values().stream().anyMatch(open -> open.start < limit);
    }

    /** Ends only with an exception. */
    void run(LongConsumer applied) throws IOException {
        applied.accept(position);
        while (true) {
            Progress last = progress;
            readEvent(log, true);
            if (transaction == null && position != last.position()) {
                boolean committed = transactions != last.transactions();
                progress = new Progress(position, transactions, committed ? last.lastCheckpoint() : position);
                applied.accept(position);
            }
        }
    }

    /** Events inside a compressed transaction have no position and no checksum of their own. */
    private void readEvent(EventInput in, boolean outer) throws IOException {
        in.limit(HEADER_LENGTH);
        in.skip(4); // The time.
        int type = in.u8();
        in.skip(4); // The server's id.
        long length = in.uint(4) - HEADER_LENGTH;
        int end = (int) in.uint(4);
        int flags = (int) in.uint(2);
        int trailer = outer && type != 15 ? checksumLength : 0;
        in.limit(length - trailer);
        boolean inFile = (flags & FLAG_ARTIFICIAL) == 0 && end != 0 && type != 27 && type != 41;
        if (outer && inFile) {
            long before = position;
            position = Position.advance(position, end);
            if (position - before > Integer.MAX_VALUE) {
                throw new IOException("The binlog went back in " + file + ". It may have been reset.");
            }
        }
        read(type, flags, inFile, in);
        in.limit(in.remaining() + trailer);
        in.skip(in.remaining());
    }

    private void read(int type, int flags, boolean inFile, EventInput in) throws IOException {
        switch (type) {
            case 33, 34, 42 -> start(false); // MySQL's GTID: plain, anonymous and tagged.
            case 162 -> { // MariaDB's GTID. Its lowest flag says that one statement follows, without a commit.
                in.skip(12);
                start((in.u8() & 1) == 0);
            }
            case 2, 165 -> query(QueryEvent.read(in, type == 165));
            case 19 -> router.tableMap(in);
            case 23, 30, 166, 169 -> rows(in, Change.INSERT, type);
            case 24, 31, 167, 170 -> rows(in, Change.UPDATE, type);
            case 25, 32, 168, 171 -> rows(in, Change.DELETE, type);
            case 39 -> rows(in, Change.PARTIAL_UPDATE, type);
            case 16 -> commit(); // XID
            case 38 -> prepare(in.u8() != 0);
            case 40 -> compressedTransaction(in);
            case 4 -> rotate(in, inFile);
            case 15 -> { // The format. It ends with the checksum's kind, and room for a checksum.
                in.skip(in.remaining() - 5);
                checksumLength = in.u8() == 0 ? 0 : 4;
            }
            case 18 -> router.statement(LoggedStatement.unlogged(null)); // LOAD DATA as a statement.
            case 26 -> throw new IOException("The server logged an incident: some changes are not in the binlog.");
            case 3 -> throw new IOException("The server has stopped.");
            // What comes with a statement: its variables, its file for LOAD DATA, and its text as a comment.
            case 5, 9, 11, 13, 14, 17, 29, 160 -> {}
            // Heartbeats, lists of GTIDs, checkpoints, and notes on encryption and group replication.
            case 27, 41, 35, 163, 161, 164, 36, 37 -> {}
            default -> {
                if ((flags & FLAG_IGNORABLE) == 0) {
                    throw new IOException(
                            "The binlog has an event of the unknown type " + type + ". Upgrade Bloomery.");
                }
            }
        }
    }

    private void start(boolean hasBegun) throws IOException {
        if (transaction != null) {
            throw new IOException("A transaction in " + file + " has no end.");
        }
        transaction = new Transaction(progress.position());
        begun = hasBegun;
        router.begin();
    }

    private Transaction current() throws IOException {
        if (transaction == null) {
            throw new IOException("An event in " + file + " belongs to no transaction.");
        }
        return transaction;
    }

    private void rows(EventInput in, Change change, int type) throws IOException {
        boolean hasExtraData = (type >= 30 && type <= 39) || type >= 169;
        router.rows(in, change, hasExtraData, type >= 166, current());
    }

    /** The server writes the words that control transactions itself, always in this form. */
    private void query(QueryEvent event) throws IOException {
        String sql = event.sql();
        if (sql.equals("BEGIN") || sql.startsWith("XA START ")) {
            begun = true;
        } else if (sql.equals("COMMIT") || sql.equals("ROLLBACK")) {
            commit();
        } else if (sql.startsWith("XA END ")) {
            current().xid = sql.substring("XA END ".length());
        } else if (sql.startsWith("XA COMMIT ") || sql.startsWith("XA ROLLBACK ")) {
            finishXa(sql.substring(sql.indexOf(' ', "XA ".length()) + 1), sql.startsWith("XA COMMIT "));
        } else {
            router.statement(event.statement());
            if (!begun) {
                commit();
            }
        }
    }

    private void prepare(boolean onePhase) throws IOException {
        String xid = current().xid;
        if (onePhase) {
            commit();
        } else if (xid == null) {
            throw EventInput.malformed();
        } else {
            prepared.put(xid, current());
            leave();
        }
    }

    private void finishXa(String xid, boolean commits) throws IOException {
        Transaction first = prepared.get(xid);
        if (first == null && commits) {
            router.loseAll("an XA transaction committed rows that were logged before the stream began");
        }
        Progress end = commit();
        if (first != null) {
            first.end = end;
            // Whoever finds it gone must also find a progress that includes its end.
            progress = end;
            prepared.remove(xid);
        }
    }

    private Progress commit() throws IOException {
        Transaction committed = current();
        Progress end = leave();
        committed.end = end;
        return end;
    }

    private Progress leave() {
        transaction = null;
        begun = false;
        return new Progress(position, ++transactions, progress.lastCheckpoint());
    }

    /** The header is a list of fields, each with a type and a length. */
    private void compressedTransaction(EventInput in) throws IOException {
        boolean zstd = true;
        for (long field = in.packed(); field != 0; field = in.packed()) {
            long length = in.packed();
            if (field == 2) {
                zstd = in.packed() == 0;
            } else {
                in.skip(length);
            }
        }
        try (InputStream payload = zstd ? new ZstdInputStreamNoFinalizer(in.rest()) : in.rest()) {
            EventInput events = new EventInput(payload, BUFFER_SIZE);
            while (events.hasMore()) {
                readEvent(events, false);
                events.limit(EventInput.UNLIMITED);
            }
        }
    }

    /** The last event of a file names the next. The server also makes one up for each file that it starts to send. */
    private void rotate(EventInput in, boolean inFile) throws IOException {
        long offset = in.uint(8);
        String next = new String(in.bytes(in.remaining()), StandardCharsets.UTF_8);
        if (inFile && Position.of(next, offset) > position) {
            file = next;
            position = Position.of(next, offset);
        } else if (inFile || !next.startsWith(file)) {
            throw new IOException("The binlog does not go on from " + file + ". It may have been reset.");
        }
    }
}
