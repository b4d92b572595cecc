package dev.bloomery.spring.internal.beans;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * One entry of {@code bloomery.guards}.
 *
 * @param singleProcess Declares that every write to the table goes through this process. The default is
 *     bloomery.single-process.
 * @param follow Whether the guard follows the database's change log. The default is bloomery.follow.
 * @param changeLog How it reaches the change log. The defaults are those of bloomery.change-log.
 * @param maxStaleness Accepts that a row may be reported missing for this long after its commit. An empty answer then waits
 *     for no barrier.
 * @param maxBarrierWait How long a lookup waits for a barrier before it asks the database instead. The default is 500ms.
 * @param allowReplica Accepts a server that replicates from another, if no row reaches the table in that way.
 * @param table The table, spelled as the database stores it. The default is the guard's name.
 * @param schema The table's schema, or in MySQL its database. The default is the connection's.
 * @param columns The columns to guard. a+b is one filter for lookups by both.
 * @param dataSource The name of the DataSource bean that reaches the primary database, if there are several.
 * @param fpp The share of lookups for absent keys that may reach the database. The default is 0.01.
 * @param expectedKeys The least room in a filter. Each has room for a quarter more keys than the table has rows.
 * @param absenceLifetime How long an absence that passed the filter is cached. The default is 10s.
 * @param maxLoads How many lookups that the filter cannot judge may run at once.
 * @param maxLoadWait How long a further one waits before it gets an OverloadException.
 * @param maxWriteTime How late the commit of a process that dies may land. Every scan of a shared guard waits this long.
 *     The default is 30s.
 * @param checkInterval How often the guard checks its filters, its switch and the other processes. The default is 1s.
 * @param auditBudget The share of one connection's time for checking rejected keys. The default is 0.01.
 * @param shadow Whether to count what would be rejected, but still ask the database.
 * @param rebuildEvery Also rebuilds filters that are this old.
 * @param rebuildOnlyOnRequest Whether this process rebuilds only when it is asked to.
 * @param withoutSwitch Whether a shared guard does without the table bloomery_switch. It then cannot be switched off.
 * @param catchUp Looks for rows that were written behind the guard's back.
 */
public record GuardProperties(
        @Nullable Boolean singleProcess,
        @Nullable Boolean follow,
        @DefaultValue ChangeLogProperties changeLog,
        @Nullable Duration maxStaleness,
        @Nullable Duration maxBarrierWait,
        boolean allowReplica,
        @Nullable String table,
        @Nullable String schema,
        @DefaultValue List<String> columns,
        @Nullable String dataSource,
        @Nullable Double fpp,
        @Nullable Long expectedKeys,
        @Nullable Duration absenceLifetime,
        @DefaultValue("64") int maxLoads,
        @DefaultValue("250ms") Duration maxLoadWait,
        @Nullable Duration maxWriteTime,
        @Nullable Duration checkInterval,
        @Nullable Double auditBudget,
        boolean shadow,
        @Nullable Duration rebuildEvery,
        boolean rebuildOnlyOnRequest,
        boolean withoutSwitch,
        @Nullable CatchUp catchUp) {

    /**
     * All three are required.
     *
     * @param column An indexed column whose values increase with time.
     * @param interval How often to look.
     * @param lateness The longest time between a row's getting that value and its commit.
     */
    public record CatchUp(
            @Nullable String column,
            @Nullable Duration interval,
            @Nullable Duration lateness) {}
}
