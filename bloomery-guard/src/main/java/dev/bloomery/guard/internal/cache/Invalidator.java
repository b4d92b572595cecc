package dev.bloomery.guard.internal.cache;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.spi.Shelf;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Knows every cache of one guard, and clears slots in them. A clearing that fails is made when the cache is back. */
public final class Invalidator {
    private static final int MOST_OWED_CLEARINGS = 1_000_000;
    private static final int CLEARINGS_A_RETRY = 1000;

    public final Shelf absences;

    private final Trust trust;
    private final Lifecycle lifecycle;
    /** The caches in the store that holds the guard's record. */
    private final Set<Shelf> inOwnStore;

    /** An in-process cache goes when neither the user nor a reader has its owner. */
    private final Map<Object, LocalCache> local = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .<Object, LocalCache>build()
            .asMap();
    /** Each cache on a server, with the slots whose clearing failed. */
    private final Map<Shelf, Set<Long>> remote = new ConcurrentHashMap<>();

    private volatile boolean hasReader;
    private volatile boolean hasReaderOnServer;

    /** {@code values} is cleared even if this process has no reader, because another may cache values there. */
    public Invalidator(Shelf absences, Optional<Shelf> values, Trust trust, Lifecycle lifecycle) {
        this.absences = absences;
        this.trust = trust;
        this.lifecycle = lifecycle;
        register(absences, absences);
        values.ifPresent(cache -> register(cache, cache));
        this.inOwnStore = Set.copyOf(remote.keySet());
    }

    /** Returns the cache that belongs to the owner, and clears it on every write from now on. */
    public Shelf open(Object owner, Supplier<Shelf> create) {
        Shelf known = local.get(owner);
        Shelf cache = register(owner, known == null ? create.get() : known);
        hasReader = true;
        if (!(cache instanceof LocalCache)) {
            hasReaderOnServer = true;
        }
        return cache;
    }

    /** Whether this process has a reader that caches values. */
    public boolean hasReader() {
        return hasReader;
    }

    public boolean hasReaderOnServer() {
        return hasReaderOnServer;
    }

    private Shelf register(Object owner, Shelf cache) {
        if (cache instanceof LocalCache inProcess) {
            return local.computeIfAbsent(owner, first -> inProcess);
        }
        remote.computeIfAbsent(cache, first -> ConcurrentHashMap.newKeySet());
        return cache;
    }

    /** Clears the slots in every cache, and waits for the servers. */
    public void clear(Collection<Long> slots) {
        clearInProcess(slots);
        // Nothing that was cached before the switch went off is read again.
        boolean skipOwnStore = trust.state().writesSkipFilters(lifecycle.now());
        clearOnServers(slots, cache -> !(skipOwnStore && inOwnStore.contains(cache)))
                .join();
    }

    public void clearInProcess(Collection<Long> slots) {
        local.values().forEach(cache -> cache.invalidate(slots));
    }

    public void clearAllInProcess() {
        local.values().forEach(LocalCache::voidAbsences);
    }

    /** The result never fails. */
    public CompletableFuture<?> clearOnServers(Collection<Long> slots, Predicate<Shelf> chosen) {
        return CompletableFuture.allOf(remote.keySet().stream()
                .filter(chosen)
                .map(cache -> clearOrOwe(cache, slots))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Whether this process has a reader whose cache is on a server other than the guard's own store. */
    public boolean hasReaderElsewhere() {
        return remote.size() > inOwnStore.size();
    }

    /** Clears the slots on the servers that are not the guard's own store, without waiting. False if it knows of none. */
    @SuppressWarnings("FutureReturnValueIgnored") // It never fails.
    public boolean startClearingElsewhere(Collection<Long> slots) {
        boolean any = hasReaderElsewhere();
        if (any) {
            clearOnServers(slots, cache -> !isInOwnStore(cache));
        }
        return any;
    }

    public boolean isInOwnStore(Shelf cache) {
        return inOwnStore.contains(cache);
    }

    private CompletableFuture<?> clearOrOwe(Shelf cache, Collection<Long> slots) {
        Set<Long> owed = Objects.requireNonNull(remote.get(cache));
        CompletableFuture<?> clearing = isWorthAsking(cache)
                ? cache.clear(slots, Duration.ZERO)
                : CompletableFuture.failedFuture(new GuardException("The shared store cannot be reached"));
        return clearing.handle(
                (done, failure) -> failure != null && owed.size() < MOST_OWED_CLEARINGS && owed.addAll(slots));
    }

    public boolean owesClearings() {
        return remote.values().stream().anyMatch(owed -> !owed.isEmpty());
    }

    public void retryClearings() {
        remote.forEach((cache, owed) -> {
            while (!owed.isEmpty() && isWorthAsking(cache) && !lifecycle.isClosed()) {
                List<Long> slots = owed.stream().limit(CLEARINGS_A_RETRY).toList();
                slots.forEach(owed::remove);
                clearOrOwe(cache, slots).join();
                if (owed.contains(slots.get(0))) {
                    return;
                }
            }
        });
    }

    public boolean isWorthAsking(Shelf cache) {
        return trust.storeAnswers() || !isInOwnStore(cache);
    }
}
