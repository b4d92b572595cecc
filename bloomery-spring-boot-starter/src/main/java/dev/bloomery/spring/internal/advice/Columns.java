package dev.bloomery.spring.internal.advice;

import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.Guarded;
import dev.bloomery.guard.GuardedTable;
import java.util.List;
import java.util.Set;

/** Finds a table's filters by the names in its stats: a column, or a group as {@code a+b}. */
final class Columns {
    private Columns() {}

    @SuppressWarnings("unchecked") // Keys come from SpEL, which has no static types.
    static Guard<Object> filter(Guarded guard, String column) {
        if (!(guard instanceof GuardedTable table)) {
            if (!column.isEmpty()) {
                throw new IllegalArgumentException("guard \"" + guard.name() + "\" is no table, and has no columns");
            }
            return (Guard<Object>) guard;
        }
        Set<String> names = table.stats().keySet();
        String name = column.isEmpty() && names.size() == 1 ? names.iterator().next() : column;
        if (!names.contains(name)) {
            throw new IllegalArgumentException("column is \"" + column + "\"; it must be one of " + names);
        }
        String[] members = members(name);
        return members.length == 1 ? table.column(name) : (Guard<Object>) (Guard<?>) table.group(members);
    }

    static boolean followsChangeLog(Guarded guard) {
        return guard instanceof GuardedTable table
                && table.feedStats()
                        .filter(feed -> feed.kind() == FeedStats.Kind.CHANGE_LOG)
                        .isPresent();
    }

    /** Every column that a row must name. */
    static List<String> all(GuardedTable table) {
        return table.stats().keySet().stream()
                .flatMap(name -> List.of(members(name)).stream())
                .distinct()
                .toList();
    }

    private static String[] members(String name) {
        return name.split("\\+", -1);
    }
}
