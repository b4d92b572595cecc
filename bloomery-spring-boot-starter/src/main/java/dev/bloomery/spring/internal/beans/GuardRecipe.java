package dev.bloomery.spring.internal.beans;

import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.UnsupportedColumnException;
import dev.bloomery.redis.guard.RedisGuardStore;
import java.time.Duration;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.core.env.Environment;

/** Makes the guard of one entry. */
record GuardRecipe(Section section, GuardProperties given, BloomeryProperties all, Home home) {
    GuardedTable create(BeanFactory beans, Environment environment, ApplicationEventPublisher events) {
        section.refuseIf(given.columns().isEmpty(), "columns", null, "Name at least one column to guard.");
        DataSource dataSource = beans.getBean(Databases.class).ofGuard(section, given);
        String table = Objects.requireNonNullElse(given.table(), section.name());
        GuardedTable.Builder builder = GuardedTable.builder(dataSource::getConnection, table);
        section.set("", section.name(), builder::name);
        section.set("schema", given.schema(), builder::schema);
        for (String column : given.columns()) {
            String[] members = column.strip().split("\\s*\\+\\s*", -1);
            section.set("columns", column, same -> {
                if (members.length == 1) {
                    builder.columns(members);
                } else {
                    builder.group(members);
                }
            });
        }
        tune(builder);
        builder.onAlarm(events::publishEvent);
        if (given.allowReplica()) {
            builder.allowReplica();
        }
        if (Objects.requireNonNullElse(given.follow(), all.follow())) {
            follow(builder, dataSource, environment);
        } else {
            wrapWrites(builder);
        }
        planRebuilds(builder);
        try {
            return builder.build();
        } catch (UnsupportedColumnException e) {
            throw section.wrong("columns", given.columns(), e);
        } catch (GuardException | IllegalArgumentException e) {
            throw section.wrong("", "table " + table + ", columns " + given.columns(), e);
        }
    }

    private void follow(GuardedTable.Builder builder, DataSource dataSource, Environment environment) {
        section.refuseIf(
                given.catchUp() != null,
                "catch-up",
                given.catchUp(),
                "Remove it: the guard follows the change log, which has every row that a catch-up would find.");
        ChangeLogProperties log = given.changeLog().or(all.changeLog());
        builder.follow(new ChangeLogRecipe(section, log).create(dataSource, environment));
        section.set("max-staleness", given.maxStaleness(), builder::maxStaleness);
        section.set("max-barrier-wait", given.maxBarrierWait(), builder::maxBarrierWait);
        // Where there is a Redis, older processes may have wrapped their writes. Only there can they learn of the
        // change.
        Boolean shared = log.shared();
        if (shared == null ? !home.inProcess() && home.has(RedisGuardStore.class) : shared) {
            section.refuseIf(
                    !home.has(RedisGuardStore.class),
                    "change-log.shared",
                    true,
                    "Sharing needs Redis. Add spring-boot-starter-data-redis, or define a RedisStore bean.");
            share(builder);
        }
    }

    private void wrapWrites(GuardedTable.Builder builder) {
        String needsLog = "It is for a guard that follows the change log. Set bloomery.follow to true.";
        section.refuseIf(given.maxStaleness() != null, "max-staleness", given.maxStaleness(), needsLog);
        section.refuseIf(given.maxBarrierWait() != null, "max-barrier-wait", given.maxBarrierWait(), needsLog);
        if (home.inProcess()) {
            builder.singleProcess();
        } else {
            share(builder);
        }
    }

    private void share(GuardedTable.Builder builder) {
        builder.shared(home.redis(RedisGuardStore.class));
        if (given.withoutSwitch()) {
            builder.withoutSwitch();
        }
    }

    private void tune(GuardedTable.Builder builder) {
        section.set("fpp", given.fpp(), builder::fpp);
        section.set("expected-keys", given.expectedKeys(), builder::expectedKeys);
        section.set("absence-lifetime", given.absenceLifetime(), builder::absenceLifetime);
        section.set("max-loads", given.maxLoads(), loads -> builder.maxLoads(loads, Duration.ZERO));
        section.set("max-load-wait", given.maxLoadWait(), wait -> builder.maxLoads(given.maxLoads(), wait));
        section.set("max-write-time", given.maxWriteTime(), builder::maxWriteTime);
        section.set("check-interval", given.checkInterval(), builder::checkInterval);
        section.set("audit-budget", given.auditBudget(), builder::auditBudget);
        if (given.shadow()) {
            builder.shadow();
        }
    }

    private void planRebuilds(GuardedTable.Builder builder) {
        section.set("rebuild-every", given.rebuildEvery(), builder::rebuildEvery);
        if (given.rebuildOnlyOnRequest()) {
            section.refuseIf(
                    given.rebuildEvery() != null,
                    "rebuild-every",
                    given.rebuildEvery(),
                    "Choose this or rebuild-only-on-request, not both.");
            builder.rebuildOnlyOnRequest();
        }
        GuardProperties.CatchUp catchUp = given.catchUp();
        if (catchUp != null) {
            String three = "A catch-up needs a column, an interval and a lateness.";
            String column = section.require("catch-up.column", catchUp.column(), three);
            Duration interval = section.require("catch-up.interval", catchUp.interval(), three);
            Duration lateness = section.require("catch-up.lateness", catchUp.lateness(), three);
            section.set("catch-up.interval", interval, same -> builder.catchUp(column, interval, interval));
            section.set("catch-up.lateness", lateness, same -> builder.catchUp(column, interval, lateness));
        }
    }
}
