package dev.bloomery.redis.internal.filter;

import dev.bloomery.BloomFilter;
import dev.bloomery.FilterStats;
import dev.bloomery.KeyType;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.redis.FilterStatus.State;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.redis.internal.link.Link;
import dev.bloomery.redis.internal.link.Waits;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One process's hold on a filter in Redis: the parts of the protocol, joined together. */
public final class SharedFilter implements AutoCloseable {
    private static final long POLL_NANOS = Duration.ofMillis(20).toNanos();
    private static final int ATTEMPTS = 5;

    private final Link link;
    private final KeyNames names;
    private final Terms terms;
    private final FilterRecord record;
    private final Chunks chunks;
    private final Lookups lookups;
    private final Upkeep upkeep;

    public SharedFilter(Link link, KeyNames names, Terms terms) {
        this.link = link;
        this.names = names;
        this.terms = terms;
        this.record = new FilterRecord(link, names, terms);
        this.chunks = new Chunks(link, names);
        this.lookups = new Lookups(link, names, record);
        this.upkeep = new Upkeep(record, chunks);
    }

    /** Reads the record, and waits for a process that is creating the filter. */
    public View attach() {
        View view = record.call("read");
        while (view.isBeingCreated() && !view.claim().isEmpty()) {
            view = poll();
        }
        return view;
    }

    /** Creates a record without a generation, unless there is a record. */
    public View createUnfilled(Duration timeToLive) {
        return record.call("create", "unfilled", timeToLive.toMillis());
    }

    /** Creates an empty filter, unless there is or was one. Of racing processes one does it, and the others wait. */
    public View createEmpty(Generation first, Duration timeToLive) {
        View view = record.call("create", "empty", timeToLive.toMillis());
        while (view.isBeingCreated() && view.state() != State.INCOMPATIBLE) {
            try (Succession creation = succession(first)) {
                if (creation.begin(true)) {
                    creation.goLive();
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
        Waits.until(System.nanoTime() + POLL_NANOS);
        return record.call("read");
    }

    public void startUpkeep() {
        Waits.startDaemon("bloomery-redis-upkeep", upkeep::run);
    }

    public <T> LocalCopy<T> startCopy(KeyType<T> keyType) {
        LocalCopy<T> copy = new LocalCopy<>(record, chunks, keyType);
        Waits.startDaemon("bloomery-redis-copy", copy::follow);
        return copy;
    }

    public KeyNames names() {
        return names;
    }

    public View view() {
        return record.latest();
    }

    /** Why Redis is out of reach, or null. */
    public @Nullable String failure() {
        return record.failure();
    }

    public void check() {
        upkeep.checkAll();
    }

    /** For each key, whether it may be present; or nothing if the filter does not know. */
    public CompletableFuture<Optional<boolean[]>> lookup(Batch keys) {
        return lookups.ask(keys);
    }

    public CompletableFuture<Receipt> put(Batch keys) {
        return new Put(link, names, record, keys).send();
    }

    /** Returns nothing if another replacement is under way. */
    public Optional<Succession> replace(Generation next) {
        Succession succession = succession(next);
        if (succession.begin(false)) {
            return Optional.of(succession);
        }
        View view = record.latest();
        if (view.state() == State.INCOMPATIBLE) {
            throw record.unusable(view);
        }
        return Optional.empty();
    }

    private Succession succession(Generation next) {
        return new Succession(record, chunks, upkeep, next, terms.takeoverAfter());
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
            view = Waits.join(record.reportLost(view.requireLive()));
        }
        throw record.restless();
    }

    /** Zero means never. */
    public void expireAfter(Duration timeToLive) {
        View view = existing(record.call("expire", timeToLive.toMillis()));
        view.targets().forEach(target -> chunks.expire(target, view.expiresAtMillis()));
    }

    public void distrust(String reason) {
        outwait(existing(record.call("distrust", reason)));
    }

    /** Deletes the chunks first: if this process dies halfway, what is left can still be found. */
    public void delete() {
        View view = record.call("list");
        if (view.state() == State.INCOMPATIBLE) {
            throw record.unusable(view);
        }
        view.chunkCounts().forEach(chunks::delete);
        record.call("delete").chunkCounts().forEach(chunks::delete);
        outwait(view);
    }

    private View existing(View view) {
        if (!view.exists()) {
            throw record.unusable(view);
        }
        return view;
    }

    /** Returns when every process has seen the change that was just made to the record. */
    private static void outwait(View view) {
        Waits.until(System.nanoTime() + Math.max(view.leaseNanos(), FilterRecord.VIEW_NANOS));
    }

    @Override
    public void close() {
        upkeep.stop();
    }
}
