package dev.bloomery.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bloomery.BloomFilter;
import dev.bloomery.CountingFilter;
import dev.bloomery.CuckooFilter;
import dev.bloomery.GrowingFilter;
import dev.bloomery.MutableFilter;
import dev.bloomery.WindowFilter;
import dev.bloomery.guard.GuardAlarm;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class PropertiesTest {
    private static final TestDatabase DATABASE = Contexts.postgres("CREATE TABLE item (id int, code text, price real)");

    record Injected(
            @Qualifier("plain") BloomFilter<String> plain,
            MutableFilter<Long> byKeyType,
            CountingFilter<UUID> counting,
            CuckooFilter<byte[]> cuckoo,
            @Qualifier("last.hour") WindowFilter<String> window) {}

    @Test
    void filtersAreBeansOfTheirKindAndKeyType() {
        Contexts.bare()
                .withBean("plain", String.class, () -> "the application's own bean of that name")
                .withBean(Injected.class)
                .withPropertyValues(
                        "bloomery.single-process=true",
                        "bloomery.filters.plain.expected-keys=5000",
                        "bloomery.filters.plain.fpp=0.001",
                        "bloomery.filters.ids.kind=growing",
                        "bloomery.filters.ids.key-type=long",
                        "bloomery.filters.counts.kind=counting",
                        "bloomery.filters.counts.key-type=uuid",
                        "bloomery.filters.counts.expected-keys=10",
                        "bloomery.filters.nest.kind=cuckoo",
                        "bloomery.filters.nest.key-type=bytes",
                        "bloomery.filters.nest.expected-keys=10",
                        "bloomery.filters[last.hour].kind=window",
                        "bloomery.filters[last.hour].window=1h",
                        "bloomery.filters[last.hour].expected-keys=10")
                .run(context -> {
                    Injected filters = context.getBean(Injected.class);
                    assertThat(filters.plain.stats().expectedKeys()).isEqualTo(5000);
                    assertThat(filters.plain.stats().fpp()).isEqualTo(0.001);
                    assertThat(filters.byKeyType).isInstanceOf(GrowingFilter.class);
                    assertThat(filters.byKeyType.put(7L)).isTrue();
                    assertThat(filters.counting.put(UUID.randomUUID())).isTrue();
                    assertThat(filters.cuckoo.put(new byte[1])).isTrue();
                    assertThat(filters.window.window()).isEqualTo(Duration.ofHours(1));
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            filters.f.fpp=0.1                                      | filters.f.expected-keys | required
            filters.f.expected-keys=-1                             | filters.f.expected-keys | -1
            filters.f.expected-keys=many                           | filters.f.expected-keys | many
            filters.f.expected-keys=9 filters.f.fpp=2              | filters.f.fpp           | below 1
            filters.f.expected-keys=90000000000                    | filters.f.expected-keys | GiB
            filters.f.kind=ribbon                                  | filters.f.kind          | ribbon
            filters.f.kind=window filters.f.expected-keys=9        | filters.f.window        | required
            filters.f.window=1h filters.f.expected-keys=9          | filters.f.window        | kind window
            filters.f.expected-keys=9 filters.f.ffp=0.1            | filters.f.ffp           | unbound
            filters[a.b].fpp=0.1                                   | filters[a.b].expected-keys | required
            filters.f.single-process=false filters.f.expected-keys=9 | filters.f.if-missing  | create-unfilled
            filters.f.single-process=false filters.f.if-missing=fail | filters.f.single-process | starter-data-redis
            filters.f.kind=static                                  | filters.f.kind          | declare it as a @Bean
            filters.f.single-process=false filters.f.kind=cuckoo   | filters.f.kind          | only the kind bloom
            single-proces=true                                     | single-proces           | unbound
            guards.item.fpp=0.1                                    | guards.item.columns     | at least one
            guards.item.colums=id                                  | guards.item.colums      | unbound
            guards.item.columns=price                              | guards.item.columns     | price
            guards.item.columns=nope                               | guards.item             | nope
            guards.item.columns=id+id                              | guards.item.columns     | different columns
            guards.nope.columns=id                                 | guards.nope             | nope
            guards[Item].columns=id                                | guards[Item]            | lower-case
            guards.item.columns=id guards.item.fpp=0               | guards.item.fpp         | above 0
            guards.item.columns=id guards.item.max-loads=0         | guards.item.max-loads   | at least 1
            guards.item.columns=id guards.item.max-load-wait=-1s   | guards.item.max-load-wait | 1 ms
            guards.item.columns=id guards.item.audit-budget=5      | guards.item.audit-budget | 0 to 1
            guards.item.columns=id guards.item.data-source=nope    | guards.item.data-source | nope
            guards.item.columns=id guards.item.catch-up.column=id  | guards.item.catch-up.interval | required
            guards.item.columns=id guards.item.single-process=false | guards.item.single-process | starter-data-redis
            guards.item.columns=id guards.item.max-staleness=1s    | guards.item.max-staleness | bloomery.follow
            guards.item.columns=id guards.item.max-barrier-wait=1s | guards.item.max-barrier-wait | bloomery.follow
            guards.item.columns=id follow=true guards.item.max-staleness=1ms | guards.item.max-staleness | 10 ms
            guards.item.columns=id follow=true guards.item.catch-up.column=id | guards.item.catch-up | Remove it
            guards.item.columns=id follow=true change-log.shared=true | guards.item.change-log.shared | starter-data-redis
            guards.item.columns=id follow=true                     | guards.item             | REPLICA IDENTITY
            guards.item.columns=id guards.item.rebuild-every=1h guards.item.rebuild-only-on-request=true | guards.item.rebuild-every | not both
            """)
    void aWrongSettingStopsTheStartUpAndIsNamed(String settings, String property, String reason) {
        ApplicationContextRunner runner = Contexts.on(DATABASE).withPropertyValues("bloomery.single-process=true");
        for (String setting : settings.split(" ", -1)) {
            runner = runner.withPropertyValues("bloomery." + setting);
        }
        runner.run(context ->
                assertThat(Contexts.story(context.getStartupFailure())).contains("bloomery." + property, reason));
    }

    @Test
    void nothingRunsInProcessUnlessThatIsDeclared() {
        Contexts.on(DATABASE)
                .withPropertyValues("bloomery.guards.item.columns=id")
                .run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                        .contains("Property bloomery.guards.item.single-process"));
    }

    @Test
    void oneOfSeveralDataSourcesMustBeNamed() {
        TestDatabase empty = Contexts.postgres();
        ApplicationContextRunner runner = Contexts.bare()
                .withBean("empty", DataSource.class, () -> dataSource(empty))
                .withBean("full", DataSource.class, () -> dataSource(DATABASE))
                .withPropertyValues("bloomery.single-process=true", "bloomery.guards.item.columns=id");
        runner.run(context -> assertThat(Contexts.story(context.getStartupFailure()))
                .contains("bloomery.guards.item.data-source", "empty,full"));
        runner.withPropertyValues("bloomery.guards.item.data-source=full").run(Contexts::awaitLive);
    }

    private static DataSource dataSource(TestDatabase database) {
        return new DriverManagerDataSource(database.url(), database.user(), database.password());
    }

    @Test
    void aGuardWaitsForTheSqlScriptsAndEndsWithTheContext() {
        List<GuardedTable> guards = new ArrayList<>();
        Contexts.on(Contexts.postgres())
                .withConfiguration(Contexts.boot(
                        "autoconfigure.sql.init.SqlInitializationAutoConfiguration",
                        "jdbc.autoconfigure.DataSourceInitializationAutoConfiguration"))
                .withPropertyValues(
                        "spring.sql.init.mode=always", "spring.sql.init.schema-locations=classpath:seeded.sql")
                .withPropertyValues("bloomery.single-process=true")
                .withPropertyValues(Contexts.guard("seeded", "seeded", "id"))
                .run(context -> {
                    Contexts.awaitLive(context);
                    assertThat(Contexts.rejects(context, "seeded", "id", 1)).isFalse();
                    assertThat(Contexts.rejects(context, "seeded", "id", 2)).isTrue();
                    guards.add(context.getBean(GuardedTable.class));
                });
        assertThat(guards.get(0).column("id").stats().state()).isEqualTo(GuardStats.State.CLOSED);
    }

    static class Alarms {
        final List<GuardAlarm> heard = new CopyOnWriteArrayList<>();

        @EventListener
        void on(GuardAlarm alarm) {
            heard.add(alarm);
        }
    }

    @Test
    void anAlarmIsAnApplicationEvent() {
        Contexts.on(Contexts.postgres("CREATE TABLE item (id int)"))
                .withBean(Alarms.class)
                .withPropertyValues(Contexts.guard("item", "item", "id"))
                .withPropertyValues("bloomery.single-process=true", "bloomery.guards.item.shadow=true")
                .run(context -> {
                    Contexts.awaitLive(context);
                    context.getBean(JdbcTemplate.class).update("INSERT INTO item VALUES (7)");
                    assertThat(Contexts.rejects(context, "item", "id", 7)).isFalse();
                    await().atMost(Contexts.PATIENCE)
                            .untilAsserted(() -> assertThat(context.getBean(Alarms.class).heard)
                                    .extracting(GuardAlarm::key)
                                    .containsExactly(7));
                });
    }

    @Test
    void theCatchUpFindsARowWrittenBehindTheGuardsBack() {
        Contexts.on(Contexts.postgres("CREATE TABLE item (id int)"))
                .withPropertyValues(Contexts.guard("item", "item", "id"))
                .withPropertyValues(
                        "bloomery.single-process=true",
                        "bloomery.guards.item.catch-up.column=id",
                        "bloomery.guards.item.catch-up.interval=50ms",
                        "bloomery.guards.item.catch-up.lateness=100ms")
                .run(context -> {
                    Contexts.awaitLive(context);
                    context.getBean(JdbcTemplate.class).update("INSERT INTO item VALUES (7)");
                    await().atMost(Contexts.PATIENCE).until(() -> !Contexts.rejects(context, "item", "id", 7));
                    assertThat(Contexts.rejects(context, "item", "id", 8)).isTrue();
                });
    }

    @Test
    void theJarHasMetadataForIdes() throws IOException {
        StringBuilder all = new StringBuilder();
        for (URL file : Collections.list(
                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            try (InputStream in = file.openStream()) {
                all.append(file.toString().contains("bloomery-spring") ? new String(in.readAllBytes(), UTF_8) : "");
            }
        }
        assertThat(all)
                .contains("\"bloomery.single-process\"", "Declares that only one process", "\"bloomery.redis.lease\"")
                .contains("\"bloomery.follow\"", "\"bloomery.change-log.url\"", "The user who reads the change log")
                .contains("\"bloomery.guards\"", "GuardProperties>", "\"bloomery.filters\"", "FilterProperties>");
    }
}
