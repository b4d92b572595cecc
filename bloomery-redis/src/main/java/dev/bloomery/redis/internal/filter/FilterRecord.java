package dev.bloomery.redis.internal.filter;

import dev.bloomery.internal.runtime.Ticker;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Futures;
import dev.bloomery.redis.internal.link.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs the operations of {@code record.lua}, and keeps the latest view. */
final class FilterRecord {
    /** How long after a change of the record another process may still act on the view from before. */
    static final long VIEW_NANOS = Duration.ofMillis(100).toNanos();

    private static final Script SCRIPT = Script.onPrimary(FilterRecord.class, "record.lua");

    private record Reading(long askedAt, CompletableFuture<View> view) {}

    private final Poller poller;
    private final Ticker ticker;
    private final KeyNames names;
    private final FilterOptions options;
    private final Map<String, Integer> orphans = new ConcurrentHashMap<>();
    private volatile View latest;
    private volatile Reading reading;
    private volatile @Nullable String failure;

    FilterRecord(Poller poller, KeyNames names, FilterOptions options, Ticker ticker) {
        this.poller = poller;
        this.ticker = ticker;
        this.names = names;
        this.options = options;
        this.latest = new View(List.of(), options.keyTypeId(), ticker.nanos() - VIEW_NANOS, ticker.nanos(), null);
        this.reading = new Reading(latest.askedAt(), CompletableFuture.completedFuture(latest));
    }

    /** The part of a period that its holder may use, so that it is over first even if the holder's clock is slow. */
    static long usable(long nanos) {
        return nanos - nanos / 10;
    }

    View latest() {
        return latest;
    }

    /** A view that was asked for less than {@link #VIEW_NANOS} ago. Callers share a reading that is under way. */
    CompletableFuture<View> recent() {
        long now = ticker.nanos();
        View view = latest;
        if (now - view.askedAt() < usable(VIEW_NANOS)) {
            return CompletableFuture.completedFuture(view);
        }
        Reading shared = reading;
        if (now - shared.askedAt() >= usable(VIEW_NANOS) || shared.view().isCompletedExceptionally()) {
            shared = new Reading(now, run("read"));
            reading = shared;
        }
        return shared.view();
    }

    /** Distrusts the generation if it is still the live one. Otherwise its chunks are gone because it was replaced. */
    CompletableFuture<View> reportLost(Generation generation) {
        return run("damage", generation.id(), "a part of it is gone, or its Redis primary has restarted or changed");
    }

    View call(String operation, Object... arguments) {
        return Futures.join(run(operation, arguments));
    }

    CompletableFuture<View> run(String operation, Object... arguments) {
        return send(false, operation, arguments);
    }

    /** As {@link #run}, ahead of users' calls. */
    CompletableFuture<View> renew(String operation, Object... arguments) {
        return send(true, operation, arguments);
    }

    /**
     * Reads the log after a position, in a call that it may share with other filters. Without a position it reads only
     * the last entry's number. Returns nothing if the record is no longer as in the view, or the log has a gap.
     */
    CompletableFuture<Optional<LogTail>> poll(View view, @Nullable Long position) {
        long askedAt = ticker.nanos();
        return poller.records
                .request(names.recordAndLog(), List.of(view.fingerprint(), position == null ? "" : position))
                .thenApply(reply -> Optional.of((List<?>) reply)
                        .filter(log -> !log.isEmpty())
                        .map(log -> new LogTail(view, askedAt, (Long) log.get(0), (byte[]) log.get(1))));
    }

    private CompletableFuture<View> send(boolean renewal, String operation, Object[] arguments) {
        View known = latest;
        Duration lease = known.incarnation().isEmpty() ? options.lease() : Duration.ofNanos(known.leaseNanos());
        List<Object> all = new ArrayList<>(List.of(
                operation,
                known.incarnation(),
                options.keyTypeId(),
                lease.toMillis(),
                // A record that was lost or rolled back has forgotten the write times of other processes.
                Math.max(options.maxWriteTime().toMillis(), known.maxWriteMillis()),
                known.expiresAtMillis()));
        all.addAll(List.of(arguments));
        long askedAt = ticker.nanos();
        return (renewal
                        ? poller.link.evalRenewal(SCRIPT, names.record(), all)
                        : poller.link.eval(SCRIPT, names.record(), all))
                .thenApply(reply -> accept(reply, askedAt));
    }

    private synchronized View accept(List<Object> reply, long askedAt) {
        View view;
        try {
            view = new View(reply, options.keyTypeId(), askedAt, ticker.nanos(), latest);
        } catch (IllegalArgumentException e) {
            throw new RedisUnavailableException("the record of " + names + " is unreadable: " + e.getMessage(), e);
        }
        if (askedAt - latest.askedAt() >= 0) {
            if (!view.incarnation().equals(latest.incarnation())) {
                orphans.putAll(latest.chunkCounts());
            }
            latest = view;
        }
        return view;
    }

    /** Generations that the catalog may have forgotten, with their numbers of chunks. The sweeper removes them. */
    Map<String, Integer> orphans() {
        return orphans;
    }

    /** Why Redis is taken to be out of reach, or null. Meanwhile lookups do not wait for it. */
    @Nullable
    String failure() {
        return failure;
    }

    void failed(Throwable cause) {
        failure = String.valueOf(cause.getMessage());
    }

    void reached() {
        failure = null;
    }

    RedisUnavailableException unusable(View view) {
        return new RedisUnavailableException("cannot use " + names + ": " + view.reason(), null);
    }

    RedisUnavailableException keptChanging() {
        return new RedisUnavailableException(names + " kept changing during one call", null);
    }
}
