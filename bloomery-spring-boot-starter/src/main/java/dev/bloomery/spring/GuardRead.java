package dev.bloomery.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Skips a method when a guard knows that its key is absent. The call then returns an empty {@code Optional}, {@code
 * List}, {@code Set}, {@code Collection} or array, false, or else null.
 *
 * <p>If the guard follows the change log, this is the only annotation that it needs. Inside a read-write transaction the method
 * is then always called, so that it finds that transaction's own rows. Otherwise every write of the key needs a {@link GuardWrite}.
 *
 * <p>The guard is asked before this method's {@code @Cacheable} and {@code @Transactional}. That cache then serves
 * an absence only while the guard knows of no later write of the key. A cache on another method is out of the guard's sight.
 *
 * <p>While the guard cannot judge keys and the database is busy, the call throws {@link
 * dev.bloomery.guard.OverloadException}.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface GuardRead {
    /** A name under {@code bloomery.guards}, or the {@linkplain dev.bloomery.guard.Guarded#name name} of a guard bean. */
    String guard();

    /** The column that the method matches with {@code =}, or a group as {@code a+b}. A guard's only one is the default. */
    String column() default "";

    /**
     * SpEL for the key, such as {@code #code}, or {@code {#a, #b}} for a group. The default is the method's only
     * argument. A null key is passed on to the method.
     */
    String key() default "";

    /**
     * Whether the guard remembers, for its absence lifetime, that the method found nothing for a key, so that a false
     * positive cannot be used to load the database. Set it only if that answer depends on nothing but the key and the
     * arguments that are plain values, whoever calls.
     * It does not apply inside a transaction.
     */
    boolean cacheAbsences() default false;
}
