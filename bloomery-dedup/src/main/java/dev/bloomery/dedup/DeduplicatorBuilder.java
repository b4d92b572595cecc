package dev.bloomery.dedup;

import dev.bloomery.dedup.internal.Counters;
import dev.bloomery.dedup.internal.ExactCheck;
import dev.bloomery.dedup.internal.filter.KeyHashes;
import dev.bloomery.dedup.internal.filter.LocalMemory;
import dev.bloomery.dedup.internal.filter.WarmingTask;
import dev.bloomery.dedup.internal.ledger.Ledger;
import dev.bloomery.dedup.spi.DedupStore;
import dev.bloomery.dedup.spi.Memory;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.table.Settings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link Deduplicator}. It needs a {@link #window}, {@link #expectedKeys}, and one of {@link #ledger},
 * {@link #confirmWith}, {@link #confirmScopedWith} and {@link #filterOnly}. A wrong value is refused at once.
 */
public final class DeduplicatorBuilder {
    private static final String NAME = "[a-z0-9._-]{1,64}";
    private static final double DEFAULT_FPP = 0.01;
    private static final Duration SHORTEST_WINDOW = Duration.ofMillis(1);
    private static final Duration LONGEST_WINDOW = Duration.ofDays(3660);
    private static final Duration SHORTEST_CLAIM = Duration.ofMillis(100);
    private static final Duration LONGEST_CLAIM = Duration.ofHours(1);

    private @Nullable String name;
    private @Nullable Duration window;
    private long expectedKeys;
    private @Nullable Double fpp;
    private @Nullable Double lossRate;
    private @Nullable Predicate<String> check;
    private @Nullable Predicate<DedupKey> scopedCheck;
    private @Nullable JdbcLedger ledger;
    private @Nullable DoneKeys doneKeys;
    private @Nullable DedupStore store;
    private Duration claimTime = Duration.ofSeconds(30);
    private long maxBytes = Settings.NO_CAP;
    private @Nullable InstantSource clock;

    DeduplicatorBuilder() {}

    /**
     * How long a key is remembered, from 1 ms to ten years. A later copy is processed again, so it must outlast the
     * broker's retries, which by RocketMQ's defaults span nearly five hours.
     */
    public DeduplicatorBuilder window(Duration window) {
        this.window = Arguments.within("window", window, SHORTEST_WINDOW, LONGEST_WINDOW);
        return this;
    }

    /** About how many distinct keys arrive in one window, over all scopes and processes. */
    public DeduplicatorBuilder expectedKeys(long expectedKeys) {
        this.expectedKeys = Limits.requireKeys("expectedKeys", expectedKeys);
        return this;
    }

    /** Records each key in its work's own transaction, which gives exactly one effect. Needs a {@link #name}. */
    public DeduplicatorBuilder ledger(JdbcLedger ledger) {
        this.ledger = Objects.requireNonNull(ledger, "ledger is null");
        return this;
    }

    /**
     * Asks {@code isDone} about every key that the filter does not know to be new. It must read current data, not a
     * replica's. It sees no scope, so this deduplicator serves only one.
     */
    public DeduplicatorBuilder confirmWith(Predicate<String> isDone) {
        check = Objects.requireNonNull(isDone, "isDone is null");
        return this;
    }

    /** As {@link #confirmWith}, for a check that tells scopes apart. */
    public DeduplicatorBuilder confirmScopedWith(Predicate<DedupKey> isDone) {
        scopedCheck = Objects.requireNonNull(isDone, "isDone is null");
        return this;
    }

    /**
     * Skips every key that the filter has, with no exact check. <b>Up to this share of new messages is dropped</b>: at
     * 1e-9, one in a billion. When the filter does not know, the work runs.
     */
    public DeduplicatorBuilder filterOnly(double acceptedLossRate) {
        Arguments.require(
                acceptedLossRate > 0 && acceptedLossRate < 1,
                "acceptedLossRate",
                acceptedLossRate,
                "above 0 and below 1, such as 1e-9");
        lossRate = acceptedLossRate;
        return this;
    }

    /** The share of new keys that may need an exact check. The default is 0.01. */
    public DeduplicatorBuilder fpp(double fpp) {
        this.fpp = Arguments.fpp(fpp);
        return this;
    }

    /**
     * With {@link #confirmWith}: fills a new or lost filter in the background. Without this, every key gets an exact
     * check until the filter has watched a whole window. A ledger warms the filter by itself.
     */
    public DeduplicatorBuilder warmFrom(DoneKeys doneKeys) {
        this.doneKeys = Objects.requireNonNull(doneKeys, "doneKeys is null");
        return this;
    }

    /**
     * Keeps the filter and claims in Redis, for all processes that use this {@link #name}. Without this they are on the
     * heap, and unless there is a ledger, <b>no other process may do the same work</b>.
     */
    public DeduplicatorBuilder shared(DedupStore store) {
        this.store = Objects.requireNonNull(store, "store is null");
        return this;
    }

    /**
     * 1 to 64 lower-case letters, digits, dots, dashes or underscores. It names this deduplicator's part of Redis and
     * of the ledger, so keep it for good, and give it to no other.
     */
    public DeduplicatorBuilder name(String name) {
        Arguments.require(
                name.matches(NAME),
                "name",
                '"' + name + '"',
                "1 to 64 lower-case letters, digits, dots, dashes or underscores");
        this.name = name;
        return this;
    }

    /**
     * How long a shared claim outlives its owner. A live owner renews it for as long as the work takes, so it need only
     * be longer than the process's longest pause. It is also how long a ledger waits for a row that another copy has
     * locked. The default is 30 seconds.
     */
    public DeduplicatorBuilder claimTime(Duration time) {
        claimTime = Arguments.within("claimTime", time, SHORTEST_CLAIM, LONGEST_CLAIM);
        return this;
    }

    /** Caps a filter on the heap, which otherwise grows with a burst. A filter that meets the cap is saturated. */
    public DeduplicatorBuilder maxBytes(long maxBytes) {
        this.maxBytes = Limits.requireMaxBytes(maxBytes);
        return this;
    }

    /** The time of a filter on the heap, for tests. Redis and the ledger go by their servers' clocks. */
    public DeduplicatorBuilder clock(InstantSource clock) {
        this.clock = Objects.requireNonNull(clock, "clock is null");
        return this;
    }

    /**
     * Returns at once; any warming goes on in the background.
     *
     * @throws DedupException if the ledger's table cannot be reached or created
     */
    public Deduplicator build() {
        Terms terms = terms();
        Ledger rows = ledger == null ? null : ledger.open(terms);
        Memory memory = store != null ? store.open(terms) : new LocalMemory(terms, maxBytes, clock);
        KeyHashes hashes = new KeyHashes(check != null);
        WarmingTask.Source source = source(rows, hashes, terms.window());
        // Work that was claimed before a loss has put its key again by then. A ledger's unique key needs no wait.
        Duration settle = rows == null ? claimTime : Duration.ZERO;
        WarmingTask warming = source == null && store == null ? null : new WarmingTask(terms, memory, source, settle);
        ExactCheck exact = new ExactCheck(exactCheck(rows), rows, memory, new Counters());
        return new Deduplicator(terms.name(), hashes, exact, ledger, warming);
    }

    private Terms terms() {
        if (window == null) {
            throw new IllegalStateException("Set a window(...): how long a key is remembered.");
        }
        require(expectedKeys > 0, "Set expectedKeys(...): about how many keys arrive in one window.");
        long modes = Stream.of(ledger, check, scopedCheck, lossRate)
                .filter(Objects::nonNull)
                .count();
        require(
                modes > 0,
                "Say what happens when the filter says maybe: ledger(...) or confirmWith(check) lose nothing, and"
                        + " filterOnly(acceptedLossRate) drops that share of new messages.");
        require(modes == 1, "Choose one of ledger, confirmWith, confirmScopedWith and filterOnly.");
        require(lossRate == null || fpp == null, "With filterOnly, the accepted loss rate is the fpp; leave fpp out.");
        require(doneKeys == null || check != null, "warmFrom(...) goes only with confirmWith(...).");
        require(
                name != null || (store == null && ledger == null),
                "A shared deduplicator, or one with a ledger, needs a name(...), under which its keys are stored.");
        require(
                store == null || (clock == null && maxBytes == Settings.NO_CAP),
                "clock(...) and maxBytes(...) are for a filter on the heap, not a shared one.");
        double rate = lossRate != null ? lossRate : Objects.requireNonNullElse(fpp, DEFAULT_FPP);
        return new Terms(name == null ? "default" : name, window, expectedKeys, rate, mode(), claimTime);
    }

    private Terms.Mode mode() {
        if (lossRate != null) {
            return Terms.Mode.FILTER_ONLY;
        }
        return ledger != null ? Terms.Mode.LEDGER : check != null ? Terms.Mode.CHECK : Terms.Mode.SCOPED_CHECK;
    }

    private @Nullable Predicate<DedupKey> exactCheck(@Nullable Ledger rows) {
        Predicate<String> unscoped = check;
        return rows != null ? rows::has : unscoped != null ? key -> unscoped.test(key.key()) : scopedCheck;
    }

    private WarmingTask.@Nullable Source source(@Nullable Ledger rows, KeyHashes hashes, Duration span) {
        DoneKeys users = doneKeys;
        if (rows != null) {
            return sink -> rows.forEach((scope, key) -> sink.accept(hashes.of(scope, key)));
        }
        return users == null ? null : sink -> users.forEach(span, key -> sink.accept(hashes.of("", key)));
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }
}
