package dev.bloomery.guard.internal;

import dev.bloomery.guard.GuardAlarm;
import dev.bloomery.guard.GuardSwitch;
import dev.bloomery.guard.internal.feed.log.LogSettings;
import dev.bloomery.guard.spi.SharedStore;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a builder was told.
 *
 * @param store null for a single process
 * @param log null for a guard that does not follow a change log
 * @param seeds gives each generation's seed
 * @param auditBudget zero for no audit
 * @param absenceLifetime zero to cache none
 * @param schedule the age at which the filters are rebuilt, or null
 */
public record Settings(
        String name,
        @Nullable SharedStore store,
        @Nullable GuardSwitch guardSwitch,
        double fpp,
        long expectedKeys,
        LongSupplier seeds,
        Duration maxWriteTime,
        Duration checkInterval,
        Duration absenceLifetime,
        int maxLoads,
        Duration maxLoadWait,
        double auditBudget,
        boolean shadow,
        boolean automaticRebuilds,
        @Nullable Duration schedule,
        Consumer<GuardAlarm> onAlarm,
        @Nullable LogSettings log) {

    private static final int INTERVALS_A_LEASE = 5;

    /** How long a process may act on what it last read from the switch and the record. Also the term of its locks. */
    public Duration lease() {
        return checkInterval.multipliedBy(INTERVALS_A_LEASE);
    }

    /** How long after a change some process may still commit a write that it prepared without knowing of it. */
    public Duration hold() {
        return lease().plus(maxWriteTime);
    }
}
