package dev.bloomery.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method that inserts rows or changes a guarded column. It joins the caller's transaction, or its own
 * {@code @Transactional}, or else opens one. The keys are in the filters before that transaction commits.
 *
 * <p>The transaction rolls back if a key is null, if the filters cannot take it, or if the method throws anything at
 * all, whatever the rollback rules say: a method that threw may have written a row whose key nobody knows.
 *
 * <p>A guard that follows the change log needs no such annotation. There it still gives the method a transaction, but it waits
 * for nothing, needs no Redis, refuses no key, and leaves the rollback of a transaction that it joined to that one's rules.
 *
 * <p>Like all Spring advice, it does not see a call from the same object. The rows must be written in the method's own
 * transaction, not in a new one that it starts.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Repeatable(GuardWrite.List.class)
public @interface GuardWrite {
    /** A name under {@code bloomery.guards}, or the {@linkplain dev.bloomery.guard.Guarded#name name} of a guard bean. */
    String guard();

    /**
     * SpEL for what was stored, over the arguments and {@code #result}. It gives one of these, or an {@code Iterable},
     * array or {@code Optional} of them:
     *
     * <ul>
     *   <li>an object with a property for each guarded column ({@code sku_code} may be {@code skuCode});
     *   <li>a map from columns to values, such as {@code {id: #result, code: #code}};
     *   <li>for a guard of one column, the key itself.
     * </ul>
     *
     * <p>It is evaluated when the method returns, and again just before the commit, after JPA has been flushed.
     *
     * <p>The default is {@code #result}. A method that returns an {@code int} or a {@code boolean} must give this attribute, since
     * such a result is usually a count of rows.
     */
    String row() default "";

    /** The columns that may be stored as NULL. One that is declared {@code NOT NULL} is refused. */
    String[] nullable() default {};

    /** Holds the annotations of a method that writes to several guards. */
    @Documented
    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @interface List {
        GuardWrite[] value();
    }
}
