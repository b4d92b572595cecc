package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.spring.MybatisSqlSessionFactoryBean;
import dev.bloomery.spring.stacks.Article;
import dev.bloomery.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.session.SqlSessionFactory;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** Ordinary set-ups in which a guard could miss rows. Each works, is refused, or draws a warning. */
@Isolated("an application that starts meanwhile would reset the loggers")
class UnsafeSetUpsTest {
    private final TestDatabase database = Contexts.postgres(
            "CREATE TABLE article (id bigserial PRIMARY KEY, code text, name text, deleted int)",
            "ALTER SEQUENCE article_id_seq RESTART 100");

    private final ApplicationContextRunner runner = Contexts.on(database)
            .withPropertyValues("bloomery.single-process=true")
            .withPropertyValues(Contexts.guard("article", "article", "id"));

    private final Logger logger = Logger.getLogger("dev.bloomery.spring");
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord record) {
            warnings.add(record.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    void listen() {
        logger.setLevel(Level.WARNING);
        logger.addHandler(handler);
    }

    @AfterEach
    void stopListening() {
        logger.removeHandler(handler);
        logger.setLevel(null);
    }

    private DataSource plain() {
        return new DriverManagerDataSource(database.url(), database.user(), database.password());
    }

    @Test
    void aRoutingDataSourceIsRefusedUnlessItIsNamed() {
        AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return null;
            }
        };
        routing.setTargetDataSources(Map.of());
        routing.setDefaultTargetDataSource(plain());
        routing.afterPropertiesSet();
        ApplicationContextRunner routed =
                runner.withBean("tenants", DataSource.class, () -> new LazyConnectionDataSourceProxy(routing));

        routed.run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                .contains(
                        "bloomery.guards.article.data-source", "AbstractRoutingDataSource", "a guard for each tenant"));
        routed.withPropertyValues("bloomery.guards.article.data-source=tenants", "bloomery.follow=true")
                .run(Contexts::awaitLive);
        assertThat(warnings).singleElement().asString().contains("bloomery.guards.article", "scans only one");
    }

    private LocalContainerEntityManagerFactoryBean jpa(Map<String, Object> properties) {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(Article.class.getName()));
        factory.setJpaPropertyMap(properties);
        return factory;
    }

    @Test
    void soIsHibernatesRoutingOfTenants() {
        DataSource any = plain();
        @SuppressWarnings("serial")
        Object tenants = new AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String>() {
            @Override
            protected DataSource selectAnyDataSource() {
                return any;
            }

            @Override
            protected DataSource selectDataSource(String tenant) {
                return any;
            }
        };
        runner.withBean(
                        LocalContainerEntityManagerFactoryBean.class,
                        () -> jpa(Map.of("hibernate.multi_tenant_connection_provider", tenants)))
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains("bloomery.guards.article.data-source", "Hibernate chooses"));
    }

    public interface OnlySave extends JpaRepository<Article, Long> {
        @Override
        @GuardWrite(guard = "article")
        <S extends Article> S save(S article);
    }

    @Test
    void anAnnotationOnSaveAloneDrawsAWarningUnlessTheGuardFollows() {
        ApplicationContextRunner repository = runner.withBean(LocalContainerEntityManagerFactoryBean.class, () -> {
                    LocalContainerEntityManagerFactoryBean factory = jpa(Map.of());
                    factory.setDataSource(plain());
                    return factory;
                })
                .withBean(JpaRepositoryFactoryBean.class, () -> new JpaRepositoryFactoryBean<>(OnlySave.class))
                .withBean(Caller.class);
        repository
                .withPropertyValues("bloomery.follow=true")
                .run(context -> assertThat(context).hasNotFailed());
        assertThat(warnings).isEmpty();
        repository.run(context -> assertThat(context).hasNotFailed());
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains(
                        "OnlySave.save does not cover saveAll, saveAllAndFlush, saveAndFlush",
                        "dirty checking",
                        "bloomery.follow");
    }

    record Caller(OnlySave repository) {}

    public interface Counting {
        @GuardWrite(guard = "article", row = "{id: #result}")
        @Insert("INSERT INTO article (code) VALUES (#{code})")
        long insert(Article article);
    }

    /** Its statement would be in XML. */
    public interface Unsaid {
        @GuardWrite(guard = "article")
        long insert(Article article);
    }

    public interface Naming extends BaseMapper<Article> {
        @Override
        @GuardWrite(guard = "article", row = "#p0")
        int insert(Article article);
    }

    static class MyBatis {
        @Bean
        MybatisSqlSessionFactoryBean sessions(DataSource dataSource) {
            MybatisSqlSessionFactoryBean factory = new MybatisSqlSessionFactoryBean();
            factory.setDataSource(dataSource);
            return factory;
        }
    }

    private <T> ApplicationContextRunner withMapper(Class<T> type) {
        return runner.withUserConfiguration(MyBatis.class)
                .withInitializer(context -> ((GenericApplicationContext) context).registerBean(type, () -> {
                    SqlSessionFactory sessions = context.getBean(SqlSessionFactory.class);
                    sessions.getConfiguration().addMapper(type);
                    return new SqlSessionTemplate(sessions).getMapper(type);
                }));
    }

    @Test
    void aMappersCountOfRowsIsNotTakenForAKey() {
        withMapper(Counting.class)
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains("Counting.insert", "count of rows", "row = \"#p0\""));
        withMapper(Unsaid.class)
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains("Unsaid.insert", "usually a count"));
        withMapper(Naming.class).run(context -> {
            Contexts.awaitLive(context);
            context.getBean(Naming.class).insert(new Article(null, "a", null));
            assertThat(Contexts.rejects(context, "article", "id", 100)).isFalse();
            assertThat(Contexts.rejects(context, "article", "id", 101)).isTrue();
        });
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("insertOrUpdate, update, updateById")
                .doesNotContain("JPA");
    }

    static class Numbers {
        private final JdbcTemplate jdbc;

        Numbers(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @GuardWrite(guard = "article")
        public long create() {
            return jdbc.queryForObject("INSERT INTO article (code) VALUES ('a') RETURNING id", Long.class);
        }

        @GuardWrite(guard = "article", row = "#result")
        public int createSmall() {
            return (int) create();
        }

        @GuardWrite(guard = "article")
        public long count(Article... articles) {
            return countById(articles[0].getId());
        }

        @GuardWrite(guard = "article")
        public long countById(long number) {
            return jdbc.update("INSERT INTO article (id) VALUES (?)", number);
        }
    }

    @Test
    void aServicesLongMayBeTheKeyOrACount() {
        runner.withBean(Numbers.class).run(context -> {
            Contexts.awaitLive(context);
            Numbers numbers = context.getBean(Numbers.class);
            numbers.create();
            numbers.createSmall();
            numbers.count(new Article(7L, null, null));
            numbers.countById(8);
            assertThat(List.of(7, 8, 9, 100, 101))
                    .filteredOn(id -> Contexts.rejects(context, "article", "id", id))
                    .containsExactly(9);
        });
        assertThat(warnings).isEmpty();
    }
}
