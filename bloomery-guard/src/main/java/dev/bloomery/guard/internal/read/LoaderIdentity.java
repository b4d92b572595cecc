package dev.bloomery.guard.internal.read;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Names the query of a loader that came without a name. Two loaders get one name only if they are certain to ask the same:
 * they are one object, or they come from one lambda expression and have captured the very same things. The expression alone
 * is not enough, because any number of queries can reach a guard through one {@code f::apply}.
 */
final class LoaderIdentity {
    private static final String PROCESS = UUID.randomUUID().toString();
    private static final int DEEPEST_LAMBDA = 4;
    private static final int LONGEST_TEXT = 100;
    private static final AtomicLong IDS = new AtomicLong();

    /** Keys are compared by identity, and kept weakly. A number is never used again. */
    private static final LoadingCache<Object, Long> OBJECTS =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(first -> IDS.incrementAndGet());

    /** What a lambda class captures. Empty for another class, and for one that its module keeps closed. */
    private static final ClassValue<Optional<List<Field>>> CAPTURES = new ClassValue<>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
            List<Field> fields = List.of(type.getDeclaredFields());
            boolean lambda = type.isHidden() && type.isSynthetic() && type.getSuperclass() == Object.class;
            return Optional.of(fields).filter(all -> lambda && all.stream().allMatch(Field::trySetAccessible));
        }
    };

    private LoaderIdentity() {}

    static Query queryOf(Object loader) {
        StringBuilder name = new StringBuilder(PROCESS);
        describe(loader, 0, name);
        return new Query(name.toString(), null);
    }

    private static void describe(@Nullable Object part, int depth, StringBuilder name) {
        name.append(' ');
        if (part == null) {
            name.append("null");
        } else if (part instanceof String text && text.length() <= LONGEST_TEXT) {
            name.append(text.length()).append(':').append(text);
        } else if (part instanceof Long || part instanceof Integer || part instanceof Boolean) {
            name.append(part.getClass().getSimpleName()).append(part);
        } else if (depth == DEEPEST_LAMBDA
                || !part.getClass().isHidden()
                || CAPTURES.get(part.getClass()).isEmpty()) {
            name.append('#').append(OBJECTS.get(part));
        } else {
            name.append('(').append(OBJECTS.get(part.getClass()));
            for (Field field : CAPTURES.get(part.getClass()).orElseThrow()) {
                try {
                    describe(field.get(part), depth + 1, name);
                } catch (IllegalAccessException e) {
                    throw new LinkageError("the field was made accessible", e);
                }
            }
            name.append(')');
        }
    }
}
