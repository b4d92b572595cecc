package dev.bloomery.spring.internal.beans;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.ResourceTransactionManager;
import org.springframework.util.ClassUtils;

/** The application's data sources, once Flyway, Liquibase, SQL scripts and Hibernate have made their tables. */
@DependsOnDatabaseInitialization
public final class Databases {
    private static final String TENANT_CONNECTIONS = "hibernate.multi_tenant_connection_provider";

    private final ListableBeanFactory beans;
    private final Map<String, DataSource> ofGuards = new ConcurrentHashMap<>();

    /** The data sources of persistence units with a database or schema for each tenant; null for a unit that names none. */
    private final List<@Nullable DataSource> routedByHibernate = new ArrayList<>();

    Databases(ListableBeanFactory beans) {
        this.beans = beans;
        if (isPresent("org.springframework.orm.jpa.EntityManagerFactoryInfo")
                && isPresent("jakarta.persistence.EntityManagerFactory")) {
            for (EntityManagerFactoryInfo factory :
                    beans.getBeansOfType(EntityManagerFactoryInfo.class).values()) {
                // The call waits for a bootstrap that runs in the background.
                if (factory.getNativeEntityManagerFactory().getProperties().containsKey(TENANT_CONNECTIONS)) {
                    routedByHibernate.add(factory.getDataSource());
                }
            }
        }
    }

    private static boolean isPresent(String type) {
        return ClassUtils.isPresent(type, Databases.class.getClassLoader());
    }

    DataSource ofGuard(Section guard, GuardProperties given) {
        DataSource found = dataSource(guard, "data-source", given.dataSource());
        Routing.check(guard, given, found, routedByHibernate.contains(found) || routedByHibernate.contains(null));
        ofGuards.put(guard.name(), found);
        return found;
    }

    /** For a guard that properties have defined and that exists by now. A manager of no one resource, as JTA's, passes. */
    public boolean isManagedBy(PlatformTransactionManager manager, String guard) {
        if (!(manager instanceof ResourceTransactionManager)) {
            return true;
        }
        // Those of JDBC, JPA and Hibernate all have this property, and no type in common that declares it.
        BeanWrapper properties = new BeanWrapperImpl(manager);
        return properties.isReadableProperty("dataSource")
                && Objects.equals(properties.getPropertyValue("dataSource"), ofGuards.get(guard));
    }

    /** Never one that lends its caller's transaction, in which a scan or a check would read an old snapshot. */
    DataSource dataSource(Section section, String property, @Nullable String name) {
        DataSource found = section.bean(property, name, DataSource.class, beans);
        return isPresent("org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy")
                        && found instanceof TransactionAwareDataSourceProxy proxy
                        && proxy.getTargetDataSource() != null
                ? proxy.getTargetDataSource()
                : found;
    }
}
