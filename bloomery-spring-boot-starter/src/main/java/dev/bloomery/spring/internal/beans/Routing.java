package dev.bloomery.spring.internal.beans;

import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Notices an application that chooses a database for each call. A guard scans only one, so it would report the rows of the others
 * as absent. Routing between a primary and its replicas is safe, but looks the same from here.
 */
final class Routing {
    private static final System.Logger LOG = System.getLogger(Routing.class.getName());

    private static final List<String> ROUTERS = List.of(
            "org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource",
            "com.baomidou.dynamic.datasource.ds.AbstractRoutingDataSource",
            "org.apache.shardingsphere.driver.jdbc.core.datasource.ShardingSphereDataSource");

    private Routing() {}

    /** Refuses routing that the starter came upon, and warns of routing that the user has chosen. */
    static void check(Section guard, GuardProperties given, DataSource dataSource, boolean byHibernate) {
        String router = routerIn(dataSource);
        if (router == null && !byHibernate) {
            return;
        }
        String danger = (router == null
                        ? "Hibernate chooses a database or schema for each tenant"
                        : "The data source is a " + router + ", which chooses a database for each call")
                + ". The guard scans only one, and would report the rows of the others as absent.";
        if (given.dataSource() == null && (router != null || given.schema() == null)) {
            throw guard.wrong(
                    "data-source",
                    null,
                    danger
                            + " Define a guard for each tenant, and name its own DataSource bean here. If the others are only"
                            + " replicas, name the primary's bean, or the routing one if its default is the primary.");
        }
        LOG.log(
                Level.WARNING,
                guard.path("") + ": " + danger
                        + " That is safe only if every @GuardRead of this guard reads that one table, or"
                        + " a replica of it.");
    }

    /** Looks through proxies and decorators too. */
    private static @Nullable String routerIn(DataSource dataSource) {
        ClassLoader loader = Routing.class.getClassLoader();
        for (String router : ROUTERS) {
            try {
                if (ClassUtils.isPresent(router, loader)
                        && dataSource.isWrapperFor(ClassUtils.resolveClassName(router, loader))) {
                    return router;
                }
            } catch (SQLException | RuntimeException e) {
                LOG.log(Level.DEBUG, "A data source does not tell what it wraps", e);
            }
        }
        return null;
    }
}
