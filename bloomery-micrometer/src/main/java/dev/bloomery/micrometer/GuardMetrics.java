package dev.bloomery.micrometer;

import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.Guarded;
import dev.bloomery.guard.GuardedTable;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The {@link GuardStats} of a guard, or of each column of a table, and its {@link FeedStats}, as {@code bloomery.guard.*}. */
public final class GuardMetrics implements MeterBinder {
    private final Guarded guard;

    /** A {@link Guard} that is no table has the one column {@code key}. */
    public GuardMetrics(Guarded guard) {
        this.guard = Objects.requireNonNull(guard, "guard is null");
    }

    private static Map<String, GuardStats> stats(Guarded guard) {
        return guard instanceof GuardedTable table ? table.stats() : Map.of("key", ((Guard<?>) guard).stats());
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        stats(guard)
                .keySet()
                .forEach(column -> bindColumn(meters(registry, column).tag("column", column)));
        bindShared(meters(registry, stats(guard).keySet().iterator().next()));
        if (guard instanceof GuardedTable table) {
            table.feedStats()
                    .ifPresent(feed -> bindFeed(new Meters<>(
                            registry,
                            "bloomery.guard.",
                            Tags.of(
                                    "guard",
                                    guard.name(),
                                    "feed",
                                    feed.kind().name().toLowerCase(Locale.ROOT)),
                            table,
                            owner -> owner.feedStats().orElse(null))));
        }
    }

    private Meters<Guarded, GuardStats> meters(MeterRegistry registry, String column) {
        return new Meters<>(
                registry,
                "bloomery.guard.",
                Tags.of("guard", guard.name()),
                guard,
                owner -> stats(owner).get(column));
    }

    private static void bindColumn(Meters<Guarded, GuardStats> meters) {
        String lookups = "Lookups, by what answered them";
        meters.tag("result", "rejected").counter("lookups", lookups, GuardStats::rejections);
        meters.tag("result", "cached_value").counter("lookups", lookups, GuardStats::cacheHits);
        meters.tag("result", "cached_absence").counter("lookups", lookups, GuardStats::absenceHits);
        meters.tag("result", "shared_load").counter("lookups", lookups, GuardStats::sharedLoads);
        meters.tag("result", "loaded").counter("lookups", lookups, GuardStats::databaseReads);
        meters.tag("result", "overload").counter("lookups", lookups, GuardStats::overloads);
        meters.counter("false.positives", "Loads that the filter let through in vain", GuardStats::falsePositives);
        meters.counter("passed.through", "Loads that the filter could not judge", GuardStats::passedThrough);
        meters.counter("shadow.rejections", "Loads that only shadow mode let through", GuardStats::shadowRejections);
        meters.counter("audits", "Rejections that were checked against the database", GuardStats::audits);
        meters.counter("alarms", "Signs that the filter lacks a stored key", GuardStats::alarms);
        meters.gauge("fpp.measured", "The share of absent keys that the filter let through", GuardStats::measuredFpp);
        meters.gauge("fpp.promised", "The false-positive rate that was asked for", GuardStats::promisedFpp);
        meters.gauge("size", BaseUnits.BYTES, "The memory of the live filter", GuardStats::filterBytes);
    }

    private static void bindFeed(Meters<GuardedTable, FeedStats> meters) {
        meters.gauge(
                "feed.lag",
                "seconds",
                "Every row older than this has arrived",
                feed -> feed.lag().toNanos() / 1e9);
        meters.flag("feed.leader", "1 if this process reads the feed from the database", FeedStats::leader);
        meters.counter("feed.rows", "Changed rows that this process read from the database", FeedStats::rows);
        meters.counter("barriers", "Queries for the end of the change log", FeedStats::barriers);
        meters.counter("barrier.waits", "Callers that waited for a barrier", FeedStats::barrierWaits);
        meters.counter("barrier.timeouts", "Waits that failed, and passed through", FeedStats::barrierTimeouts);
        meters.counter("resyncs", "Gaps in the change log", FeedStats::resyncs);
    }

    /** These are the same for all columns, so that a sum over columns would count them twice. */
    private static void bindShared(Meters<Guarded, GuardStats> meters) {
        String rebuilds = "Rebuilds that this process ran";
        meters.tag("result", "finished").counter("rebuilds", rebuilds, GuardStats::rebuilds);
        meters.tag("result", "failed").counter("rebuilds", rebuilds, GuardStats::failedRebuilds);
        meters.flag("rebuilding", "1 while this process rebuilds", GuardStats::rebuilding);
        meters.states(GuardStats.State.values(), GuardStats::state);
    }
}
