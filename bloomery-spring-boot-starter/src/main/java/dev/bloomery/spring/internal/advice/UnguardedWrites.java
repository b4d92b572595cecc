package dev.bloomery.spring.internal.advice;

import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;

/** Warns of a repository or mapper that wraps some of its writes, while the others commit rows that the guard never learns of. */
final class UnguardedWrites {
    private static final System.Logger LOG = System.getLogger(UnguardedWrites.class.getName());

    private static final Pattern WRITES = Pattern.compile("(save|insert|upsert|update|persist|merge)(\\p{Lu}.*)?");
    private static final Pattern FRAMEWORKS = Pattern.compile("(org\\.springframework\\.data|com\\.baomidou)\\..*");

    private UnguardedWrites() {}

    /** Takes the methods whose guards need every write to be wrapped. */
    static void warn(List<Site> wrapped) {
        wrapped.stream().collect(Collectors.groupingBy(Site::type)).forEach((type, sites) -> {
            Set<String> others = otherWrites(type);
            if (!others.isEmpty()) {
                LOG.log(
                        Level.WARNING,
                        ("%s does not cover %s. A row that these insert, or whose guarded column they change, is reported as absent,"
                                        + " unless the caller has a @GuardWrite. Set bloomery.follow to true: the guard then learns of every"
                                        + " row from the database's change log.")
                                .formatted(sites.get(0), String.join(", ", others)));
            }
        });
    }

    private static Set<String> otherWrites(Class<?> type) {
        List<String> frameworks = ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                .flatMap(UnguardedWrites::withAncestors)
                .map(Class::getName)
                .filter(FRAMEWORKS.asMatchPredicate())
                .toList();
        Set<String> others = new TreeSet<>();
        if (frameworks.isEmpty()) {
            return others;
        }
        for (Method method : type.getMethods()) {
            if (!method.isBridge()
                    && WRITES.matcher(method.getName()).matches()
                    && !hasAnnotatedOverride(method, type)) {
                others.add(method.getName());
            }
        }
        if (frameworks.stream().anyMatch(name -> name.contains(".jpa.") || name.contains(".repository.CrudRepository"))
                && ClassUtils.isPresent("jakarta.persistence.EntityManager", type.getClassLoader())) {
            others.add("the updates that JPA finds by dirty checking");
        }
        return others;
    }

    /** A proxy has a generic method twice: as it was declared, and as the application's interface narrows it. */
    private static boolean hasAnnotatedOverride(Method method, Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(other -> other.getName().equals(method.getName())
                        && other.getParameterCount() == method.getParameterCount())
                .filter(other -> Arrays.equals(other.getParameterTypes(), method.getParameterTypes())
                        || List.of(method.getParameterTypes()).contains(Object.class))
                .anyMatch(other -> !Site.find(other, type).writes().isEmpty());
    }

    private static Stream<Class<?>> withAncestors(Class<?> type) {
        return Stream.concat(Stream.of(type), Stream.of(type.getInterfaces()).flatMap(UnguardedWrites::withAncestors));
    }
}
