package dev.bloomery.spring.internal.beans;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.spring.internal.Catalog;
import dev.bloomery.spring.internal.beans.BeansConfiguration.Events;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Registers a bean for each entry. Its name is the entry's path, so it clashes with none of the application's. */
final class Definitions implements ImportBeanDefinitionRegistrar {
    private final Environment environment;
    private final BeanFactory beans;

    Definitions(Environment environment, BeanFactory beans) {
        this.environment = environment;
        this.beans = beans;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        BloomeryProperties all = Binder.get(environment)
                .bindOrCreate(
                        "bloomery",
                        Bindable.of(BloomeryProperties.class),
                        new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        registry.registerBeanDefinition(
                "bloomeryProperties", new RootBeanDefinition(BloomeryProperties.class, () -> all));

        all.filters().forEach((name, properties) -> {
            Section section = new Section(Catalog.FILTERS, name);
            FilterRecipe recipe =
                    new FilterRecipe(section, properties, new Home(section, properties.singleProcess(), all, beans));
            register(registry, section, recipe.type(), recipe::create);
        });
        all.guards().forEach((name, properties) -> {
            Section section = new Section(Catalog.GUARDS, name);
            GuardRecipe recipe = new GuardRecipe(
                    section, properties, all, new Home(section, properties.singleProcess(), all, beans));
            register(
                    registry,
                    section,
                    ResolvableType.forClass(GuardedTable.class),
                    () -> recipe.create(
                            beans, environment, beans.getBean(Events.class).publisher()));
        });
        all.deduplicators().forEach((name, properties) -> {
            Section section = new Section(Catalog.DEDUPLICATORS, name);
            DedupRecipe recipe =
                    new DedupRecipe(section, properties, new Home(section, properties.singleProcess(), all, beans));
            register(registry, section, ResolvableType.forClass(Deduplicator.class), () -> recipe.create(beans));
        });
    }

    private static void register(
            BeanDefinitionRegistry registry, Section section, ResolvableType type, Supplier<?> create) {
        RootBeanDefinition definition = new RootBeanDefinition();
        definition.setTargetType(type);
        definition.setInstanceSupplier(create);
        definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, section.name()));
        definition.setDestroyMethodName(AbstractBeanDefinition.INFER_METHOD);
        definition.setLazyInit(false); // Wrong settings must fail at start-up, even under lazy initialization.
        registry.registerBeanDefinition(section.prefix() + section.name(), definition);
    }
}
