package dev.bloomery.guard;

import dev.bloomery.guard.internal.Settings;
import dev.bloomery.guard.internal.feed.log.LogSettings;
import dev.bloomery.guard.spi.SharedStore;
import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.runtime.Ticker;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The settings that {@link Guard.Builder} and {@link GuardedTable.Builder} share. Unless a table {@linkplain GuardedTable.Builder#follow follows its change log},
 * one of {@link #shared} and {@link #singleProcess} is required. A wrong value is refused at once.
 */
public abstract sealed class GuardBuilder<B extends GuardBuilder<B>> permits Guard.Builder, GuardedTable.Builder {
    private static final String NAME = "[a-z0-9._-]{1,64}";
    private static final Duration SHORTEST = Duration.ofMillis(1);
    private static final Duration LONGEST = Duration.ofDays(366);

    /** Tests replace it. */
    Ticker ticker = Ticker.SYSTEM;

    private boolean singleProcess;
    private @Nullable SharedStore store;
    private @Nullable String name;
    private @Nullable GuardSwitch guardSwitch;
    private boolean noSwitch;
    private double fpp = 0.01;
    private long expectedKeys;
    private LongSupplier seeds = new SecureRandom()::nextLong;
    private Duration maxWriteTime = Duration.ofSeconds(30);
    private Duration checkInterval = Duration.ofSeconds(1);
    private Duration absenceLifetime = Duration.ofSeconds(10);
    private int maxLoads = 64;
    private Duration maxLoadWait = Duration.ofMillis(250);
    private double auditBudget = 0.01;
    private boolean shadow;
    private boolean automaticRebuilds = true;
    private @Nullable Duration schedule;
    private Consumer<GuardAlarm> onAlarm = alarm -> {};

    GuardBuilder() {}

    /**
     * Declares that every insert and every update of a guarded key goes through this one guard object. A row that
     * another process writes is reported missing until the audit, the catch-up or a rebuild finds it.
     */
    public B singleProcess() {
        singleProcess = true;
        return self();
    }

    /**
     * Keeps the filters and cached absences in Redis, for all processes that use this {@link #name}.
     *
     * <p><b>While Redis is down, guarded inserts and updates fail</b>, until it is back or the guard is {@linkplain
     * Guarded#switchOff switched off}.
     *
     * <p>A table that {@linkplain GuardedTable.Builder#follow follows its change log} uses Redis differently: one process reads
     * the log and passes it on to the others. Its writes never need Redis.
     */
    public B shared(SharedStore store) {
        this.store = Objects.requireNonNull(store, "store is null");
        return self();
    }

    /**
     * 1 to 64 lower-case letters, digits, dots, dashes or underscores. A shared guard needs one, which nothing else on
     * that Redis has: not even the same table in another database. Otherwise the default is the table's name.
     */
    public B name(String name) {
        Arguments.require(
                name.matches(NAME),
                "name",
                "\"" + name + "\"",
                "1 to 64 lower-case letters, digits, dots, dashes or underscores");
        this.name = name;
        return self();
    }

    /** Where a shared guard's switch is. For a table, the default is the table {@code bloomery_switch} beside it. */
    public B switchIn(GuardSwitch guardSwitch) {
        this.guardSwitch = Objects.requireNonNull(guardSwitch, "guardSwitch is null");
        return self();
    }

    /** Spares a shared guard from reading a switch. It then cannot be switched off. */
    public B withoutSwitch() {
        noSwitch = true;
        return self();
    }

    /** The share of lookups for absent keys that may reach the database. The default is 0.01. */
    public B fpp(double fpp) {
        this.fpp = Arguments.fpp(fpp);
        return self();
    }

    /** Room for at least this many keys. Without it, a filter has room for a quarter more than its scan finds. */
    public B expectedKeys(long expectedKeys) {
        this.expectedKeys = Arguments.atLeast("expectedKeys", expectedKeys, 1);
        return self();
    }

    /** Gives every filter this seed, so that false positives repeat, for tests. Without it, each takes a random one. */
    public B seed(long seed) {
        seeds = () -> seed;
        return self();
    }

    /**
     * For a shared guard, how long after the last put of its keys a commit may still land. A running process puts them
     * again for as long as it takes, so this bounds only one that dies, stalls or loses Redis inside its commit. Every
     * scan waits this long before it starts. All processes must agree. The default is 30 seconds.
     */
    public B maxWriteTime(Duration time) {
        maxWriteTime = requirePositive("maxWriteTime", time);
        return self();
    }

    /**
     * How often the guard checks its filters and, if shared, its switch and the other processes. A process that has
     * missed five checks says no to nothing. All processes must agree. The default is one second.
     */
    public B checkInterval(Duration interval) {
        checkInterval = requirePositive("checkInterval", interval);
        return self();
    }

    /** How long an absence that passed the filter is cached; zero for not at all. The default is 10 seconds. */
    public B absenceLifetime(Duration lifetime) {
        absenceLifetime = lifetime.isZero() ? lifetime : requirePositive("absenceLifetime", lifetime);
        return self();
    }

    /**
     * How many loads of keys that the filter could not judge may run at once in this process, and how long another
     * waits before it gets an {@link OverloadException}. The defaults are 64 and 250 ms.
     */
    public B maxLoads(int loads, Duration wait) {
        Arguments.atLeast("maxLoads", loads, 1);
        maxLoads = loads;
        maxLoadWait = wait.isZero() ? wait : requirePositive("wait", wait);
        return self();
    }

    /**
     * The share of one connection's time that this process may spend on checking rejected keys against the database.
     * It checks at most ten a check interval. The default is 0.01, and 0 turns the audit off.
     */
    public B auditBudget(double share) {
        Arguments.require(share >= 0 && share <= 1, "auditBudget", share, "from 0 to 1, such as 0.01");
        auditBudget = share;
        return self();
    }

    /** Called for each alarm, which is also logged. It must return quickly. */
    public B onAlarm(Consumer<GuardAlarm> listener) {
        onAlarm = Objects.requireNonNull(listener, "listener is null");
        return self();
    }

    /**
     * For rolling out: this process counts what it would reject, but still asks the database, and raises an alarm if
     * the key is there. It caches no absence and caps no load. Writes are guarded as usual.
     */
    public B shadow() {
        shadow = true;
        return self();
    }

    /** Also rebuilds whenever the filters are this old. */
    public B rebuildEvery(Duration age) {
        schedule = requirePositive("rebuildEvery", age);
        return self();
    }

    /** This process rebuilds only when it is asked to, even at the start and after an alarm. */
    public B rebuildOnlyOnRequest() {
        automaticRebuilds = false;
        return self();
    }

    abstract B self();

    static Duration requirePositive(String what, Duration time) {
        return Arguments.within(what, time, SHORTEST, LONGEST);
    }

    final void requireDeployment(boolean follows) {
        require(
                follows || singleProcess || store != null,
                "Say how the filter learns of new rows. For a table, follow(ChangeLog.of(url)) covers every writer. With wrapped writes,"
                        + " choose shared(store) if several processes write, or singleProcess() if every write goes through this one guard object.");
        require(!singleProcess || store == null, "Choose shared(store) or singleProcess(), not both.");
        require(store == null || name != null, "A shared guard needs a name(...), by which its processes find it.");
        require(guardSwitch == null || !noSwitch, "Choose switchIn(...) or withoutSwitch(), not both.");
        require(store != null || (guardSwitch == null && !noSwitch), "A single process keeps its switch in memory.");
        require(automaticRebuilds || schedule == null, "Choose rebuildEvery(...) or rebuildOnlyOnRequest(), not both.");
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }

    final Settings settings(String defaultName, @Nullable GuardSwitch defaultSwitch, @Nullable LogSettings log) {
        return new Settings(
                name == null ? defaultName : name,
                store,
                guardSwitch != null || noSwitch ? guardSwitch : defaultSwitch,
                fpp,
                expectedKeys,
                seeds,
                maxWriteTime,
                checkInterval,
                absenceLifetime,
                maxLoads,
                maxLoadWait,
                auditBudget,
                shadow,
                automaticRebuilds,
                schedule,
                onAlarm,
                log);
    }
}
