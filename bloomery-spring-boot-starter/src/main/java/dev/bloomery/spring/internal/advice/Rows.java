package dev.bloomery.spring.internal.advice;

import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardException;
import dev.bloomery.guard.Guarded;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.guard.GuardedWrite;
import dev.bloomery.spring.GuardWrite;
import dev.bloomery.spring.internal.Formula;
import java.lang.System.Logger.Level;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.expression.AccessException;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.PropertyAccessor;
import org.springframework.expression.TypedValue;
import org.springframework.expression.spel.support.ReflectivePropertyAccessor;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.util.ObjectUtils;

/** Reads the keys that one {@link GuardWrite} names out of a call's arguments and result. */
final class Rows {
    private static final System.Logger LOG = System.getLogger(Rows.class.getName());
    private static final Pattern UNDERSCORE = Pattern.compile("_(\\p{L})");

    /** The one column of a guard that is no table. */
    private static final String KEY = "key";

    private static final String GIVE_THE_VALUE =
            "Make row give the stored value (for an id in MyBatis, with useGeneratedKeys),"
                    + " or set bloomery.follow to true.";

    private final Site site;
    private final Guarded guard;
    private final boolean follows;
    private final Formula formula;

    /** Whether the result may be a count of rows, so that the key must be looked for in the arguments too. */
    private final boolean searchesArguments;

    private final AtomicBoolean warned = new AtomicBoolean();
    private final List<String> columns;
    private final List<String> nullable;
    private final PropertyAccessor properties = new ReflectivePropertyAccessor(false);
    private final EvaluationContext context = new StandardEvaluationContext();

    Rows(Site site, GuardWrite annotation, Guarded guard) {
        this.site = site;
        this.guard = guard;
        this.formula = Formula.over(site.declared(), annotation.row().isEmpty() ? "#result" : annotation.row(), true);
        this.follows = Columns.followsChangeLog(guard);
        this.columns = guard instanceof GuardedTable table ? Columns.all(table) : List.of(KEY);
        this.nullable = List.of(annotation.nullable());
        if (!columns.containsAll(nullable)) {
            throw new IllegalArgumentException("nullable is " + nullable + ", but the guarded columns are " + columns);
        }
        this.searchesArguments = annotation.row().isEmpty()
                && guard instanceof GuardedTable
                && columns.size() == 1
                && RowCounts.isAmbiguous(site);
        if (!follows) {
            RowCounts.refuse(site, annotation.row(), formula);
            nullable.forEach(this::requireNullable);
        }
    }

    private void requireNullable(String column) {
        if (!canHoldNull(column)) {
            throw new IllegalArgumentException(
                    ("nullable lists \"%s\", but that column is NOT NULL: a null stands for a value that the"
                                    + " database makes up, and that row would be reported as absent. %s")
                            .formatted(column, GIVE_THE_VALUE));
        }
    }

    private boolean canHoldNull(String column) {
        return !(guard instanceof GuardedTable table) || table.isNullable(column);
    }

    /** Whether the guard learns of the rows from the change log. Reading them then never fails a write. */
    boolean follows() {
        return follows;
    }

    String guardName() {
        return guard.name();
    }

    /** Call this before the method runs. */
    Written begin(@Nullable Object[] arguments) {
        return new Written(arguments);
    }

    /** One call, which can be read again. */
    final class Written {
        private final @Nullable Object[] arguments;

        /** The arguments with their collections as they were handed in: a buffer is often emptied once it is stored. */
        private final @Nullable Object[] given;

        private final Set<Map<String, @Nullable Object>> added = new HashSet<>();
        private @Nullable Object result;

        private Written(@Nullable Object[] arguments) {
            this.arguments = arguments;
            this.given = arguments.clone();
            for (int i = 0; i < given.length; i++) {
                if (given[i] instanceof Collection<?> many && formula.usesArgument(i)) {
                    given[i] = new ArrayList<>(many);
                }
            }
        }

        Written returned(@Nullable Object value) {
            result = value;
            return this;
        }

        /** Adds the rows as they are now. Returns the error to raise if a key is null. */
        @Nullable
        RuntimeException addTo(GuardedWrite write) {
            boolean first = added.isEmpty() && !follows;
            String lacking = add(write, arguments, first);
            if (hasLostElements()) {
                add(write, given, false); // A row that was taken out with a null key was not stored.
            }
            return lacking == null
                    ? null
                    : new GuardException("%s: \"%s\" is null, so the transaction must not commit. %s%s"
                            .formatted(
                                    site,
                                    lacking,
                                    GIVE_THE_VALUE,
                                    canHoldNull(lacking) ? " If NULL was stored, list the column as nullable." : ""));
        }

        boolean follows() {
            return follows;
        }

        /** Adds whatever can be read. The change log brings the rest. */
        void offerTo(GuardedWrite write) {
            try {
                addTo(write);
            } catch (RuntimeException e) {
                if (!warned.getAndSet(true)) {
                    LOG.log(
                            Level.WARNING,
                            site + ": its row cannot be read. The change log brings it, so the annotation can go.",
                            e);
                }
            }
        }

        /** By identity, since an entity's {@code equals} may go by an id that it has not got yet. */
        @SuppressWarnings("ReferenceEquality")
        private boolean hasLostElements() {
            for (int i = 0; i < given.length; i++) {
                if (given[i] != arguments[i]
                        && given[i] instanceof List<?> before
                        && arguments[i] instanceof Collection<?> now) {
                    Iterator<?> present = now.iterator();
                    if (!before.stream().allMatch(element -> present.hasNext() && present.next() == element)) {
                        return true;
                    }
                }
            }
            return false;
        }

        /** Returns a column that is null and must not be. */
        @SuppressWarnings("unchecked") // Keys come from SpEL, which has no static types.
        private @Nullable String add(GuardedWrite write, @Nullable Object[] from, boolean strict) {
            String lacking = null;
            List<@Nullable Object> sources = each(formula.evaluate(from, result));
            if (searchesArguments) {
                sources.addAll(keysAmong(from));
            }
            for (Object source : sources) {
                Map<String, @Nullable Object> row = new LinkedHashMap<>();
                for (String column : columns) {
                    Object value = source == null ? null : value(source, column, strict);
                    row.put(column, value);
                    if (value == null && lacking == null && !nullable.contains(column)) {
                        lacking = column;
                    }
                }
                if (added.add(row)) {
                    site.checking(() -> guard instanceof GuardedTable table
                            ? write.put(table, row)
                            : write.put((Guard<Object>) guard, row.get(KEY)));
                }
            }
            return lacking;
        }
    }

    /** The values of the only column that the arguments have, by their names or their properties. Any whole number may be one. */
    private List<Object> keysAmong(@Nullable Object[] arguments) {
        String column = columns.get(0);
        Parameter[] parameters = site.declared().getParameters();
        List<Object> keys = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            boolean named = parameters[i].getName().equals(camelCase(column));
            for (Object one : arguments[i] instanceof Collection<?> || ObjectUtils.isArray(arguments[i])
                    ? each(arguments[i])
                    : Collections.singleton(arguments[i])) {
                TypedValue found = one == null ? null : property(one, column);
                Object key = found != null
                        ? found.getValue()
                        : named || one instanceof Long || one instanceof Integer ? one : null;
                if (key != null && isSimple(key)) {
                    keys.add(key);
                }
            }
        }
        return keys;
    }

    private static List<@Nullable Object> each(@Nullable Object rows) {
        Object value = rows instanceof Optional<?> optional ? optional.orElse(null) : rows;
        List<@Nullable Object> all = new ArrayList<>();
        if (value instanceof Iterable<?> many) {
            many.forEach(all::add);
        } else if (ObjectUtils.isArray(value) && !(value instanceof byte[])) {
            all.addAll(Arrays.asList(ObjectUtils.toObjectArray(value)));
        } else {
            all.add(value);
        }
        return all;
    }

    /** Only a first reading is strict: by the next, the caller may have emptied a map to use it again. */
    private @Nullable Object value(Object row, String column, boolean strict) {
        if (!(guard instanceof GuardedTable) || (isSimple(row) && columns.size() == 1)) {
            return row;
        }
        TypedValue found = property(row, column);
        if (found != null) {
            return ObjectUtils.unwrapOptional(found.getValue());
        }
        if (!strict && row instanceof Map) {
            return null;
        }
        throw site.wrong("row gives a %s with no \"%s\". It must give all of %s, if need be as a map: {%s: ...}"
                .formatted(row.getClass().getSimpleName(), column, columns, column));
    }

    /** Null if the row has nothing for the column. */
    private @Nullable TypedValue property(Object row, String column) {
        for (String name : List.of(column, camelCase(column))) {
            try {
                if (row instanceof Map<?, ?> map) {
                    if (map.containsKey(name)) {
                        return new TypedValue(map.get(name));
                    }
                } else if (!isSimple(row) && properties.canRead(context, row, name)) {
                    return properties.read(context, row, name);
                }
            } catch (AccessException e) {
                throw GuardException.of(site + ": cannot read \"" + name + "\"", e);
            }
        }
        return null;
    }

    private static boolean isSimple(Object value) {
        return BeanUtils.isSimpleValueType(value.getClass()) || value instanceof byte[];
    }

    private static String camelCase(String column) {
        return UNDERSCORE
                .matcher(column.toLowerCase(Locale.ROOT))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }
}
