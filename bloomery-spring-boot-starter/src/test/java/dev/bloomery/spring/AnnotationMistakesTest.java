package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.bloomery.KeyType;
import dev.bloomery.guard.Guard;
import dev.bloomery.testkit.TestDatabase;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

/** Each of these would leave a method unguarded, or fail at its first call. */
@SuppressWarnings({"UnusedMethod", "UnusedVariable"})
class AnnotationMistakesTest {
    private static final TestDatabase DATABASE = Contexts.postgres("CREATE TABLE item (id serial, code text)");

    private final ApplicationContextRunner runner = Contexts.on(DATABASE)
            .withPropertyValues("bloomery.single-process=true")
            .withPropertyValues(Contexts.guard("items", "item", "id,code"));

    static class UnknownGuard {
        @GuardWrite(guard = "itmes", row = "#id")
        public void write(long id) {}
    }

    static class UnknownColumn {
        @GuardRead(guard = "items", column = "name")
        public String read(String name) {
            return name;
        }
    }

    static class NoColumn {
        @GuardRead(guard = "items")
        public String read(String name) {
            return name;
        }
    }

    static class NoKey {
        @GuardRead(guard = "items", column = "code")
        public String read(String code, int page) {
            return code;
        }
    }

    static class Misspelt {
        @GuardRead(guard = "items", column = "code", key = "#cdoe.trim()")
        public String read(String code) {
            return code;
        }
    }

    static class BadSyntax {
        @GuardWrite(guard = "items", row = "{id: #id")
        public void write(long id) {}
    }

    static class NoResult {
        @GuardWrite(guard = "items")
        public void write(long id) {}
    }

    static class UnknownNullable {
        @GuardWrite(guard = "items", row = "#id", nullable = "name")
        public void write(long id) {}
    }

    static class NullableId {
        @GuardWrite(guard = "items", row = "#row", nullable = "id")
        public void write(Map<String, Object> row) {}
    }

    static class RowCount {
        @GuardWrite(guard = "items")
        public int insert(Map<String, Object> row) {
            return 1;
        }
    }

    static class RowCounts {
        @GuardWrite(guard = "items")
        public int[] insert(Map<String, Object> row) {
            return new int[] {1};
        }
    }

    static class Private {
        @GuardWrite(guard = "items", row = "#id")
        private void write(long id) {}
    }

    static class Final {
        @GuardWrite(guard = "items", row = "#id")
        public final void write(long id) {}
    }

    static class Later {
        @GuardWrite(guard = "items", row = "#id")
        public CompletableFuture<Long> write(long id) {
            return new CompletableFuture<>();
        }
    }

    static class Reactive {
        @GuardRead(guard = "items", column = "id")
        public Mono<String> read(long id) {
            return Mono.empty();
        }
    }

    static class NoEmptyValue {
        @GuardRead(guard = "items", column = "id")
        public int read(int id) {
            return id;
        }
    }

    static class Both {
        @GuardRead(guard = "items", column = "id")
        @GuardWrite(guard = "items")
        public String write(long id) {
            return "";
        }
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(UnknownGuard.class, "no guard \"itmes\", only [items]"),
                arguments(UnknownColumn.class, "one of [id, code]"),
                arguments(NoColumn.class, "one of [id, code]"),
                arguments(NoKey.class, "key is required"),
                arguments(Misspelt.class, "uses #cdoe, but there are only [a0, code, p0]"),
                arguments(BadSyntax.class, "{id: #id"),
                arguments(NoResult.class, "uses #result"),
                arguments(UnknownNullable.class, "nullable is [name]"),
                arguments(NullableId.class, "that column is NOT NULL"),
                arguments(RowCount.class, "usually a count of rows"),
                arguments(RowCounts.class, "usually a count of rows"),
                arguments(Private.class, "private, static or final"),
                arguments(Final.class, "private, static or final"),
                arguments(Later.class, "before it returns"),
                arguments(Reactive.class, "before it returns"),
                arguments(NoEmptyValue.class, "no int to return"),
                arguments(Both.class, "would skip the write"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void theStartUpFailsAndNamesTheMethod(Class<?> bean, String reason) {
        runner.withBean(bean)
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains(" on " + bean.getName() + ".", reason));
    }

    public interface Repository {
        @GuardWrite(guard = "items", row = "#row")
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void save(Map<String, Object> row);
    }

    @Test
    void aRepositoryMayNotCommitByItself() {
        Repository repository = (Repository) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Repository.class}, (proxy, method, arguments) -> null);
        runner.withBean(Repository.class, () -> repository)
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains("Repository.save", "would commit before"));
    }

    static class Ambiguous {
        @GuardWrite(guard = "keys", row = "#name")
        public void write(String name) {}
    }

    @Test
    void twoGuardsOfOneNameAreRefused() {
        Supplier<Guard> unnamed = () -> Guard.builder(KeyType.strings(), new ReadTest.Documents())
                .singleProcess()
                .build();
        runner.withBean("first", Guard.class, unnamed)
                .withBean("second", Guard.class, unnamed)
                .withBean(Ambiguous.class)
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains("Ambiguous.write", "several guards"));
    }

    static class TwoManagers {
        @Bean
        @Primary
        JdbcTransactionManager other(DataSource dataSource) {
            return new JdbcTransactionManager(new DelegatingDataSource(dataSource));
        }

        @Bean
        JdbcTransactionManager items(DataSource dataSource) {
            return new JdbcTransactionManager(dataSource);
        }
    }

    static class Undecided {
        @GuardWrite(guard = "items", row = "{id: #id, code: 'a'}")
        public void write(long id) {}
    }

    static class Decided {
        @GuardWrite(guard = "items", row = "{id: #id, code: 'a'}")
        @Transactional("items")
        public void write(long id) {}
    }

    @Test
    void oneOfSeveralTransactionManagersMustBeNamed() {
        ApplicationContextRunner two = runner.withUserConfiguration(TwoManagers.class);
        two.withBean(Undecided.class)
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains("Undecided.write", "[other, items]"));
        two.withBean(Decided.class).run(context -> {
            Contexts.awaitLive(context);
            context.getBean(Decided.class).write(7);
            assertThat(Contexts.rejects(context, "items", "id", 7)).isFalse();
        });
    }

    /** Boot makes a transaction manager only for the primary data source. On the other, each statement commits. */
    @Test
    void theOnlyTransactionManagerMustBeOnTheGuardsDataSource() {
        Supplier<DataSource> source =
                () -> new DriverManagerDataSource(DATABASE.url(), DATABASE.user(), DATABASE.password());
        runner.withBean("main", DataSource.class, source, definition -> definition.setPrimary(true))
                .withBean("second", DataSource.class, source)
                .withPropertyValues("bloomery.guards.items.data-source=second")
                .withBean(Undecided.class)
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains("Undecided.write", "not on the data source of guard \"items\""));
    }

    @Test
    void aBeanThatIsCreatedTooEarlyForAProxyIsRefused() {
        runner.withBean(Undecided.class)
                .withBean(BeanFactoryPostProcessor.class, () -> beans -> beans.getBean(Undecided.class))
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains("Undecided.write", "has no proxy"));
        // This is how a test's mock gets in.
        runner.withBean(BeanFactoryPostProcessor.class, () -> beans -> beans.registerSingleton("mock", new Undecided()))
                .run(context -> assertThat(context.getStartupFailure()).isNull());
    }
}
