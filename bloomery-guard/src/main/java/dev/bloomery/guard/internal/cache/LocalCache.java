package dev.bloomery.guard.internal.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.bloomery.guard.spi.CacheKey;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.internal.runtime.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A cache in this process's memory. A slot is its own token: clearing drops it, and a late fill lands in an object that
 * nobody reads. It need not block, because keys that are being written bypass every cache in this process.
 */
public final class LocalCache implements Shelf {
    private static final int MOST_ENTRIES_A_SLOT = 32;
    private static final long MOST_ABSENCES = 100_000;

    private record Kept(Object value, long until) {}

    private static final class Slot {
        final Map<CacheKey, Kept> entries = new ConcurrentHashMap<>(2);
    }

    private final Cache<Long, Slot> slots;
    private final Ticker ticker;

    public LocalCache(long maxKeys, Duration lifetime, Ticker ticker) {
        this.ticker = ticker;
        this.slots = Caffeine.newBuilder()
                .ticker(ticker::nanos)
                .maximumSize(maxKeys)
                .expireAfterAccess(lifetime.plus(TOKEN_LIFE))
                .executor(Runnable::run)
                .build();
    }

    public static LocalCache ofAbsences(Duration lifetime, Ticker ticker) {
        return new LocalCache(MOST_ABSENCES, lifetime, ticker);
    }

    @Override
    public List<Entry> read(List<CacheKey> keys) {
        List<Entry> entries = new ArrayList<>(keys.size());
        long now = ticker.nanos();
        for (CacheKey key : keys) {
            Slot slot = slots.get(key.slot(), absent -> new Slot());
            Kept kept = slot.entries.get(key);
            entries.add(kept != null && now - kept.until < 0 ? new Entry(kept.value, null) : new Entry(null, slot));
        }
        return entries;
    }

    @Override
    public void fill(List<Filling> fills) {
        long now = ticker.nanos();
        for (Filling fill : fills) {
            Map<CacheKey, Kept> entries = ((Slot) fill.token()).entries;
            if (entries.size() >= MOST_ENTRIES_A_SLOT) {
                entries.clear();
            }
            entries.put(fill.key(), new Kept(fill.value(), now + fill.lifetime().toNanos()));
        }
    }

    @Override
    public CompletableFuture<?> clear(Collection<Long> cleared, Duration block) {
        invalidate(cleared);
        return CompletableFuture.completedFuture(null);
    }

    void invalidate(Collection<Long> cleared) {
        slots.invalidateAll(cleared);
    }

    @Override
    public void voidAbsences() {
        slots.invalidateAll();
    }
}
