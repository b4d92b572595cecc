package dev.bloomery.checks;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of docs/architecture.md. */
class LayeringTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("dev.bloomery");

    @ParameterizedTest
    @CsvSource(textBlock = """
            jni,
            guard,
            changelog,  guard
            dedup,
            redis,      guard dedup
            rocketmq,   dedup
            kafka,      dedup
            spark,
            micrometer, guard dedup redis rocketmq
            spring,     guard changelog dedup redis rocketmq kafka micrometer
            cli,        guard changelog redis
            """)
    void aModuleUsesOnlyTheCoreAndThoseBelowIt(String module, String below) {
        requireLayer("dev.bloomery.", module, "internal " + (below == null ? "" : below));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            key,
            store,
            layout, store
            table,  store layout
            kernel, key store layout table
            kind,   key store layout table kernel
            format, key store layout table kind
            runtime,
            """)
    void theCoreKeepsKeysLayoutsAndStoresApart(String part, String below) {
        requireLayer("dev.bloomery.internal.", part, below == null ? "" : below);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            bloom,
            counting, bloom
            cuckoo,
            fuse,
            growing,
            window,   growing
            """)
    void aKindOfFilterUsesOnlyTheKindThatItIsBuiltOn(String kind, String below) {
        requireLayer("dev.bloomery.internal.kind.", kind, below == null ? "" : below);
    }

    /** The two share a package prefix, and an application has only one of them. */
    @Test
    void theTwoRocketMqModulesDoNotUseEachOther() {
        for (List<String> pair : List.of(List.of("rocketmq", "rocketmq.grpc"), List.of("rocketmq.grpc", "rocketmq"))) {
            noClasses()
                    .that(resideInAnyPackage("dev.bloomery." + pair.get(0)))
                    .should()
                    .dependOnClassesThat(resideInAnyPackage("dev.bloomery." + pair.get(1)))
                    .check(CLASSES);
        }
    }

    /** Of the packages under {@code prefix}, {@code layer} may use only itself and the others that are named. */
    private static void requireLayer(String prefix, String layer, String others) {
        String[] allowed = Stream.of((layer + " " + others).split(" "))
                .map(name -> prefix + name + "..")
                .toArray(String[]::new);
        noClasses()
                .that(resideInAnyPackage(prefix + layer + ".."))
                .should()
                .dependOnClassesThat(resideInAnyPackage(prefix + "*..").and(not(resideInAnyPackage(allowed))))
                .check(CLASSES);
    }

    /** The compiler checks this only between modules that both have a module-info.java. */
    @Test
    void aModuleUsesOnlyTheInternalPackagesThatAreExportedToIt() throws IOException {
        JavaModules modules = new JavaModules(Page.ROOT);
        assertThat(CLASSES.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> !modules.allows(
                                use.getOriginClass().getPackageName(),
                                use.getTargetClass().getPackageName()))
                        .map(Dependency::getDescription))
                .as("use the owner's API, or name the user after \"exports ... to\" in the owner's module-info.java")
                .isEmpty();
    }

    @Test
    void everyPackageOfTheApiIsExported() throws IOException {
        JavaModules modules = new JavaModules(Page.ROOT);
        assertThat(CLASSES.stream()
                        .map(JavaClass::getPackageName)
                        .distinct()
                        .filter(name -> !name.matches(".*\\.(internal|jni|testkit)\\b.*") && !modules.showsToAll(name)))
                .as("export the package in its module-info.java, or move it under \"internal\"")
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            dev.bloomery.redis.guard,     dev.bloomery.internal.kind.bloom,   true
            dev.bloomery.guard,           dev.bloomery.guard.internal.sql,    true
            dev.bloomery.redis.guard,     dev.bloomery.internal.store,        false
            dev.bloomery.dedup,           dev.bloomery.internal.kernel,       false
            dev.bloomery.cli.sql,         dev.bloomery.guard.internal.sql,    false
            dev.bloomery.spring.internal, dev.bloomery.guard.internal.read,   false
            dev.bloomery.cli,             dev.bloomery.changelog.internal,    false
            """)
    void theExportsAreReadCorrectly(String user, String used, boolean allowed) throws IOException {
        assertThat(new JavaModules(Page.ROOT).allows(user, used)).isEqualTo(allowed);
    }

    @Test
    void theCommandLineAndTheStarterUseOnlyTheGuardsApi() {
        noClasses()
                .that(resideInAnyPackage("dev.bloomery.cli..", "dev.bloomery.spring.."))
                .should()
                .dependOnClassesThat(resideInAnyPackage("dev.bloomery.guard.internal.."))
                .check(CLASSES);
    }

    @Test
    void theCoreNeedsOnlyHash4j() {
        noClasses()
                .that(resideInAnyPackage("dev.bloomery", "dev.bloomery.internal.."))
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages(
                        "",
                        "dev.bloomery",
                        "dev.bloomery.internal..",
                        "java..",
                        "javax.crypto..",
                        "com.sun.management..",
                        "jdk.incubator.vector..",
                        "org.jspecify..",
                        "com.dynatrace.hash4j..")
                .check(CLASSES);
    }

    @Test
    void thePublicApiShowsNoInternalType() {
        assertThat(CLASSES.stream()
                        .filter(type -> isVisible(type.getModifiers()) && isApi(type))
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> isVisible(member.getModifiers()))
                        .filter(member -> member.getAllInvolvedRawTypes().stream()
                                .anyMatch(type -> type.getPackageName().contains(".internal")))
                        .map(JavaMember::getFullName))
                .isEmpty();
    }

    private static boolean isApi(JavaClass type) {
        return !type.getPackageName().matches(".*\\.(internal|jni|spi|cli|testkit)\\b.*");
    }

    private static boolean isVisible(Set<JavaModifier> modifiers) {
        return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
    }
}
