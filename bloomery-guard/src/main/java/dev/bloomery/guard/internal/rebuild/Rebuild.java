package dev.bloomery.guard.internal.rebuild;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.feed.ChangeFeed;
import dev.bloomery.guard.internal.write.Writes;
import dev.bloomery.guard.spi.GuardFilter.Successor;
import dev.bloomery.guard.spi.GuardRecord;
import dev.bloomery.guard.spi.GuardRecord.Build;
import dev.bloomery.guard.spi.GuardRecord.Content;
import dev.bloomery.guard.spi.GuardRecord.Role;
import dev.bloomery.guard.spi.SharedStore;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One rebuild, in three steps: begin the new filters, wait for the writes that did not reach them, and scan. The wait
 * holds no thread. One thread at a time takes the steps, and each throws if the rebuild must end.
 */
final class Rebuild {
    private static final long LEAST_ROOM = 1024;
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(10);

    final String id = UUID.randomUUID().toString();
    /** Whether it meets a request, which must be made again if it fails. */
    boolean requested;

    private final GuardContext guard;
    private final Lifecycle lifecycle;
    private final List<Successor> successors = new ArrayList<>();
    private ChangeFeed.Handover handover = ChangeFeed.Handover.NONE;
    /** What the record will say, but for the count of keys. */
    private @Nullable Build plan;

    private @Nullable String request;
    private @Nullable String settingsChanged;
    private long count;
    private long drainedAt;
    private @Nullable Long scanBegan;
    private long loggedAt;

    Rebuild(GuardContext guard) {
        this.guard = guard;
        this.lifecycle = guard.lifecycle();
    }

    /** {@code flips} and {@code before} were read under the lock. The source's count may be short by {@code undercount}. */
    void begin(RebuildPolicy.Need need, long flips, Content before, long undercount, Writes writes, ChangeFeed feed)
            throws Exception {
        Settings settings = guard.settings();
        lifecycle.log(Level.INFO, "a rebuild begins, because " + need.reason() + ".");
        count = guard.source().count();
        long keys = count + undercount;
        long room = Math.max(settings.expectedKeys(), Math.max(LEAST_ROOM, keys + keys / 4));
        // An absence may hide a row that was written behind the guard's back, and that the scan is about to find.
        guard.caches().absences.voidAbsences();
        for (Column column : guard.columns()) {
            successors.add(
                    column.filter.begin(room, settings.fpp(), settings.seeds().getAsLong()));
        }
        Duration drain = writes.timeToDrain();
        drainedAt = lifecycle.now() + drain.plus(drain.dividedBy(10)).toNanos(); // Clocks differ in rate.
        handover =
                feed.join(successors, before.build() == null || before.build().flips() != flips);
        request = before.messages().get(GuardRecord.REBUILD_REQUEST);
        settingsChanged = before.messages().get(GuardRecord.SETTINGS_CHANGED);
        plan = new Build(id, flips, before.alarms(), before.deletes(), 0, need.streak(), handover.epoch());
    }

    /** How long to wait before asking again, or zero if the scan can start. */
    Duration timeToScan() {
        requireTurn();
        try {
            successors.forEach(Successor::requireIntact);
        } catch (RuntimeException e) {
            throw new AbandonedException(String.valueOf(e.getMessage()));
        }
        long left = Math.max(drainedAt - lifecycle.now(), handover.timeToScan().toNanos());
        return Duration.ofNanos(Math.min(left, guard.settings().checkInterval().toNanos()));
    }

    /** Scans, switches to the new filters and records that. Returns by how many keys the source's count fell short. */
    long finish() throws Exception {
        loggedAt = lifecycle.now();
        scanBegan = loggedAt;
        long keys = Scan.run(guard.source(), successors, this::checkpoint);
        Build planned = Objects.requireNonNull(plan);
        Build build = new Build(
                id, planned.flips(), planned.alarms(), planned.deletes(), keys, planned.streak(), planned.epoch());
        handover.complete(
                build,
                () -> successors.forEach(successor -> {
                    requireTurn();
                    successor.goLive();
                }));
        GuardRecord record = guard.client().record;
        if (!record.finish(build)) {
            throw new GuardException("its record was lost meanwhile");
        }
        if (request != null) {
            record.withdraw(GuardRecord.REBUILD_REQUEST, request);
        }
        lifecycle.log(
                Level.INFO,
                "the rebuild has finished. It read %s keys in %s ms."
                        .formatted(keys, scanTime().toMillis()));
        deleteUnusedFilters();
        return Math.max(0, keys - count);
    }

    /** A process that still has the former settings passes its lookups through, so it does not miss their filters. */
    private void deleteUnusedFilters() {
        SharedStore store = guard.settings().store();
        if (store == null || settingsChanged == null) {
            return;
        }
        try {
            requireTurn();
            store.deleteOtherFilters(
                    guard.settings().name(),
                    guard.columns().stream().map(column -> column.filter).toList());
            guard.client().record.withdraw(GuardRecord.SETTINGS_CHANGED, settingsChanged);
        } catch (RuntimeException e) {
            lifecycle.log(
                    Level.WARNING, "the filters of its former settings stay until the next rebuild: " + e.getMessage());
        }
    }

    Duration scanTime() {
        return scanBegan == null ? Duration.ZERO : Duration.ofNanos(lifecycle.now() - scanBegan);
    }

    private void checkpoint(long keys) {
        requireTurn();
        handover.timeToScan();
        if (lifecycle.now() - loggedAt >= PROGRESS_INTERVAL.toNanos()) {
            loggedAt = lifecycle.now();
            lifecycle.log(Level.INFO, "the rebuild has read %s of about %s keys.".formatted(keys, count));
        }
    }

    private void requireTurn() {
        lifecycle.requireOpen();
        guard.trust().requireOn();
        if (!guard.client().leads(Role.REBUILD, id)) {
            throw new AbandonedException("it lost its turn, to another process or with the shared store's data");
        }
    }

    /** Throws away the filters that have not gone live, and gives up the lock. */
    void close() {
        try {
            successors.forEach(Successor::close);
        } finally {
            guard.client().resign(Role.REBUILD, id);
        }
    }
}
