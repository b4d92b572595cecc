package dev.bloomery.guard.spi;

import dev.bloomery.KeyType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A server on which the processes of one service keep a guard's filters and caches. */
public interface SharedStore {
    /** Describes whatever else the processes of a guard must agree on. */
    String settings();

    /**
     * Opens a filter, whether or not it exists or the server can be reached.
     *
     * @param takeover how long after this process's death its successor stops being in another's way
     */
    GuardFilter filter(String guard, String column, KeyType<Object> keyType, Duration takeover);

    Board board(String guard);

    default GuardRecord record(String guard) {
        return new BoardRecord(board(guard));
    }

    /** Only a guard that follows a change log needs it. */
    default RelayStore relay() {
        throw new UnsupportedOperationException("This shared store cannot relay a change log. Use a RedisGuardStore.");
    }

    /** Deletes the guard's filters, but for those given, which {@link #filter} opened. */
    default void deleteOtherFilters(String guard, List<GuardFilter> inUse) {}

    /**
     * Adds each report to its guard's record, unless its settings differ, and reads that record, in as few calls as the
     * store allows. First a record is started afresh, with the report's settings, if its hold has run out or the switch
     * has been flipped since it was started.
     *
     * @return a reply for each report, in order. Each ends in bounded time. The call should not block, though this default does.
     */
    default List<CompletableFuture<GuardRecord.Content>> exchange(List<GuardRecord.Report> reports) {
        return reports.stream()
                .map(report -> new BoardRecord(board(report.guard())).exchange(report))
                .toList();
    }

    /**
     * The guard's cached absences. The cache may lose its blocks, so after any loss, and when it is new, it gives no
     * token for {@code maxWriteTime}. Nor does it return an entry that a lost clearing might have removed.
     */
    Shelf absences(String guard, Duration maxWriteTime);

    /** The guard's cached values, as byte arrays. Two calls with one name return equal caches. */
    Shelf values(String guard);
}
