package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.BloomFilter;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.LocalFilter;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.internal.trust.TrustState;
import dev.bloomery.guard.spi.GuardRecord.Build;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** This process's filters of a following guard: how they take batches, and how they are replaced. It locks its feed. */
public final class LocalCopy {
    /** 64 MB. A fetch that falls further behind starts again. */
    private static final long MOST_BACKLOG_SLOTS = 8_000_000;

    /** The filters hold every key up to the relay log's entry of that number, and perhaps later ones. */
    public record Snapshot(Build build, long entry, List<BloomFilter<Object>> filters) {}

    private final LogFeed feed;
    private final List<Column> columns;
    private final Trust trust;

    LocalCopy(LogFeed feed) {
        this.feed = feed;
        this.columns = feed.guard.columns();
        this.trust = feed.guard.trust();
    }

    public LocalFilter filter(int column) {
        return (LocalFilter) columns.get(column).filter;
    }

    /** The feed's lock is held. */
    void put(Epoch epoch, LogEntry.Batch batch) {
        for (Column column : columns) {
            long[] slots = batch.added()[column.index];
            if (slots.length > 0) {
                column.filter.putEach(Slot.all(slots)).run();
                column.counters.puts.add(slots.length);
            }
        }
        if (epoch.backlog != null) {
            epoch.backlog.add(batch);
            epoch.backlogSize += batch.size() + 8;
            if (epoch.backlogSize > MOST_BACKLOG_SLOTS) {
                epoch.backlog = null;
            }
        }
    }

    /** Switches filters, unless the epoch has ended, in which case they may lack keys. */
    void replace(Epoch epoch, Build build, long latestAt, Runnable goLive) {
        synchronized (feed) {
            feed.require(epoch);
            goLive.run();
            epoch.backlog = null;
            trust.update(state -> state.withCopy(new TrustState.Copy(build, latestAt)));
        }
    }

    /** Returns null if this process has no complete filters. */
    public @Nullable Snapshot snapshot() {
        synchronized (feed) {
            Epoch epoch = feed.readyEpoch();
            TrustState.Copy held = trust.state().copy();
            List<BloomFilter<Object>> filters = columns.stream()
                    .map(column -> filter(column.index).live())
                    .filter(Objects::nonNull)
                    .toList();
            return epoch == null || held == null || filters.size() < columns.size()
                    ? null
                    : new Snapshot(held.build(), epoch.entry, filters);
        }
    }

    /** Keeps all batches from now on. Returns the entry that a snapshot must have reached to be completed by them. */
    public long startBacklog(Epoch epoch) {
        synchronized (feed) {
            epoch.backlog = new ArrayList<>();
            epoch.backlogSize = 0;
            return epoch.entry;
        }
    }

    public boolean hasBacklog(Epoch epoch) {
        synchronized (feed) {
            return epoch.backlog != null;
        }
    }

    public void dropBacklog(Epoch epoch) {
        synchronized (feed) {
            epoch.backlog = null;
        }
    }

    /** Completes another process's filters with the backlog, and switches to them. Does nothing if that was dropped. */
    public void install(Epoch epoch, Snapshot snapshot, long latestAt) {
        synchronized (feed) {
            List<LogEntry.Batch> backlog = epoch.backlog;
            if (backlog == null || !epoch.equals(feed.readyEpoch())) {
                return;
            }
            replace(epoch, snapshot.build, latestAt, () -> {
                for (Column column : columns) {
                    BloomFilter<Object> filter = snapshot.filters.get(column.index);
                    backlog.forEach(batch -> filter.putEach(Slot.all(batch.added()[column.index])));
                    filter(column.index).replace(filter);
                }
                // The scan may have found rows that were in no log.
                feed.guard.caches().absences.voidAbsences();
            });
        }
    }
}
