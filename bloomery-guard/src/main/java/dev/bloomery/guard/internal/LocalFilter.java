package dev.bloomery.guard.internal;

import dev.bloomery.BloomFilter;
import dev.bloomery.FilterStats;
import dev.bloomery.KeyType;
import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.guard.spi.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A filter in this process's memory. One lock orders puts with the changes of generation; lookups take none. */
public final class LocalFilter implements GuardFilter {
    private final KeyType<Object> keyType;
    private final Function<BloomFilter<Object>, Predicate<Object>> lookups;
    private volatile @Nullable BloomFilter<Object> live;
    private volatile @Nullable Predicate<Object> liveLookup;
    private @Nullable BloomFilter<Object> next;

    public LocalFilter(KeyType<Object> keyType) {
        this(keyType, filter -> filter::mightContain);
    }

    /** {@code lookups} gives a faster form of a filter's {@code mightContain}. */
    public LocalFilter(KeyType<Object> keyType, Function<BloomFilter<Object>, Predicate<Object>> lookups) {
        this.keyType = keyType;
        this.lookups = lookups;
    }

    public KeyType<Object> keyType() {
        return keyType;
    }

    public @Nullable BloomFilter<Object> live() {
        return live;
    }

    /** Switches to a complete filter from elsewhere. A successor goes on being filled. */
    public synchronized void replace(BloomFilter<Object> complete) {
        liveLookup = lookups.apply(complete);
        live = complete;
    }

    @Override
    public Verdict probe(Object key) {
        Predicate<Object> lookup = liveLookup;
        return lookup == null ? Verdict.UNKNOWN : verdict(lookup.test(key));
    }

    @Override
    public List<Verdict> probeEach(List<Object> keys) {
        BloomFilter<Object> filter = live;
        if (filter == null) {
            return Collections.nCopies(keys.size(), Verdict.UNKNOWN);
        }
        List<Verdict> verdicts = new ArrayList<>(keys.size());
        for (boolean maybe : filter.mightContainEach(keys)) {
            verdicts.add(verdict(maybe));
        }
        return verdicts;
    }

    private static Verdict verdict(boolean maybe) {
        return maybe ? Verdict.MAYBE : Verdict.NO;
    }

    @Override
    public synchronized Runnable putEach(List<Object> keys) {
        if (live != null) {
            live.putEach(keys);
        }
        if (next != null) {
            next.putEach(keys);
        }
        return () -> {};
    }

    @Override
    public Successor begin(long expectedKeys, double fpp, long seed) {
        BloomFilter<Object> filter = BloomFilter.builder(keyType)
                .expectedKeys(expectedKeys)
                .fpp(fpp)
                .seed(seed)
                .build();
        synchronized (this) {
            next = filter;
        }
        return new Successor() {
            @Override
            public void putEach(List<Object> keys) {
                filter.putEach(keys);
            }

            @Override
            public void goLive() {
                synchronized (LocalFilter.this) {
                    replace(filter);
                    next = null;
                }
            }

            @Override
            public void close() {
                synchronized (LocalFilter.this) {
                    next = null;
                }
            }
        };
    }

    @Override
    public @Nullable String damage() {
        return live == null ? "no scan has finished" : null;
    }

    @Override
    public FilterStats measure() {
        return Objects.requireNonNull(live).stats();
    }

    @Override
    public synchronized void close() {
        liveLookup = null;
        live = null;
    }
}
