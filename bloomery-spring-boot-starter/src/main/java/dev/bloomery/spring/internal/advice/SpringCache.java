package dev.bloomery.spring.internal.advice;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.util.ObjectUtils;

/** Finds the entry that a call has in its method's {@code @Cacheable}, by the settings of the application's own interceptor. */
final class SpringCache extends CacheAspectSupport {
    private static final System.Logger LOG = System.getLogger(SpringCache.class.getName());

    private final CacheInterceptor original;

    SpringCache(CacheInterceptor original, BeanFactory beans) {
        this.original = original;
        configure(original::getErrorHandler, original::getKeyGenerator, original::getCacheResolver, null);
        setBeanFactory(beans);
    }

    /** Null unless the method has one {@code @Cacheable}, whose condition holds. */
    @Nullable
    Entry entryOf(MethodInvocation call) {
        Object target = Objects.requireNonNull(call.getThis());
        Class<?> type = AopProxyUtils.ultimateTargetClass(target);
        Collection<CacheOperation> operations =
                Objects.requireNonNull(original.getCacheOperationSource()).getCacheOperations(call.getMethod(), type);
        if (operations == null
                || operations.size() != 1
                || !(operations.iterator().next() instanceof CacheableOperation operation)) {
            return null;
        }
        Entry entry =
                new Entry(getCacheOperationMetadata(operation, call.getMethod(), type), call.getArguments(), target);
        return entry.applies() ? entry : null;
    }

    /** A cache that fails here, or takes no null, only costs a query. */
    final class Entry extends CacheOperationContext {
        private Entry(CacheOperationMetadata metadata, Object[] arguments, Object target) {
            super(metadata, arguments, target);
        }

        private boolean applies() {
            return isConditionPassing(null) && generateKey(null) != null;
        }

        private Object key() {
            return Objects.requireNonNull(getGeneratedKey());
        }

        /** Equal for two calls that share the entry. */
        Object identity() {
            List<Object> parts = new ArrayList<>(List.of(key()));
            for (Cache cache : getCaches()) {
                parts.add(cache.getName());
                parts.add(System.identityHashCode(cache.getNativeCache()));
            }
            return parts;
        }

        boolean holds(Absence absence) {
            try {
                return getCaches().stream()
                        .map(cache -> cache.get(key()))
                        .allMatch(held -> held != null && absence.is(held.get()));
            } catch (RuntimeException e) {
                LOG.log(Level.DEBUG, "A cache cannot be read", e);
                return false;
            }
        }

        /** Whether the annotation's {@code unless} lets the result be stored. */
        boolean takes(@Nullable Object result) {
            try {
                return canPutToCache(ObjectUtils.unwrapOptional(result));
            } catch (RuntimeException e) {
                LOG.log(Level.DEBUG, "An \"unless\" cannot be evaluated for an empty result", e);
                return false;
            }
        }

        void put(@Nullable Object result) {
            change(cache -> cache.put(key(), ObjectUtils.unwrapOptional(result)));
        }

        void evict() {
            change(cache -> cache.evict(key()));
        }

        private void change(Consumer<Cache> change) {
            try {
                getCaches().forEach(change);
            } catch (RuntimeException e) {
                LOG.log(Level.DEBUG, "A cache cannot be changed", e);
            }
        }
    }
}
