package dev.bloomery.redis;

import dev.bloomery.KeyType;
import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.table.Settings;
import dev.bloomery.redis.internal.filter.FilterOptions;
import dev.bloomery.redis.internal.filter.Generation;
import dev.bloomery.redis.internal.filter.KeyNames;
import dev.bloomery.redis.internal.filter.SharedFilter;
import dev.bloomery.redis.internal.filter.View;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options of a shared filter. A size, rate, seed or lease that is given must equal the stored one; what is not
 * given is taken from Redis. A difference, also of the key type, is refused with an {@link IllegalArgumentException}
 * that names both. Builders are not thread-safe.
 *
 * @param <T> the type of the keys
 */
public final class RedisFilterBuilder<T> {
    private static final double DEFAULT_FPP = 0.01;
    private static final Duration DEFAULT_LEASE = Duration.ofMillis(50);

    private final RedisStore store;
    private final KeyNames names;
    private final KeyType<T> keyType;
    private @Nullable Long expectedKeys;
    private @Nullable Double fpp;
    private @Nullable Long seed;
    private @Nullable Duration lease;
    private boolean localCopy;
    private boolean fastestLookups;
    private Duration timeToLive = Duration.ZERO;
    private Duration maxWriteTime = Duration.ZERO;
    private Duration takeoverAfter = Duration.ofSeconds(30);

    RedisFilterBuilder(RedisStore store, KeyNames names, KeyType<T> keyType) {
        this.store = store;
        this.names = names;
        this.keyType = Objects.requireNonNull(keyType, "keyType is null");
    }

    /** The number of distinct keys to size for. Zero gives a filter for one key. */
    public RedisFilterBuilder<T> expectedKeys(long expectedKeys) {
        this.expectedKeys = Limits.keysToSizeFor(expectedKeys);
        return this;
    }

    /** The false-positive rate to keep, above 0 and below 1. A new filter's default is 0.01. */
    public RedisFilterBuilder<T> fpp(double fpp) {
        this.fpp = Arguments.fpp(fpp);
        return this;
    }

    /** The hash seed. A new filter's default is that of a {@link dev.bloomery.BloomFilter}. */
    public RedisFilterBuilder<T> seed(long seed) {
        this.seed = seed;
        return this;
    }

    /**
     * Allows local copies, in any process, at a price: <b>every put takes this much longer</b>. It is fixed when the
     * filter is created, in whole milliseconds from 5 to 5,000, and should be at least five round trips.
     */
    public RedisFilterBuilder<T> lease(Duration lease) {
        Arguments.within("lease", lease, Duration.ofMillis(5), Duration.ofSeconds(5));
        this.lease = Duration.ofMillis(lease.toMillis());
        return this;
    }

    /**
     * Keeps a copy of the filter on this process's heap, and answers lookups from it. The filter must have a {@link
     * #lease}; a new one gets 50 ms unless another is given. The copy loads in the background.
     */
    public RedisFilterBuilder<T> localCopy() {
        this.localCopy = true;
        return this;
    }

    /**
     * Gives a new filter, and each {@linkplain RedisFilter#replace replacement} that this process makes, the layout of
     * {@link dev.bloomery.BloomFilter.Builder#fastestLookups}. That speeds up lookups in {@linkplain #localCopy local
     * copies}. A filter that exists keeps its layout until it is replaced.
     */
    public RedisFilterBuilder<T> fastestLookups() {
        this.fastestLookups = true;
        return this;
    }

    /** Makes a new filter expire as a whole. It has no effect on a filter that exists. */
    public RedisFilterBuilder<T> expireAfter(Duration timeToLive) {
        this.timeToLive = requireTimeToLive(timeToLive);
        return this;
    }

    static Duration requireTimeToLive(Duration time) {
        return Arguments.within("timeToLive", time, Duration.ofMillis(1), Duration.ofDays(36_500));
    }

    /**
     * For keys that are put <i>before</i> they are committed to their source: the longest time from the start of a put
     * to its commit. {@link RedisFilter#replace} waits that long, so that a scan finds them. The filter keeps the
     * longest time that any process has given. The default is zero.
     */
    public RedisFilterBuilder<T> maxWriteTime(Duration maxWriteTime) {
        Arguments.within("maxWriteTime", maxWriteTime, Duration.ZERO, Duration.ofDays(1));
        this.maxWriteTime = maxWriteTime.plusNanos(999_999); // Whole milliseconds are stored, so round up.
        return this;
    }

    /** How long this process may be silent before its replacement counts as abandoned. The default is 30 seconds. */
    public RedisFilterBuilder<T> takeoverAfter(Duration silence) {
        this.takeoverAfter = Arguments.within("takeoverAfter", silence, Duration.ofMillis(100), Duration.ofDays(1));
        return this;
    }

    /**
     * Attaches to the filter, or creates it empty. Of racing processes, one creates it.
     *
     * <p>A filter that Redis has lost, as in a flush, looks like one that never existed. This then creates one that
     * says no to everything, until a process that has the former one open notices. Where that would be wrong, use
     * {@link #attach} or {@link #openUnfilled}.
     *
     * @throws IllegalStateException if {@link #expectedKeys} is not set
     */
    public RedisFilter<T> open() {
        if (expectedKeys == null) {
            throw new IllegalStateException("expectedKeys is not set; to use a filter of any size, call attach()");
        }
        Generation first = RedisFilter.generation(
                fastestLookups,
                Objects.requireNonNullElse(seed, KeyHasher.DEFAULT_SEED),
                expectedKeys,
                Objects.requireNonNullElse(fpp, DEFAULT_FPP));
        return open(shared -> shared.createEmpty(first, timeToLive));
    }

    /**
     * Attaches to the filter, or creates one that answers {@link Answer#UNKNOWN} until a {@linkplain RedisFilter#replace
     * replacement} or a {@linkplain RedisFilter#push push} has filled it. Use it when the keys come from elsewhere.
     */
    public RedisFilter<T> openUnfilled() {
        return open(shared -> shared.createUnfilled(timeToLive));
    }

    /**
     * Attaches to a filter that exists.
     *
     * @throws RedisUnavailableException if there is none
     */
    public RedisFilter<T> attach() {
        return open(SharedFilter::attach);
    }

    private RedisFilter<T> open(Function<SharedFilter, View> find) {
        Duration newLease = Objects.requireNonNullElse(lease, localCopy ? DEFAULT_LEASE : Duration.ZERO);
        SharedFilter shared = new SharedFilter(
                store.poller(), names, new FilterOptions(keyType.id(), newLease, maxWriteTime, takeoverAfter));
        requireAgreement(find.apply(shared));
        RedisFilter<T> filter = new RedisFilter<>(store, shared, keyType, localCopy, fastestLookups);
        store.openFilters().add(filter);
        return filter;
    }

    private void requireAgreement(View view) {
        if (view.state() == FilterStatus.State.MISSING) {
            throw new RedisUnavailableException("cannot open " + names + ": " + view.reason(), null);
        }
        if (view.state() == FilterStatus.State.INCOMPATIBLE) {
            throw refusal(view.reason());
        }
        Duration storedLease = Duration.ofNanos(view.leaseNanos());
        if (lease != null && !lease.equals(storedLease)) {
            throw refusal("it has a lease of " + storedLease.toMillis() + " ms, not " + lease.toMillis() + " ms");
        }
        if (localCopy && storedLease.isZero()) {
            throw refusal("it was created without a lease, so it can have no local copy");
        }
        Generation live = view.live();
        if (live == null) {
            return;
        }
        Settings stored = live.settings();
        long keys = Objects.requireNonNullElse(expectedKeys, stored.expectedKeys());
        double rate = Objects.requireNonNullElse(fpp, stored.fpp());
        if (keys != stored.expectedKeys() || rate != stored.fpp()) {
            throw refusal("it is for " + stored.expectedKeys() + " keys at " + stored.fpp() + ", not for " + keys
                    + " keys at " + rate + "; attach without a size, and replace it to change the size");
        }
        if (seed != null && seed != live.seed()) {
            throw refusal("its seed is " + live.seed() + ", not " + seed);
        }
    }

    private IllegalArgumentException refusal(String why) {
        return new IllegalArgumentException("cannot open " + names + ": " + why);
    }
}
