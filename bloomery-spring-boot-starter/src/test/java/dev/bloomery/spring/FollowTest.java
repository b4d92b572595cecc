package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bloomery.guard.FeedStats;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.MethodInvoker;

/** Guards that follow PostgreSQL's change log. */
class FollowTest {
    private final TestDatabase database =
            Contexts.postgres("CREATE TABLE item (id int PRIMARY KEY, code text, deleted bool NOT NULL DEFAULT false)");

    private final ApplicationContextRunner runner = following(Contexts.on(database));

    private static ApplicationContextRunner following(ApplicationContextRunner runner) {
        return runner.withBean(Items.class)
                .withPropertyValues("bloomery.follow=true")
                .withPropertyValues(Contexts.guard("item", "item", "id"));
    }

    static class Items {
        private final JdbcTemplate jdbc;

        Items(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @GuardRead(guard = "item")
        public boolean has(int id) {
            return jdbc.queryForObject("SELECT count(*) FROM item WHERE id = ? AND NOT deleted", Integer.class, id) > 0;
        }

        @GuardRead(guard = "item")
        @Cacheable("codes")
        public Optional<String> code(int id) {
            return jdbc.queryForList("SELECT code FROM item WHERE id = ? AND NOT deleted", String.class, id).stream()
                    .findFirst();
        }

        @GuardWrite(guard = "item", row = "#id")
        public void add(int id) {
            jdbc.update("INSERT INTO item (id) VALUES (?)", id);
        }

        @GuardWrite(guard = "item", row = "#row", nullable = "id")
        public void addNaming(int id, Object row) {
            add(id);
        }

        @GuardWrite(guard = "item")
        public int addAndCount(int id) {
            add(id);
            return 1;
        }

        @GuardWrite(guard = "item", row = "#id")
        @Transactional
        public void addAndThrow(int id) throws IOException {
            add(id);
            throw new IOException("a checked exception commits");
        }

        @GuardWrite(guard = "item", row = "#id")
        public void addTwice(int id) {
            add(id);
            add(id);
        }
    }

    private static GuardStats stats(ApplicationContext context) {
        return Contexts.table(context, "item").column("id").stats();
    }

    private static FeedStats feed(ApplicationContext context) {
        return Contexts.table(context, "item").feedStats().orElseThrow();
    }

    private static void awaitRejection(ApplicationContext context, int id) {
        await().atMost(Contexts.PATIENCE).pollInSameThread().until(() -> {
            long before = stats(context).rejections();
            return !context.getBean(Items.class).has(id) && stats(context).rejections() > before;
        });
    }

    private static Object call(Object bean, String method) throws Exception {
        MethodInvoker invoker = new MethodInvoker();
        invoker.setTargetObject(bean);
        invoker.setTargetMethod(method);
        invoker.prepare();
        return invoker.invoke();
    }

    /** The health indicator's type differs between Boot 3 and 4. */
    @SuppressWarnings("unchecked")
    private static Map<String, Object> feedInHealth(ApplicationContext context) throws Exception {
        Object details = call(call(context.getBean("bloomeryHealthIndicator"), "health"), "getDetails");
        return ((Map<String, Map<String, Map<String, Map<String, Object>>>>) details)
                .get("guards")
                .get("item")
                .get("feed");
    }

    @Test
    void onePropertyCoversEveryWriterWithoutRedis() {
        runner.run(context -> {
            Items items = context.getBean(Items.class);
            awaitRejection(context, 1);
            for (int id = 1; id <= 20; id++) {
                assertThat(items.has(id)).isFalse();
                database.execute("INSERT INTO item (id) VALUES (" + id + ")");
                assertThat(items.has(id)).isTrue();
            }
            assertThat(feedInHealth(context))
                    .containsEntry("kind", "CHANGE_LOG")
                    .containsEntry("leader", true)
                    .containsKeys("lagMillis", "rows", "barrierWaits", "barrierTimeouts", "resyncs")
                    .hasEntrySatisfying(
                            "barriers", count -> assertThat((Long) count).isPositive());

            TransactionTemplate transaction =
                    new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
            awaitRejection(context, 30);
            transaction.executeWithoutResult(status -> {
                context.getBean(JdbcTemplate.class).update("INSERT INTO item (id) VALUES (30)");
                assertThat(items.has(30)).as("a transaction's own row").isTrue();
            });
            transaction.setReadOnly(true);
            transaction.executeWithoutResult(status -> awaitRejection(context, 31));
        });
    }

    @Test
    void healthShowsTheLagOfACatchUp() {
        Contexts.on(database)
                .withPropertyValues(Contexts.guard("item", "item", "id"))
                .withPropertyValues(
                        "bloomery.follow=true",
                        "bloomery.guards.item.follow=false",
                        "bloomery.single-process=true",
                        "bloomery.guards.item.catch-up.column=id",
                        "bloomery.guards.item.catch-up.interval=50ms",
                        "bloomery.guards.item.catch-up.lateness=100ms")
                .run(context -> assertThat(feedInHealth(context))
                        .containsEntry("kind", "CATCH_UP")
                        .containsKey("lagMillis")
                        .doesNotContainKey("barriers"));
    }

    @Test
    void aSoftDeletedRowIsAskedForRarelyAndFoundOnceItIsRestored() throws Exception {
        database.execute("INSERT INTO item VALUES (7, 'kettle', true)");
        runner.withUserConfiguration(ReadTest.CacheLast.class)
                .withBean(CacheManager.class, CaffeineCacheManager::new)
                .run(context -> {
                    Items items = context.getBean(Items.class);
                    await().atMost(Contexts.PATIENCE)
                            .until(() ->
                                    items.code(7).isEmpty() && stats(context).absenceHits() > 3);
                    database.execute("UPDATE item SET deleted = false");
                    assertThat(items.code(7)).contains("kettle");
                    assertThat(items.code(7)).contains("kettle");
                    assertThat(context.getBean(CacheManager.class)
                                    .getCache("codes")
                                    .get(7, String.class))
                            .isEqualTo("kettle");
                });
    }

    @Test
    void noWriteFailsBecauseOfItsAnnotationOrOfRedis() throws Exception {
        try (RedisServer redis = RedisServer.start()) {
            Contexts.with(redis, runner).run(context -> {
                Items items = context.getBean(Items.class);
                awaitRejection(context, 1);
                assertThat(redis.call("KEYS", "*item*"))
                        .as("it is shared")
                        .asString()
                        .contains("bloomery");
                items.addNaming(1, null);
                items.addNaming(2, Map.of());
                items.addNaming(3, new Object());
                items.addNaming(4, 1.5);
                items.addAndCount(5);
                assertThatThrownBy(() -> items.addAndThrow(6)).isInstanceOf(IOException.class);
                assertThatThrownBy(() -> items.addTwice(-1)).hasMessageContaining("duplicate key");
                assertThat(items.has(-1))
                        .as("the method still has a transaction")
                        .isFalse();

                redis.kill();
                items.add(7);
                assertThat(List.of(1, 2, 3, 4, 5, 6, 7)).allMatch(items::has);
            });
        }
    }

    @Test
    void underAStatedStalenessNoLookupWaitsAndAnAnnotatedWriteIsFoundAtOnce() {
        Contexts.with(Contexts.redis(), runner)
                .withPropertyValues("bloomery.change-log.shared=false")
                .withPropertyValues(
                        "bloomery.guards.item.max-staleness=1m", "bloomery.guards.item.max-barrier-wait=30s")
                .run(context -> {
                    Items items = context.getBean(Items.class);
                    awaitRejection(context, 1);
                    long waits = feed(context).barrierWaits();
                    for (int id = 1; id <= 20; id++) {
                        assertThat(items.has(id)).isFalse();
                        items.add(id);
                        assertThat(items.has(id)).isTrue();
                    }
                    assertThat(feed(context).barrierWaits()).isEqualTo(waits);
                    assertThat(context.getBeanFactory().containsSingleton("bloomeryRedisGuardStore"))
                            .isFalse();
                });
    }

    @Test
    void anotherUserReadsTheLogAndNoErrorShowsAPassword() throws Exception {
        String user = "u" + UUID.randomUUID().toString().replace("-", "");
        database.execute(
                "CREATE ROLE " + user + " LOGIN PASSWORD 'sesame'", "CREATE PUBLICATION bloomery FOR TABLE item");
        ApplicationContextRunner other = runner.withPropertyValues(
                "bloomery.change-log.username=" + user, "bloomery.guards.item.change-log.password=sesame");
        other.run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                .contains("bloomery.guards.item", user, "REPLICATION")
                .doesNotContain("sesame"));
        other.withPropertyValues("bloomery.change-log.url=jdbc:p6spy:postgresql://127.0.0.1/shop?password=sesame")
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains("bloomery.change-log.url", "primary's own URL")
                        .doesNotContain("sesame"));

        database.execute("ALTER ROLE " + user + " REPLICATION");
        other.run(context -> awaitRejection(context, 1));
    }

    @Test
    void theAddressComesFromTheGuardsOwnDataSource() {
        following(Contexts.on(Contexts.postgres()))
                .withBean(
                        "second",
                        DataSource.class,
                        () -> new LazyConnectionDataSourceProxy(
                                new DriverManagerDataSource(database.url(), database.user(), database.password())))
                .run(context -> awaitRejection(context, 1));
    }
}
