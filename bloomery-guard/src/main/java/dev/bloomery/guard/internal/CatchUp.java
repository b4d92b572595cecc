package dev.bloomery.guard.internal;

import dev.bloomery.KeyType;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.spi.Board;
import dev.bloomery.guard.spi.Board.Notes;
import dev.bloomery.guard.spi.Board.Role;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows that were written behind the guard's back, by a column that increases, and puts them as writes would.
 *
 * <p>Commits arrive out of order, so the highest value seen is no place to resume. But a row that is still uncommitted
 * got its value less than {@code lateness} ago, so it is at least the highest value of that long ago. Each pass reads
 * from there. One process does this for all, and leaves its mark on the board for whichever follows it.
 */
final class CatchUp {
    private static final int BATCH = 1000;
    private static final int MOST_REMEMBERED_ROWS = 500_000;

    private record Sample(long takenBy, String highest) {}

    private final Source.Cursor cursor;
    private final List<Column> columns;
    private final Board board;
    private final Writes writes;
    private final String id = UUID.randomUUID().toString();

    private final Deque<Sample> samples = new ArrayDeque<>();
    private @Nullable String mark;

    /** Digests of the rows of the last pass, which the next would otherwise put again. */
    private Set<Long> done = Set.of();

    CatchUp(Source.Cursor cursor, List<Column> columns, Board board, Writes writes) {
        this.cursor = cursor;
        this.columns = columns;
        this.board = board;
        this.writes = writes;
    }

    /**
     * Sees to it that a first mark exists, and returns how long the first scan must wait so as to see the rows below it
     * that have yet to commit.
     */
    Duration start() {
        while (notes().mark() == null) {
            try {
                if (!pass()) {
                    writes.chores.pause(writes.settings.checkInterval());
                }
            } catch (Exception e) {
                throw GuardException.of("the catch-up cannot start", e);
            }
        }
        return cursor.lateness();
    }

    private Notes notes() {
        writes.trust.exchange();
        writes.trust.requireAgreement();
        if (writes.trust.isOff()) {
            throw new GuardException("the guard is switched off");
        }
        return Objects.requireNonNull(writes.trust.notes());
    }

    /** Returns false if it is not this process's job. */
    synchronized boolean pass() throws Exception {
        Duration term = cursor.interval().multipliedBy(2).plus(writes.settings.lease());
        if (writes.trust.isOff() || !board.claim(Role.CATCH_UP, id, term)) {
            samples.clear();
            mark = null;
            done = Set.of();
            return false;
        }
        long began = System.nanoTime();
        String highest = cursor.highest();
        samples.add(new Sample(System.nanoTime(), highest));
        String from = mark != null ? mark : Objects.requireNonNullElse(notes().mark(), highest);
        mark = from;
        putRowsFrom(from);
        while (!samples.isEmpty()
                && began - samples.getFirst().takenBy >= cursor.lateness().toNanos()) {
            from = samples.removeFirst().highest;
        }
        mark = from;
        board.mark(id, from);
        return true;
    }

    private void putRowsFrom(String from) throws Exception {
        Set<Long> seen = new HashSet<>();
        List<List<@Nullable Object>> batch = new ArrayList<>();
        KeyHasher<String> marks = Internals.hasher(KeyType.strings(), 0);
        cursor.readFrom(from, (rowMark, keys) -> {
            long digest = marks.hash(rowMark);
            for (Column column : columns) {
                Object key = keys.get(column.index);
                digest = 31 * digest + (key == null ? 0 : column.slot(key));
            }
            if (seen.size() < MOST_REMEMBERED_ROWS) {
                seen.add(digest);
            }
            if (!done.contains(digest)) {
                batch.add(keys);
            }
            if (batch.size() == BATCH) {
                put(batch);
            }
        });
        put(batch);
        done = seen;
    }

    private void put(List<List<@Nullable Object>> rows) {
        try (OpenWrite write = writes.begin()) {
            for (List<@Nullable Object> keys : rows) {
                for (Column column : columns) {
                    Object key = keys.get(column.index);
                    if (key != null) {
                        write.putFolded(column, key);
                    }
                }
            }
            write.cover().run();
        }
        rows.clear();
    }
}
