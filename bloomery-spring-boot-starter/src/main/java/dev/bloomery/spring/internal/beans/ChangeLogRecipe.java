package dev.bloomery.spring.internal.beans;

import dev.bloomery.changelog.ChangeLog;
import dev.bloomery.guard.spi.ChangeSource;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Finds the address of one guard's change log. Its errors name the property {@code follow}, because Boot prints the value of the
 * property that an error names, and a URL may hold a password.
 */
record ChangeLogRecipe(Section section, ChangeLogProperties given) {
    private static final Pattern NAMES_A_USER = Pattern.compile("[?&]user=|//[^/?]*@");

    ChangeSource create(DataSource dataSource, Environment environment) {
        section.refuseIf(
                !ClassUtils.isPresent("dev.bloomery.changelog.ChangeLog", ChangeLogRecipe.class.getClassLoader()),
                "follow",
                true,
                "Following needs dev.bloomery:bloomery-changelog, which is not on the class path. Add that dependency, or"
                        + " remove its exclusion from the starter.");
        boolean complete =
                given.url() != null && NAMES_A_USER.matcher(given.url()).find();
        ChangeLogProperties login = complete ? given : given.or(loginOf(dataSource, environment));
        String url = login.url();
        if (url == null) {
            throw section.wrong(
                    "follow",
                    true,
                    "The guard's data source does not tell its address. Set bloomery.change-log.url, .username and .password.");
        }
        try {
            return ChangeLog.of(url, login.username(), login.password());
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw section.wrong(
                    "follow", true, e.getMessage() + " The property for the URL is bloomery.change-log.url.");
        }
    }

    /** The pool comes first: it has what Boot made of {@code spring.datasource}, its own properties and service connections. */
    private static ChangeLogProperties loginOf(DataSource dataSource, Environment environment) {
        BeanWrapper pool = new BeanWrapperImpl(dataSource);
        String url = text(pool, "jdbcUrl", "url");
        if (url != null) {
            // Tomcat's pool answers getPassword with a notice.
            return new ChangeLogProperties(
                    url, text(pool, "username", "user"), text(pool, "poolProperties.password", "password"), null);
        }
        if (pool.isReadableProperty("targetDataSource")
                && pool.getPropertyValue("targetDataSource") instanceof DataSource target) {
            return loginOf(target, environment);
        }
        return new ChangeLogProperties(
                environment.getProperty("spring.datasource.url"),
                environment.getProperty("spring.datasource.username"),
                environment.getProperty("spring.datasource.password"),
                null);
    }

    private static @Nullable String text(BeanWrapper pool, String... names) {
        for (String name : names) {
            if (pool.isReadableProperty(name)) {
                return Objects.toString(pool.getPropertyValue(name), null);
            }
        }
        return null;
    }
}
