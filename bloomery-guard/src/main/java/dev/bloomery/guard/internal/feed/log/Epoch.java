package dev.bloomery.guard.internal.feed.log;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An epoch of one table, for as long as this process has missed none of it. The {@link LogFeed} guards what changes. */
public final class Epoch {
    public final String name;

    final LogApplier applier;
    final PendingKeys pending;

    /** Empty until a scan may begin. */
    volatile String fingerprint = "";
    /** For each filter, the start of its cache keys. */
    volatile List<String> cacheVersions = List.of();

    /** The number of the last entry that had an update for this table. */
    long entry;

    /** While a snapshot is fetched: the batches that it may lack. */
    @Nullable
    List<LogEntry.Batch> backlog;

    long backlogSize;

    private long[] versionCounts = {};

    Epoch(LogApplier applier, LogEntry.TableUpdate first) {
        this.name = first.epoch();
        this.applier = applier;
        this.pending = new PendingKeys(first.firstBatch());
    }

    void setCacheVersions(long[] counts) {
        if (!Arrays.equals(counts, versionCounts)) {
            versionCounts = counts;
            cacheVersions = Arrays.stream(counts)
                    .mapToObj(count -> name + "." + count + ":")
                    .toList();
        }
    }
}
