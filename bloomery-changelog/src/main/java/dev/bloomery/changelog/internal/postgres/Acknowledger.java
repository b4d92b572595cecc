package dev.bloomery.changelog.internal.postgres;

import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Answers the server, on the stream's thread, so that a stuck reader falls silent and loses its slot.
 *
 * <p>It confirms a position only once every transaction that could have committed before it has ended. So a
 * confirmation never releases a commit that waits for a standby, whatever {@code synchronous_standby_names} is changed
 * to. That holds little extra WAL, since a slot keeps the WAL of open transactions anyway.
 */
final class Acknowledger {
    private static final long INTERVAL = TimeUnit.SECONDS.toNanos(1);

    private record Candidate(long position, Snapshot taken) {}

    private final Slot slot;
    private final Session snapshots;
    private long due = System.nanoTime();
    private long released;
    private @Nullable Candidate candidate;

    Acknowledger(Slot slot, Session snapshots) {
        this.slot = slot;
        this.snapshots = snapshots;
        this.released = slot.start();
    }

    /** Call after each message. The server's own request may be far back in the socket's buffer. */
    void afterMessage(long applied, boolean replyRequested) throws SQLException {
        if (replyRequested) {
            slot.reportReceived(applied);
        }
        long now = System.nanoTime();
        if (now - due < 0) {
            return;
        }
        due = now + INTERVAL;
        if (applied > released && advance(applied)) {
            slot.release(released, applied);
        } else {
            slot.reportReceived(applied);
        }
    }

    private boolean advance(long applied) throws SQLException {
        long before = released;
        Snapshot now = Snapshot.take(snapshots);
        if (now.hasEndedAllOf(now)) {
            released = applied;
            candidate = null;
        } else if (candidate == null || now.hasEndedAllOf(candidate.taken)) {
            released = candidate == null ? released : candidate.position;
            candidate = new Candidate(applied, now);
        }
        return released > before;
    }
}
