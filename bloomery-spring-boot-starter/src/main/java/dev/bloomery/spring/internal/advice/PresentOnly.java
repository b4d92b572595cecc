package dev.bloomery.spring.internal.advice;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * One call on its way through Spring's cache, which must neither store nor serve an absence by itself. Evicting on a write would
 * not do: a reader can store an absence after the eviction, and no write reaches another process's memory. Only {@link
 * RepeatedMisses} keeps absences there, with the guard's help.
 *
 * <p>An absence crosses the cache as an exception, which no cache stores.
 */
final class PresentOnly implements MethodInvocation {
    private static final class NotFound extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotFound() {
            super("The key is absent, which is not to be cached", null, false, false);
        }
    }

    private final MethodInvocation call;
    private final Absence absence;
    private @Nullable Object result;
    private boolean missed;

    PresentOnly(MethodInvocation call, Absence absence) {
        this.call = call;
        this.absence = absence;
    }

    @Nullable
    Object through(MethodInterceptor cache, SpringCache entries) throws Throwable {
        try {
            Object cached = cache.invoke(this);
            if (!absence.is(cached)) {
                return cached;
            }
        } catch (NotFound expected) {
            // Handled below, as a cache may pass on the failure of another thread's load.
        }
        if (missed) {
            return result;
        }
        // The cache holds an absence, for which nobody vouches here. If it is outdated, it makes room for the value.
        Object fresh = call.proceed();
        SpringCache.Entry outdated = absence.is(fresh) ? null : entries.entryOf(call);
        if (outdated != null) {
            outdated.evict();
        }
        return fresh;
    }

    @Override
    public @Nullable Object proceed() throws Throwable {
        if (!missed) {
            result = call.proceed();
            missed = absence.is(result);
        }
        if (missed) {
            throw new NotFound();
        }
        return result;
    }

    @Override
    public Method getMethod() {
        return call.getMethod();
    }

    @Override
    public Object[] getArguments() {
        return call.getArguments();
    }

    @Override
    public @Nullable Object getThis() {
        return call.getThis();
    }

    @Override
    public AccessibleObject getStaticPart() {
        return call.getStaticPart();
    }
}
