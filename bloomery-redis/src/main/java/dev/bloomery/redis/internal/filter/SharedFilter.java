package dev.bloomery.redis.internal.filter;

import dev.bloomery.BloomFilter;
import dev.bloomery.FilterStats;
import dev.bloomery.KeyType;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.internal.runtime.Ticker;
import dev.bloomery.redis.FilterStatus;
import dev.bloomery.redis.FilterStatus.State;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Deadlines;
import dev.bloomery.redis.internal.link.Futures;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One process's handle on a filter in Redis: the parts of the protocol, joined together. */
public final class SharedFilter implements AutoCloseable {
    private static final long POLL_NANOS = Duration.ofMillis(20).toNanos();
    private static final int ATTEMPTS = 5;

    private final Poller poller;
    private final KeyNames names;
    private final FilterOptions options;
    private final FilterRecord record;
    private final Chunks chunks;
    private final Sweeper sweeper;
    private final HealthCheck health;
    private volatile @Nullable LocalCopy<?> copy;
    private volatile boolean closed;

    public SharedFilter(Poller poller, KeyNames names, FilterOptions options) {
        this.poller = poller;
        this.names = names;
        this.options = options;
        this.record = new FilterRecord(poller, names, options, Ticker.SYSTEM);
        this.chunks = new Chunks(poller, names);
        this.sweeper = new Sweeper(record, chunks, poller.sweeps);
        this.health = new HealthCheck(record, chunks, sweeper, (view, sequence) -> {
            LocalCopy<?> local = copy;
            if (local != null) {
                local.catchUp(view, sequence);
            }
        });
    }

    /** Reads the record, and waits for a process that is creating the filter. */
    public View attach() {
        View view = record.call("read");
        while (view.isBeingCreated() && !view.lockOwner().isEmpty()) {
            view = poll();
        }
        return view;
    }

    /** Reads the record, and returns whether there is one, in any state and layout version. */
    boolean isStored() {
        View view = record.call("read");
        return view.state() != State.MISSING || view.isBeingCreated();
    }

    /** Creates a record without a generation, unless there is a record. */
    public View createUnfilled(Duration timeToLive) {
        return record.call("create", "unfilled", timeToLive.toMillis());
    }

    /** Creates an empty filter, unless there is or was one. Of racing processes one does it, and the others wait. */
    public View createEmpty(Generation first, Duration timeToLive) {
        View view = record.call("create", "empty", timeToLive.toMillis());
        while (view.isBeingCreated() && view.state() != State.INCOMPATIBLE) {
            try (PendingGeneration creation = pending(first)) {
                if (creation.begin(true)) {
                    creation.goLive(false);
                    return record.call("read");
                }
            } catch (RedisUnavailableException e) {
                // Another process may have ended the creation, as one does that knew the filter before it was lost.
                if (!record.latest().exists()) {
                    throw e;
                }
            }
            view = poll();
        }
        return view;
    }

    private View poll() {
        Deadlines.sleepUntil(System.nanoTime() + POLL_NANOS);
        return record.call("read");
    }

    /** Starts the background work, once. */
    public <T> Lookups<T> start(KeyType<T> keyType, boolean localCopy) {
        LocalCopy<T> local = localCopy
                ? new LocalCopy<>(
                        new CopySource(record, chunks),
                        keyType,
                        Ticker.SYSTEM,
                        poller.loads,
                        poller.wakeUps,
                        poller::resumeRenewals)
                : null;
        copy = local;
        poller.add(health, local);
        return new Lookups<>(poller.link, names, record, keyType, local);
    }

    public KeyNames names() {
        return names;
    }

    /** What this process last saw. */
    public FilterStatus status() {
        View view = record.latest();
        String failure = record.failure();
        LocalCopy<?> local = copy;
        return new FilterStatus(
                failure == null ? view.state() : State.UNREACHABLE,
                failure != null || view.isReady() ? failure : view.reason(),
                Optional.ofNullable(view.live()).map(live -> live.describe(view.liveSinceMillis())),
                !view.lockOwner().isEmpty(),
                Duration.ofNanos(view.leaseNanos()),
                Optional.of(view.expiresAtMillis()).filter(at -> at != 0).map(Instant::ofEpochMilli),
                local != null && (local.holdsLease() || (local.isResting() && failure == null && view.isReady())));
    }

    public FilterStatus check() {
        health.checkAll();
        return status();
    }

    CompletableFuture<PutResult> put(KeyBatch<?> keys) {
        return new Put(poller.link, names, record, keys).send();
    }

    /** Returns nothing if another replacement is under way. */
    public Optional<PendingGeneration> replace(Generation next) {
        PendingGeneration pending = pending(next);
        if (pending.begin(false)) {
            return Optional.of(pending);
        }
        View view = record.latest();
        if (view.state() == State.INCOMPATIBLE) {
            throw record.unusable(view);
        }
        return Optional.empty();
    }

    private PendingGeneration pending(Generation next) {
        return new PendingGeneration(
                record, chunks, sweeper, next, options.takeoverAfter(), poller.polls, () -> !closed);
    }

    public FilterStats stats() {
        return fromLive(
                live -> chunks.countBits(live).stream().mapToObj(live::stats).findAny());
    }

    public <T> BloomFilter<T> pull(KeyType<T> keyType) {
        return fromLive(live -> {
            BloomTable table = live.emptyTable();
            return chunks.load(live, 0, live.chunks(), table)
                    ? Optional.of(Internals.bloomFilter(keyType, live.seed(), table))
                    : Optional.empty();
        });
    }

    /** Reads all chunks of the live generation, and starts again if it is replaced meanwhile. */
    private <R> R fromLive(Function<Generation, Optional<R>> read) {
        View view = record.call("read");
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            if (!view.isReady()) {
                throw record.unusable(view);
            }
            Optional<R> result = read.apply(view.requireLive());
            if (result.isPresent()) {
                return result.get();
            }
            view = Futures.join(record.reportLost(view.requireLive()));
        }
        throw record.keptChanging();
    }

    /** Zero means never. */
    public void expireAfter(Duration timeToLive) {
        View view = existing(record.call("expire", timeToLive.toMillis()));
        view.targets().forEach(target -> chunks.expire(target, view.expiresAtMillis()));
    }

    public void distrust(String reason) {
        awaitAllProcesses(existing(record.call("distrust", reason)));
    }

    /** Deletes the chunks first: if this process dies halfway, what is left can still be found. */
    public void delete() {
        View view = record.call("list");
        if (view.state() == State.INCOMPATIBLE) {
            throw record.unusable(view);
        }
        view.chunkCounts().forEach(chunks::delete);
        record.call("delete").chunkCounts().forEach(chunks::delete);
        awaitAllProcesses(view);
    }

    private View existing(View view) {
        if (!view.exists()) {
            throw record.unusable(view);
        }
        return view;
    }

    /** Returns when every process has seen the change that was just made to the record. */
    private static void awaitAllProcesses(View view) {
        Deadlines.sleepUntil(System.nanoTime() + Math.max(view.leaseNanos(), FilterRecord.VIEW_NANOS));
    }

    public void requireOpen() {
        if (closed) {
            throw new IllegalStateException(names + " is closed");
        }
    }

    @Override
    public void close() {
        closed = true;
        LocalCopy<?> local = copy;
        poller.remove(health, local);
        if (local != null) {
            local.close();
        }
    }
}
