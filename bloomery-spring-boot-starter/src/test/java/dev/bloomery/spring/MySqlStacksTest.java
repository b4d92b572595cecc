package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.alibaba.druid.pool.DruidDataSource;
import com.baomidou.mybatisplus.core.conditions.update.UpdateWrapper;
import dev.bloomery.spring.stacks.Article;
import dev.bloomery.spring.stacks.ArticleMapper;
import dev.bloomery.spring.stacks.ArticleRepository;
import dev.bloomery.spring.stacks.StacksApplication;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** A following guard on MySQL with Connector/J, behind Druid's {@code wall} filter, under the writes of MyBatis-Plus and JPA. */
class MySqlStacksTest {
    private static ConfigurableApplicationContext context;
    private static ArticleMapper mapper;
    private static ArticleRepository repository;
    private static TransactionTemplate transaction;

    @BeforeAll
    static void start() throws SQLException {
        TestDatabase database = SqlServer.MYSQL.newDatabase().execute("""
                CREATE TABLE article (id bigint AUTO_INCREMENT PRIMARY KEY, code varchar(40) NOT NULL UNIQUE,
                    name varchar(40), deleted int NOT NULL DEFAULT 0)""");
        context = new SpringApplicationBuilder(StacksApplication.class)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false)
                .properties("spring.main.banner-mode=off", "spring.data.redis.repositories.enabled=false")
                .properties(
                        "spring.datasource.druid.url="
                                + database.with("rewriteBatchedStatements=true").url(),
                        "spring.datasource.druid.username=" + database.user(),
                        "spring.datasource.druid.password=" + database.password(),
                        "spring.datasource.druid.filters=wall")
                .properties(Contexts.properties(Contexts.redis()))
                .properties(Contexts.guard("article", "article", "id,code"))
                .properties("bloomery.follow=true")
                .run();
        mapper = context.getBean(ArticleMapper.class);
        repository = context.getBean(ArticleRepository.class);
        transaction = context.getBean(TransactionTemplate.class);
        assertThat(context.getBean(DruidDataSource.class).getFilterClassNames())
                .anyMatch(name -> name.endsWith("WallFilter"));
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    private static long rejections(String column) {
        return Contexts.table(context, "article").column(column).stats().rejections();
    }

    /** The guard itself says no to the codes through both stacks, and lets them through as soon as the write has returned. */
    private static void foundAtOnce(List<String> codes, Runnable write) {
        await().atMost(Contexts.PATIENCE).untilAsserted(() -> {
            long before = rejections("code");
            assertThat(codes)
                    .allMatch(code -> mapper.byCode(code) == null
                            && repository.findByCode(code).isEmpty());
            assertThat(rejections("code") - before).isEqualTo(2L * codes.size());
        });
        write.run();
        for (String code : codes) {
            Article article = mapper.byCode(code);
            assertThat(article).as(code).isNotNull();
            assertThat(repository.findByCode(code)).isPresent();
            assertThat(mapper.selectById(article.getId())).isNotNull();
            assertThat(repository.findById(article.getId())).isPresent();
        }
    }

    private static List<String> codes(String prefix) {
        return IntStream.range(0, 5).mapToObj(i -> prefix + i).toList();
    }

    private static List<Article> articles(List<String> codes) {
        return codes.stream().map(code -> new Article(null, code, "new")).toList();
    }

    private static long stored(String code) {
        Article article = new Article(null, code, "old");
        mapper.insert(article);
        return article.getId();
    }

    @Test
    void inheritedMethodsRejectAnUnknownId() {
        await().atMost(Contexts.PATIENCE).untilAsserted(() -> {
            long before = rejections("id");
            assertThat(mapper.selectById(-1L)).isNull();
            assertThat(repository.findById(-1L)).isEmpty();
            assertThat(rejections("id") - before).isEqualTo(2);
        });
    }

    @Test
    void myBatisInsertsOneRowAndBatches() {
        foundAtOnce(List.of("one"), () -> stored("one"));
        foundAtOnce(codes("batch"), () -> mapper.insert(articles(codes("batch"))));
    }

    @Test
    void myBatisUpsertsNewAndOldRowsTogether() {
        long id = stored("upsert");
        List<Article> mixed = articles(List.of("upsert1", "upsert", "upsert2"));
        foundAtOnce(List.of("upsert1", "upsert2"), () -> mapper.upsert(mixed));
        assertThat(mapper.selectById(id).getName()).isEqualTo("new");

        List<Article> byId = List.of(new Article(id, "renamed", null), new Article(null, "added", null));
        foundAtOnce(List.of("renamed", "added"), () -> mapper.insertOrUpdate(byId));
    }

    @Test
    void myBatisUpdatesSomeColumns() {
        long id = stored("part");
        mapper.updateById(new Article(id, null, "only the name"));
        assertThat(mapper.byCode("part").getName()).isEqualTo("only the name");

        foundAtOnce(List.of("part2"), () -> mapper.updateById(new Article(id, "part2", null)));
        foundAtOnce(
                List.of("part2x"),
                () -> mapper.update(new UpdateWrapper<Article>()
                        .setSql("code = concat(code, 'x')")
                        .eq("id", id)));
    }

    @Test
    void aSoftDeletedRowIsFoundAgainWhenItIsRestored() {
        long id = stored("soft");
        mapper.deleteById(id);
        assertThat(mapper.selectById(id)).isNull();
        context.getBean(JdbcTemplate.class).update("UPDATE article SET deleted = 0 WHERE id = ?", id);
        assertThat(mapper.selectById(id)).isNotNull();
    }

    @Test
    void jpaSavesAll() {
        foundAtOnce(codes("all"), () -> repository.saveAll(articles(codes("all"))));
    }

    @Test
    void jpaUpdatesByDirtyChecking() {
        long id = stored("clean");
        foundAtOnce(
                List.of("dirty"),
                () -> transaction.executeWithoutResult(
                        status -> repository.findById(id).orElseThrow().setCode("dirty")));
    }

    @Test
    void aTransactionFindsItsOwnRows() {
        foundAtOnce(
                List.of("own1", "own2"),
                () -> transaction.executeWithoutResult(status -> {
                    long id = stored("own1");
                    repository.save(new Article(null, "own2", null));
                    assertThat(mapper.selectById(id)).isNotNull();
                    assertThat(repository.findByCode("own2")).isPresent();
                }));
    }
}
