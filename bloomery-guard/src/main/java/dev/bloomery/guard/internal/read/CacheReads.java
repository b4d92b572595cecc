package dev.bloomery.guard.internal.read;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.ValueCodec;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.GuardContext;
import dev.bloomery.guard.internal.Lifecycle;
import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.cache.Invalidator;
import dev.bloomery.guard.internal.cache.ReaderCache;
import dev.bloomery.guard.internal.feed.ChangeFeed;
import dev.bloomery.guard.internal.trust.Trust;
import dev.bloomery.guard.spi.CacheKey;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.guard.spi.Shelf.Entry;
import dev.bloomery.guard.spi.Shelf.Filling;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Reads and fills the caches for lookups. A cache that cannot be reached is a miss, and never fails a lookup. */
final class CacheReads {
    private static final double JITTER = 0.2;
    private static final byte[] ABSENT = {};

    private final Settings settings;
    private final Trust trust;
    private final Lifecycle lifecycle;
    private final Invalidator caches;
    private final ChangeFeed feed;

    CacheReads(GuardContext guard, ChangeFeed feed) {
        this.settings = guard.settings();
        this.trust = guard.trust();
        this.lifecycle = guard.lifecycle();
        this.caches = guard.caches();
        this.feed = feed;
    }

    /** Answers the lookups that the caches can, and returns the others, with their tokens. */
    List<Lookup> consult(Column column, @Nullable ReaderCache values, List<Lookup> lookups) {
        List<Lookup> missed = values != null && trust.state().valuesHold(lifecycle.now())
                ? consultValues(column, values, lookups)
                : lookups;
        missed.forEach(lookup -> lookup.absenceToken = null);
        if (missed.isEmpty() || settings.shadow() || !absencesHold(missed)) {
            return missed;
        }
        List<Entry> entries = read(column, caches.absences, missed);
        List<Lookup> unanswered = new ArrayList<>();
        for (int i = 0; i < missed.size(); i++) {
            Lookup lookup = missed.get(i);
            if (entries.get(i).value() == null || settings.absenceLifetime().isZero()) {
                lookup.absenceToken = entries.get(i).token();
                unanswered.add(lookup);
            } else if (lookup.answerFromEarlier(null)) {
                column.counters.absenceHits.increment();
            }
        }
        return unanswered;
    }

    private List<Lookup> consultValues(Column column, ReaderCache values, List<Lookup> lookups) {
        List<Entry> entries = read(column, values.cache(), lookups);
        List<Lookup> missed = new ArrayList<>();
        for (int i = 0; i < lookups.size(); i++) {
            Lookup lookup = lookups.get(i);
            Object value = decode(values, lookup, entries.get(i).value());
            if (value == null) {
                lookup.valueToken = entries.get(i).token();
                missed.add(lookup);
            } else {
                lookup.answer(value);
                column.counters.cacheHits.increment();
            }
        }
        return missed;
    }

    /** A lookup may have been addressed by an outdated position of the switch, which a newer reading cannot vouch for. */
    private boolean absencesHold(List<Lookup> lookups) {
        long flips = lookups.get(0).cacheKey().flips();
        return lookups.stream().allMatch(lookup -> lookup.cacheKey().flips() == flips && !lookup.barrierFailed)
                && trust.state().absencesHold(flips, lifecycle.now());
    }

    private List<Entry> read(Column column, Shelf cache, List<Lookup> lookups) {
        if (caches.isWorthAsking(cache)) {
            try {
                List<CacheKey> keys = new ArrayList<>(lookups.size());
                lookups.forEach(lookup -> keys.add(lookup.cacheKey()));
                List<Entry> entries = new ArrayList<>(cache.read(keys));
                for (int i = 0; i < keys.size(); i++) {
                    if (!feed.mayCache(column, keys.get(i))) {
                        entries.set(i, Entry.NOTHING);
                    }
                }
                return entries;
            } catch (RuntimeException e) {
                lifecycle.log(Level.DEBUG, "a cache cannot be read: " + e);
            }
        }
        return Collections.nCopies(lookups.size(), Entry.NOTHING);
    }

    /** A value that the codec refuses, such as one from an older release of the application, is loaded again. */
    private @Nullable Object decode(ReaderCache values, Lookup lookup, @Nullable Object stored) {
        ValueCodec<Object> codec = values.codec();
        if (stored == null || codec == null) {
            return stored;
        }
        try {
            return codec.decode((byte[]) stored);
        } catch (Exception e) {
            lifecycle.log(Level.WARNING, "a cached value cannot be decoded, and is dropped: " + e);
            caches.clearOnServers(List.of(lookup.cacheKey().slot()), values.cache()::equals)
                    .join();
            return null;
        }
    }

    /** Stores what the database answered, under the tokens from before it was asked. */
    void remember(@Nullable ReaderCache values, List<Lookup> loaded) {
        List<Filling> absent = new ArrayList<>();
        List<Filling> present = new ArrayList<>();
        for (Lookup lookup : loaded) {
            if (lookup.value == null
                    && lookup.absenceToken != null
                    && !settings.absenceLifetime().isZero()) {
                absent.add(new Filling(lookup.cacheKey(), lookup.absenceToken, ABSENT, settings.absenceLifetime()));
            } else if (lookup.value != null && lookup.valueToken != null && values != null) {
                // Values that were loaded together must not all expire together.
                double share = 1 - ThreadLocalRandom.current().nextDouble(JITTER);
                Duration lifetime = Duration.ofNanos((long) (values.lifetime().toNanos() * share));
                present.add(new Filling(lookup.cacheKey(), lookup.valueToken, encode(values, lookup.value), lifetime));
            }
        }
        fill(caches.absences, absent);
        if (values != null) {
            fill(values.cache(), present);
        }
    }

    private static Object encode(ReaderCache values, Object value) {
        ValueCodec<Object> codec = values.codec();
        try {
            return codec == null ? value : codec.encode(value);
        } catch (Exception e) {
            throw GuardException.of(
                    "The cache's codec cannot encode a " + value.getClass().getName(), e);
        }
    }

    private void fill(Shelf cache, List<Filling> fills) {
        try {
            if (!fills.isEmpty()) {
                cache.fill(fills);
            }
        } catch (RuntimeException e) {
            lifecycle.log(Level.DEBUG, "a cache cannot be filled: " + e);
        }
    }
}
