package dev.bloomery.spring.internal.beans;

import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.spring.internal.Catalog;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.util.ClassUtils;

/** Where an entry lives: in Redis, unless a property has declared a single process. */
record Home(Section section, boolean inProcess, BeanFactory beans) {
    Home(Section section, @Nullable Boolean singleProcess, BloomeryProperties all, BeanFactory beans) {
        this(section, Objects.requireNonNullElse(singleProcess, all.singleProcess()), beans);
    }

    <S> S redis(Class<S> store) {
        S found = find(store);
        if (found == null) {
            throw noRedis();
        }
        return found;
    }

    boolean has(Class<?> store) {
        return find(store) != null;
    }

    private <S> @Nullable S find(Class<S> store) {
        try {
            return beans.getBeanProvider(store).getIfAvailable();
        } catch (BeanCreationException e) {
            if (e.contains(RedisUnavailableException.class)) {
                throw new IllegalStateException(
                        section.path("") + " needs the Redis of spring.data.redis, which cannot be reached", e);
            }
            if (e.contains(NoSuchBeanDefinitionException.class)) {
                return null;
            }
            throw e;
        }
    }

    /** Without Lettuce, Spring could not even look at the type of a bean that lives in Redis. */
    void requireLettuce() {
        if (!ClassUtils.isPresent("io.lettuce.core.RedisClient", Home.class.getClassLoader())) {
            throw noRedis();
        }
    }

    private RuntimeException noRedis() {
        return section.wrong(
                "single-process",
                false,
                "This entry lives in Redis, and the application has no single or primary LettuceConnectionFactory."
                        + " Add spring-boot-starter-data-redis, or define a RedisStore bean. If only one process ever"
                        + " runs, set this or bloomery.single-process to true."
                        + (section.prefix().equals(Catalog.GUARDS)
                                ? " A guard needs neither if bloomery.follow is true."
                                : ""));
    }
}
