package dev.bloomery.spring.internal.advice;

import dev.bloomery.guard.Guard;
import dev.bloomery.guard.Guarded;
import dev.bloomery.guard.Loader;
import dev.bloomery.spring.GuardRead;
import dev.bloomery.spring.internal.Catalog;
import dev.bloomery.spring.internal.Formula;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Optional;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ObjectUtils;

/** A method with {@link GuardRead}. */
final class ReadMethod {
    private static final int LONGEST_ARGUMENTS = 1024;

    private record Target(Guard<Object> guard, boolean follows) {}

    private final String id;
    private final boolean cachesAbsences;
    private final RepeatedMisses misses = new RepeatedMisses();
    private final Absence absence;
    private final Formula key;
    private final Resolved<Target> target;

    ReadMethod(Site site, GuardRead annotation, Catalog catalog) {
        site.requireAdvisable();
        if (annotation.key().isEmpty() && site.method().getParameterCount() != 1) {
            throw site.wrong("key is required, unless the method has exactly one parameter");
        }
        id = site.id();
        cachesAbsences = annotation.cacheAbsences();
        absence = site.checking(() -> Absence.of(site.returnType()));
        key = site.checking(
                () -> Formula.over(site.declared(), annotation.key().isEmpty() ? "#p0" : annotation.key(), false));
        target = new Resolved<>(site, () -> {
            Guarded guard = catalog.guard(annotation.guard());
            return new Target(Columns.filter(guard, annotation.column()), Columns.followsChangeLog(guard));
        });
    }

    void resolve() {
        target.get();
    }

    Absence absence() {
        return absence;
    }

    @Nullable
    Object invoke(MethodInvocation call, Owner owner) throws Throwable {
        Target to = target.get();
        // A transaction sees rows of its own, which are in no change log, and whose keys may not be known yet.
        if (to.follows ? Unit.mayWrite() : Unit.writesTo(to.guard.name())) {
            return call.proceed();
        }
        Object asked = key.evaluate(call.getArguments(), null);
        if (asked == null) {
            return call.proceed();
        }
        Load load = new Load(call);
        Optional<Boolean> found = ask(to.guard, asked, load, owner);
        if (load.ran) {
            return load.result;
        }
        return found.isPresent() ? call.proceed() : absence.value();
    }

    private Optional<Boolean> ask(Guard<Object> guard, Object asked, Load load, Owner owner) throws Exception {
        // A transaction's snapshot may be old, so what it does not find is not absent for others.
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            return guard.getUncached(asked, load);
        }
        String query = cachesAbsences ? queryName(owner, load.call.getArguments()) : null;
        if (query != null) {
            return guard.<Boolean>reader(query).get(asked, load);
        }
        SpringCache cache = owner.cache();
        if (cache == null) {
            return guard.getUncached(asked, load);
        }
        SpringCache.Entry entry = misses.has(asked) ? cache.entryOf(load.call) : null;
        if (entry != null && !entry.takes(absence.value())) {
            entry = null;
        }
        Optional<Boolean> found =
                entry != null ? misses.reader(guard, entry, absence).get(asked, load) : guard.getUncached(asked, load);
        if (load.ran) {
            misses.record(asked, found.isEmpty());
            if (entry != null && found.isEmpty()) {
                entry.put(load.result);
            }
        }
        return found;
    }

    /**
     * Calls share an absence only if they go to one method of one bean, and agree in each argument that is a plain value, such as
     * a tenant or a flag. Returns null if those are too long to keep.
     */
    private @Nullable String queryName(Owner owner, @Nullable Object[] arguments) {
        StringBuilder values = new StringBuilder();
        for (int i = 0; i < arguments.length; i++) {
            Object argument = ObjectUtils.unwrapOptional(arguments[i]);
            if (argument != null && !key.isArgument(i) && BeanUtils.isSimpleValueType(argument.getClass())) {
                String text = argument instanceof Enum<?> constant ? constant.name() : argument.toString();
                values.append(' ')
                        .append(i)
                        .append(':')
                        .append(text.length())
                        .append(':')
                        .append(text);
            }
        }
        return values.length() > LONGEST_ARGUMENTS ? null : owner.id() + " " + id + values;
    }

    /** Tells the guard only whether there is a result. The result, perhaps a managed entity, is not for other threads. */
    private final class Load implements Loader<Object, Boolean, Exception> {
        private final MethodInvocation call;
        private boolean ran;
        private @Nullable Object result;

        Load(MethodInvocation call) {
            this.call = call;
        }

        @Override
        public Optional<Boolean> load(Object key) throws Exception {
            ran = true;
            try {
                result = call.proceed();
            } catch (Exception | Error e) {
                throw e;
            } catch (Throwable other) {
                throw new UndeclaredThrowableException(other);
            }
            return absence.is(result) ? Optional.empty() : Optional.of(true);
        }
    }
}
