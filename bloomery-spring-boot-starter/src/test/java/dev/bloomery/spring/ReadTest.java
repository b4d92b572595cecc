package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.KeyType;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.KeySource;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

class ReadTest {
    private static final AtomicInteger QUERIES = new AtomicInteger();
    private static volatile Runnable afterQuery;
    private static volatile String viewer;

    @EnableCaching
    static class CacheLast {}

    @EnableCaching(order = Ordered.HIGHEST_PRECEDENCE)
    static class CacheFirst {}

    interface Named {
        @GuardRead(guard = "people", column = "name", key = "#name.trim()")
        Optional<String> inherited(String name);
    }

    abstract static class Finder<R> {
        abstract R load(String name);

        @GuardRead(guard = "people", column = "name")
        public R generic(String name) {
            return load(name);
        }
    }

    static class People extends Finder<Optional<String>> implements Named {
        private final JdbcTemplate jdbc;

        People(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        private List<String> query(String name) {
            QUERIES.incrementAndGet();
            List<String> towns = jdbc.queryForList("SELECT town FROM person WHERE name = ?", String.class, name);
            afterQuery.run();
            return towns;
        }

        @GuardWrite(guard = "people", row = "{name: #name, town: #town}")
        public void add(String name, String town) {
            jdbc.update("INSERT INTO person VALUES (?, ?)", name, town);
        }

        @Override
        Optional<String> load(String name) {
            return query(name).stream().findFirst();
        }

        @GuardRead(guard = "people", column = "name")
        @Cacheable("array")
        public String[] array(String name) {
            return query(name).toArray(String[]::new);
        }

        @Override
        public Optional<String> inherited(String name) {
            return query(name.trim()).stream().findFirst();
        }

        @GuardRead(guard = "people", column = "name")
        public String nullable(String name) {
            return query(name).stream().findFirst().orElse(null);
        }

        @GuardRead(guard = "people", column = "name")
        public Set<String> set(String name) {
            return Set.copyOf(query(name));
        }

        @GuardRead(guard = "people", column = "name+town", key = "{#name, #p1}")
        public boolean livesIn(String name, String town) {
            return query(name).contains(town);
        }

        @GuardRead(guard = "people", column = "name")
        public String failing(String name) throws IOException {
            throw new IOException(name);
        }

        @GuardRead(guard = "people", column = "name")
        @Cacheable("town")
        @Transactional
        public Optional<String> cached(String name) {
            return query(name).stream().findFirst();
        }

        @GuardRead(guard = "people", column = "name")
        @Cacheable(cacheNames = "towns", sync = true)
        public List<String> cachedInSync(String name) {
            return query(name);
        }

        @Cacheable("town")
        public Optional<String> unguarded(String name) {
            return query(name).stream().findFirst();
        }

        @GuardRead(guard = "people", column = "name", cacheAbsences = true)
        public List<String> remembering(String name) {
            return query(name);
        }

        @GuardRead(guard = "people", column = "name", key = "#name", cacheAbsences = true)
        public boolean rememberingIn(String name, String town) {
            return query(name).contains(town);
        }

        @GuardRead(guard = "people", column = "name", key = "#name")
        @Cacheable(cacheNames = "visible", keyGenerator = "byViewer")
        public String visible(String name) {
            return query(name).contains(viewer) ? name : null;
        }

        @GuardRead(guard = "people", column = "name")
        @Cacheable(cacheNames = "values", unless = "#result == null")
        public String onlyValues(String name) {
            return query(name).stream().findFirst().orElse(null);
        }
    }

    /** One class, whose beans run different queries. */
    static class Search {
        private final Predicate<String> query;

        Search(Predicate<String> query) {
            this.query = query;
        }

        @GuardRead(guard = "people", column = "name", cacheAbsences = true)
        public boolean finds(String name) {
            return query.test(name);
        }
    }

    private ApplicationContextRunner runner;

    @BeforeEach
    void aTableWithADeletedKey(@TempDir Path folder) throws SQLException {
        afterQuery = () -> {};
        TestDatabase database = TestDatabase.sqlite(folder.resolve("people.db"))
                .execute(
                        "PRAGMA journal_mode = WAL",
                        "CREATE TABLE person (name text, town text)",
                        "INSERT INTO person VALUES ('ada', 'London'), ('ghost', 'Nowhere')");
        runner = Contexts.on(database)
                .withBean(People.class)
                .withBean("byViewer", KeyGenerator.class, () -> (target, method, arguments) -> viewer + arguments[0])
                .withPropertyValues("bloomery.guards.people.absence-lifetime=1h")
                .withBean(CacheManager.class, CaffeineCacheManager::new)
                .withPropertyValues("bloomery.single-process=true")
                .withPropertyValues(Contexts.guard("people", "person", "name, name + town"));
    }

    private interface Check {
        void run(People people, ApplicationContext context) throws Exception;
    }

    /** The filter has "ghost" and the table does not, as with a false positive. */
    private void run(Class<?> caching, Check check) {
        runner.withUserConfiguration(caching).run(context -> {
            Contexts.awaitLive(context);
            context.getBean(JdbcTemplate.class).update("DELETE FROM person WHERE name = 'ghost'");
            QUERIES.set(0);
            check.run(context.getBean(People.class), context);
        });
    }

    @Test
    void anAbsentKeyGivesTheTypesEmptyValueWithoutACall() {
        run(CacheLast.class, (people, context) -> {
            assertThat(people.inherited(" bob ")).isEmpty();
            assertThat(people.nullable("bob")).isNull();
            assertThat(people.set("bob")).isEmpty();
            assertThat(people.generic("bob")).isEmpty();
            assertThat(people.array("bob")).isEmpty();
            assertThat(people.cachedInSync("bob")).isEmpty();
            assertThat(people.livesIn("ada", "Paris")).isFalse();
            assertThat(people.failing("bob")).isNull();
            assertThat(QUERIES).hasValue(0);
        });
    }

    @Test
    void otherKeysReachTheMethod() {
        run(CacheLast.class, (people, context) -> {
            assertThat(people.inherited(" ada ")).contains("London");
            assertThat(people.nullable("ada")).isEqualTo("London");
            assertThat(people.livesIn("ada", "London")).isTrue();
            assertThat(people.nullable(null)).isNull();
            assertThat(QUERIES).hasValue(4);
            assertThatThrownBy(() -> people.failing("ada")).isExactlyInstanceOf(IOException.class);
        });
    }

    @ParameterizedTest
    @ValueSource(classes = {CacheLast.class, CacheFirst.class})
    void theCacheKeepsValuesAndNoAbsence(Class<?> caching) {
        run(caching, (people, context) -> {
            for (String name : List.of("ada", "ada", "bob", "ghost")) {
                people.cached(name);
                people.cachedInSync(name);
            }
            assertThat(QUERIES).as("ada and ghost, once for each method").hasValue(4);
            assertThat(Contexts.table(context, "people").column("name").stats().lookups())
                    .as("the guard is ahead of the cache")
                    .isEqualTo(8);
            CacheManager caches = context.getBean(CacheManager.class);
            for (String cache : List.of("town", "towns")) {
                assertThat(caches.getCache(cache).get("bob")).isNull();
                assertThat(caches.getCache(cache).get("ghost")).isNull();
            }

            assertThat(people.array("ghost")).isEmpty();
            people.add("bob", "Paris");
            people.add("ghost", "Rome");
            assertThat(people.array("ghost")).containsExactly("Rome");
            assertThat(people.cached("bob")).contains("Paris");
            assertThat(people.cached("ghost")).contains("Rome");
            assertThat(people.cachedInSync("ghost")).containsExactly("Rome");
        });
    }

    @Test
    void anAbsenceThatAnotherMethodCachedIsNotServed() {
        run(CacheLast.class, (people, context) -> {
            assertThat(people.unguarded("bob")).isEmpty();
            people.add("bob", "Paris");
            assertThat(people.unguarded("bob")).as("Spring's own stale absence").isEmpty();
            assertThat(people.cached("bob")).contains("Paris");
        });
    }

    @Test
    void anAbsenceDoesNotDoomTheCallersTransaction() {
        run(
                CacheLast.class,
                (people, context) -> context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                    assertThat(people.cached("ghost")).isEmpty();
                    assertThat(status.isRollbackOnly()).isFalse();
                }));
    }

    @Test
    void aRowInsertedJustAfterAQueryIsFoundByTheNext() {
        run(CacheLast.class, (people, context) -> {
            afterQuery = () -> {
                afterQuery = () -> {};
                CompletableFuture.runAsync(() -> people.add("ghost", "Rome")).join();
            };
            assertThat(people.remembering("ghost")).isEmpty();
            assertThat(people.remembering("ghost")).containsExactly("Rome");
        });
    }

    @Test
    void aFalsePositiveCostsOneQueryIfAbsencesAreCached() {
        run(CacheLast.class, (people, context) -> {
            context.getBean(TransactionTemplate.class).executeWithoutResult(status -> people.remembering("ghost"));
            for (int i = 0; i < 100; i++) {
                assertThat(people.remembering("ghost")).isEmpty();
            }
            assertThat(QUERIES).as("one in the transaction, which is not kept").hasValue(2);
            people.add("ghost", "Rome");
            assertThat(people.remembering("ghost")).containsExactly("Rome");
        });
    }

    @Test
    void anAbsenceIsNotSharedWithAnotherBeanOrWithOtherArguments() {
        runner = runner.withBean("active", Search.class, () -> new Search(name -> false))
                .withBean("any", Search.class, () -> new Search(name -> true));
        run(CacheLast.class, (people, context) -> {
            assertThat(context.getBean("active", Search.class).finds("ada")).isFalse();
            assertThat(context.getBean("any", Search.class).finds("ada")).isTrue();

            assertThat(people.rememberingIn("ada", "Paris")).isFalse();
            assertThat(people.rememberingIn("ada", "Paris")).isFalse();
            assertThat(people.rememberingIn("ada", "London")).isTrue();
            assertThat(QUERIES).hasValue(2);
        });
    }

    @Test
    void aRowThatACachedMethodHidesCostsTwoQueriesAndNoRebuild() {
        run(CacheLast.class, (people, context) -> {
            viewer = "Paris";
            for (int i = 0; i < 500; i++) {
                assertThat(people.visible("ada")).isNull();
            }
            assertThat(QUERIES).hasValue(2);
            assertThat(Contexts.table(context, "people").column("name").stats().falsePositives())
                    .as("too few to look like a worn filter")
                    .isEqualTo(2);

            viewer = "London";
            assertThat(people.visible("ada"))
                    .as("under another key of the cache")
                    .isEqualTo("ada");
        });
    }

    @Test
    void aCachedAbsenceEndsWithAnEvictionOrAWrite() {
        run(CacheLast.class, (people, context) -> {
            viewer = "Paris";
            for (int i = 0; i < 5; i++) {
                assertThat(people.visible("ada")).isNull();
                assertThat(people.cachedInSync("ghost")).isEmpty();
            }
            assertThat(QUERIES).hasValue(4);

            context.getBean(JdbcTemplate.class).update("UPDATE person SET town = 'Paris'");
            context.getBean(CacheManager.class).getCache("visible").clear();
            assertThat(people.visible("ada")).isEqualTo("ada");

            people.add("ghost", "Rome");
            for (int i = 0; i < 5; i++) {
                assertThat(people.cachedInSync("ghost")).containsExactly("Rome");
            }
            assertThat(QUERIES)
                    .as("the value has taken the place of the absence")
                    .hasValue(7);
        });
    }

    @Test
    void noAbsenceIsKeptWhereTheCacheIsToldNotTo() {
        run(CacheLast.class, (people, context) -> {
            for (int i = 0; i < 5; i++) {
                assertThat(people.onlyValues("ghost")).isNull();
            }
            assertThat(QUERIES).hasValue(5);
            assertThat(context.getBean(CacheManager.class).getCache("values").get("ghost"))
                    .isNull();
        });
    }

    static class Documents implements KeySource<String> {
        @Autowired
        Reader reader;

        @Override
        public long count() {
            return 1;
        }

        @Override
        public void scan(Consumer<String> keys) {
            keys.accept("manual");
        }

        @Override
        public boolean contains(String key) {
            return key.equals("manual");
        }
    }

    static class Reader {
        @Autowired
        Documents documents;

        @GuardRead(guard = "documents")
        public String read(String name) {
            return "text of " + name;
        }
    }

    @Test
    void theApplicationsOwnGuardServesEvenInACycleOfBeans() {
        Contexts.bare()
                .withAllowCircularReferences(true)
                .withBean(Reader.class)
                .withBean(Documents.class)
                .withBean(
                        Guard.class,
                        () -> Guard.builder(KeyType.strings(), new Documents())
                                .name("documents")
                                .fpp(1e-7)
                                .singleProcess()
                                .build())
                .run(context -> {
                    Contexts.awaitLive(context);
                    Reader reader = context.getBean(Documents.class).reader;
                    assertThat(reader.read("manual")).isEqualTo("text of manual");
                    assertThat(reader.read("other")).isNull();
                });
    }
}
