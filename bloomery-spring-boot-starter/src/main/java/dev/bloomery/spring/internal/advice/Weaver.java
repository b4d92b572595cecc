package dev.bloomery.spring.internal.advice;

import dev.bloomery.spring.internal.Catalog;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.core.Ordered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ReflectionUtils;

/**
 * Puts the guards' advice into proxies, and checks the annotations at start-up.
 *
 * <p>An order number cannot place advice inside Spring's transactions, whose default is already the last. So a
 * placeholder has Spring make the proxy, and is then exchanged for advice at the right places in its chain.
 */
final class Weaver
        implements BeanFactoryPostProcessor,
                SmartInstantiationAwareBeanPostProcessor,
                SmartInitializingSingleton,
                Ordered {
    static final Advisor PLACEHOLDER =
            advisor(site -> site.read() != null || !site.writes().isEmpty(), call -> {
                throw new IllegalStateException(
                        call.getMethod() + " was called through a proxy that Bloomery has not seen");
            });

    private final ConfigurableListableBeanFactory beans;
    private final Catalog catalog;
    private final Map<Site, ReadMethod> reads = new ConcurrentHashMap<>();
    private final Map<Site, WriteMethod> writes = new ConcurrentHashMap<>();
    private final Map<CacheInterceptor, SpringCache> caches = new ConcurrentHashMap<>();

    /** Beans that Spring created before it could make proxies. A ready-made one, such as a test's mock, is not here. */
    private final Set<String> unseen = ConcurrentHashMap.newKeySet();

    private volatile boolean started;

    Weaver(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        this.catalog = new Catalog(beans);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 1; // Just after the proxies are made.
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory same) {
        beans.addBeanPostProcessor(new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                unseen.add(name);
                return bean;
            }
        });
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        return postProcessAfterInitialization(bean, name);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        unseen.remove(name);
        if (bean instanceof ConfigurableTransactionManager manager) {
            Transactions.of(manager);
        }
        if (bean instanceof Advised proxy && proxy.removeAdvisor(PLACEHOLDER)) {
            weave(proxy, name);
            inspect(AopUtils.getTargetClass(bean));
        }
        return bean;
    }

    private void weave(Advised proxy, String name) {
        List<Advisor> chain = Arrays.asList(proxy.getAdvisors());
        int readAt = chain.size();
        SpringCache springCache = null;
        for (int i = chain.size() - 1; i >= 0; i--) {
            if (chain.get(i) instanceof PointcutAdvisor advisor
                    && advisor.getAdvice() instanceof CacheInterceptor cache) {
                SpringCache entries = caches.computeIfAbsent(cache, first -> new SpringCache(cache, beans));
                springCache = entries;
                MethodInterceptor presentOnly = call -> Site.of(call).read() == null
                        ? cache.invoke(call)
                        : new PresentOnly(call, read(call).absence()).through(cache, entries);
                proxy.replaceAdvisor(advisor, new DefaultPointcutAdvisor(advisor.getPointcut(), presentOnly));
                readAt = i;
            } else if (chain.get(i).getAdvice() instanceof TransactionInterceptor) {
                readAt = i;
            }
        }
        boolean singleton = beans.containsBeanDefinition(name)
                && beans.getMergedBeanDefinition(name).isSingleton();
        Owner owner = new Owner(singleton ? name : UUID.randomUUID().toString(), springCache);
        proxy.addAdvisor(
                readAt, advisor(site -> site.read() != null, call -> read(call).invoke(call, owner)));
        proxy.addAdvisor(advisor(
                site -> !site.writes().isEmpty(), call -> write(Site.of(call)).invoke(call)));
    }

    private void inspect(Class<?> type) {
        for (Method method : ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)) {
            Site site = Site.of(method, type);
            if (site.read() != null) {
                ReadMethod read = read(site);
                if (started) {
                    read.resolve();
                }
            }
            if (!site.writes().isEmpty()) {
                WriteMethod write = write(site);
                if (started) {
                    write.resolve();
                }
            }
        }
    }

    /** Guards are looked up only now, so that a bean with annotations can be created before its guard. */
    @Override
    public void afterSingletonsInstantiated() {
        started = true;
        for (String name : unseen) {
            Object bean = beans.getSingleton(name);
            if (bean != null) {
                refuseWrites(name, AopUtils.getTargetClass(bean));
            }
        }
        reads.values().forEach(ReadMethod::resolve);
        writes.values().forEach(WriteMethod::resolve);
        UnguardedWrites.warn(
                writes.keySet().stream().filter(site -> !write(site).follows()).toList());
    }

    /** Spring only logs that a bean missed its post-processors. */
    private static void refuseWrites(String name, Class<?> type) {
        for (Method method : ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)) {
            Site site = Site.find(method, type);
            if (!site.writes().isEmpty()) {
                throw site.wrong("the bean \"" + name + "\" has no proxy, because a post-processor needed it first."
                        + " Inject it there with @Lazy.");
            }
        }
    }

    private ReadMethod read(MethodInvocation call) {
        return read(Site.of(call));
    }

    private ReadMethod read(Site site) {
        ReadMethod known = reads.get(site);
        return known != null
                ? known
                : reads.computeIfAbsent(
                        site, same -> new ReadMethod(site, Objects.requireNonNull(site.read()), catalog));
    }

    private WriteMethod write(Site site) {
        return writes.computeIfAbsent(site, same -> new WriteMethod(site, catalog, beans));
    }

    private static Advisor advisor(Predicate<Site> where, MethodInterceptor advice) {
        StaticMethodMatcherPointcut pointcut = new StaticMethodMatcherPointcut() {
            @Override
            public boolean matches(Method method, Class<?> type) {
                return where.test(Site.find(method, type));
            }
        };
        return new DefaultPointcutAdvisor(pointcut, advice);
    }
}
