package dev.bloomery.spring.internal.advice;

import dev.bloomery.spring.internal.Formula;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.expression.spel.ast.Ternary;
import org.springframework.util.ClassUtils;

/** Keeps the count of rows, which most write methods return, from being taken for the key of a row. */
final class RowCounts {
    private static final Set<Class<?>> COUNTS = Set.of(Integer.class, Short.class, Boolean.class);

    private RowCounts() {}

    /** @param row the annotation's, which is empty if it does not say where the row is */
    static void refuse(Site site, String row, Formula formula) {
        String returns = "it returns " + site.returnType().getSimpleName();
        String follow = " Or set bloomery.follow to true, and remove the annotation.";
        if (isCount(site)) {
            // A condition may ask whether any row was written.
            if (formula.uses("result") && !formula.has(Ternary.class)) {
                throw new IllegalArgumentException(
                        returns + ", which is a count of rows and not a key. Take the keys from the"
                                + " arguments, as in row = \"#p0\"." + follow);
            }
        } else if (row.isEmpty() && mayBeCount(site)) {
            throw new IllegalArgumentException(
                    returns + ", which is usually a count of rows and not a key. Say what is stored, as"
                            + " in row = \"#p0\". If the result is the key, write row = \"#result\"." + follow);
        }
    }

    /** A class that returns a {@code long} usually returns the id that the database made. Then the arguments are read too. */
    static boolean isAmbiguous(Site site) {
        return element(site.returnType()) == Long.class;
    }

    /** The statements of MyBatis and of Spring Data that can return nothing else. */
    private static boolean isCount(Site site) {
        return hasAny(site.declared(), "Insert", "InsertProvider", "Update", "UpdateProvider", "Modifying")
                && (COUNTS.contains(element(site.returnType())) || isAmbiguous(site));
    }

    /** Both run {@code INSERT ... RETURNING} as a query, whose result is a key. */
    private static boolean mayBeCount(Site site) {
        boolean generated = Proxy.isProxyClass(site.type());
        return (COUNTS.contains(element(site.returnType())) || (generated && isAmbiguous(site)))
                && !hasAny(site.declared(), "Select", "Query");
    }

    private static Class<?> element(Class<?> type) {
        return type.isArray() ? element(type.getComponentType()) : ClassUtils.resolvePrimitiveIfNecessary(type);
    }

    private static boolean hasAny(Method method, String... annotations) {
        return Stream.of(method.getAnnotations())
                .map(annotation -> annotation.annotationType().getSimpleName())
                .anyMatch(Set.of(annotations)::contains);
    }
}
