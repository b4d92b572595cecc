package dev.bloomery.spring.internal.advice;

import dev.bloomery.spring.GuardWrite;
import dev.bloomery.spring.internal.Catalog;
import dev.bloomery.spring.internal.beans.Databases;
import java.lang.reflect.Proxy;
import java.util.List;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.StringUtils;

/** A method with one or more {@link GuardWrite}. Its own {@code @Transactional}, if any, has already begun. */
final class WriteMethod {
    private record Target(PlatformTransactionManager manager, Transactions transactions, List<Rows> rows) {
        boolean follows() {
            return rows.stream().allMatch(Rows::follows);
        }
    }

    private final Site site;
    private final DefaultTransactionDefinition definition;
    private final boolean transactional;
    private final Resolved<Target> target;

    WriteMethod(Site site, Catalog catalog, ListableBeanFactory beans) {
        site.requireAdvisable();
        this.site = site;
        TransactionAttribute own =
                new AnnotationTransactionAttributeSource(false).getTransactionAttribute(site.declared(), site.type());
        definition = own == null ? new DefaultTransactionDefinition() : new DefaultTransactionDefinition(own);
        // A repository is itself a proxy, with its transactions inside.
        if (Proxy.isProxyClass(site.type()) && leavesItsCaller(definition.getPropagationBehavior())) {
            throw site.wrong("a repository's own transaction would commit before its keys are known. Move the"
                    + " propagation and this annotation to a service.");
        }
        transactional = own != null && !Proxy.isProxyClass(site.type());
        definition.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRED);
        definition.setReadOnly(false);
        definition.setName(site.declared().getDeclaringClass().getName() + "."
                + site.declared().getName());
        target = new Resolved<>(site, () -> {
            List<Rows> rows = site.writes().stream()
                    .map(write -> new Rows(site, write, catalog.guard(write.guard())))
                    .toList();
            PlatformTransactionManager manager = manager(beans, own);
            if (!(manager instanceof ConfigurableTransactionManager configurable)) {
                throw site.wrong("a " + manager.getClass().getName() + " does not tell when it commits");
            }
            return new Target(manager, Transactions.of(configurable), rows);
        });
    }

    private static boolean leavesItsCaller(int propagation) {
        return propagation == TransactionDefinition.PROPAGATION_REQUIRES_NEW
                || propagation == TransactionDefinition.PROPAGATION_NOT_SUPPORTED
                || propagation == TransactionDefinition.PROPAGATION_NEVER;
    }

    /** Under the wrong manager, statements would commit by themselves before their keys are put. So none is guessed. */
    private PlatformTransactionManager manager(ListableBeanFactory beans, @Nullable TransactionAttribute own) {
        String qualifier = own == null ? null : own.getQualifier();
        if (qualifier != null && StringUtils.hasText(qualifier)) {
            return BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, PlatformTransactionManager.class, qualifier);
        }
        List<String> names =
                List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, PlatformTransactionManager.class));
        if (names.size() != 1) {
            throw site.wrong(
                    names.isEmpty()
                            ? "the application has no PlatformTransactionManager"
                            : "name its transaction manager, one of " + names + ", with @Transactional(\"name\")");
        }
        PlatformTransactionManager only = beans.getBean(PlatformTransactionManager.class);
        for (GuardWrite write : site.writes()) {
            if (beans.containsBean(Catalog.GUARDS + write.guard())
                    && !beans.getBean(Databases.class).isManagedBy(only, write.guard())) {
                throw site.wrong(
                        ("the transaction manager %s is not on the data source of guard \"%s\". Define one that"
                                        + " is, and name it with @Transactional(\"name\"). If this one does reach the guard's"
                                        + " table, name it.")
                                .formatted(names, write.guard()));
            }
        }
        return only;
    }

    void resolve() {
        target.get();
    }

    /** Whether all its guards follow a change log, and so have no reason to refuse or roll back a write. */
    boolean follows() {
        return target.get().follows();
    }

    @Nullable
    Object invoke(MethodInvocation call) throws Throwable {
        Target to = target.get();
        boolean synchronizing = TransactionSynchronizationManager.isSynchronizationActive();
        TransactionStatus status = to.manager.getTransaction(definition);
        Unit unit = status.isNewTransaction() || synchronizing ? to.transactions.current() : null;
        Object result;
        try {
            if ((unit == null || unit.hasEnded()) && !to.follows()) {
                throw site.wrong("the transaction that it would join has ended, or was not begun by its transaction"
                        + " manager. Give it one of its own, with @Transactional(propagation = REQUIRES_NEW).");
            }
            result = unit == null || unit.hasEnded() ? call.proceed() : proceed(call, to.rows, unit);
        } catch (Throwable failure) {
            try {
                if (to.follows() && !status.isNewTransaction()) {
                    to.manager.commit(status); // Only leaves the transaction. Its owner's rollback rules decide.
                } else {
                    rollBack(to.manager, status);
                }
            } catch (RuntimeException alsoBroken) {
                failure.addSuppressed(alsoBroken);
            }
            throw failure;
        }
        to.manager.commit(status);
        return result;
    }

    private static @Nullable Object proceed(MethodInvocation call, List<Rows> annotations, Unit unit) throws Throwable {
        annotations.stream().filter(rows -> !rows.follows()).forEach(rows -> unit.touch(rows.guardName()));
        List<Rows.Written> calls = annotations.stream()
                .map(rows -> rows.begin(call.getArguments()))
                .toList();
        Object result = call.proceed();
        for (Rows.Written written : calls) {
            unit.add(written.returned(result));
        }
        return result;
    }

    private void rollBack(PlatformTransactionManager manager, TransactionStatus status) {
        status.setRollbackOnly(); // Holds even where a participant's failure is set not to doom its caller.
        manager.rollback(status);
        if (transactional) {
            // Or a checked exception would lead to a commit, whose UnexpectedRollbackException would hide it.
            TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
        }
    }
}
