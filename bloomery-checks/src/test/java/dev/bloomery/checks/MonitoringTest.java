package dev.bloomery.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.KeyType;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.micrometer.DedupMetrics;
import dev.bloomery.micrometer.GuardMetrics;
import dev.bloomery.micrometer.ListenerMetrics;
import dev.bloomery.micrometer.RedisFilterMetrics;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.rocketmq.MessageKey;
import dev.bloomery.rocketmq.RocketDedup;
import dev.bloomery.testkit.RedisServer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The dashboard and the alert rules name only series that Prometheus gets. */
class MonitoringTest {
    private static final Pattern SERIES = Pattern.compile("(bloomery_\\w+)(?:\\{(.*?)})?");
    private static final Pattern MATCHER = Pattern.compile("(\\w+)=~?\"([^\"]*)\"");
    private static final Pattern GROUPING = Pattern.compile("by \\(([^)]*)\\)");

    private static List<String> scraped;

    @BeforeAll
    static void scrapeOneOfEach() throws Exception {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try (RedisServer server = RedisServer.start();
                RedisStore redis = RedisStore.connect(server.uri());
                GuardedTable users = GuardedTable.builder(new UserRepository().dataSource()::getConnection, "users")
                        .columns("id")
                        .singleProcess()
                        .catchUp("id", Duration.ofSeconds(1), Duration.ofSeconds(1))
                        .build();
                Deduplicator dedup = Deduplicator.builder()
                        .name("orders")
                        .window(Duration.ofHours(1))
                        .expectedKeys(1000)
                        .confirmWith(key -> false)
                        .build()) {
            DefaultMQPushConsumer neverStarted = new DefaultMQPushConsumer("shipping");
            neverStarted.setNamesrvAddr(server.address());
            RocketDedup rocket = RocketDedup.of(neverStarted, dedup, MessageKey.tagAndKeys());
            new RedisFilterMetrics(redis.filter("seen", KeyType.strings())
                            .expectedKeys(1000)
                            .open())
                    .bindTo(registry);
            new GuardMetrics(users).bindTo(registry);
            new DedupMetrics(dedup).bindTo(registry);
            new ListenerMetrics("shipping", rocket).bindTo(registry);
            scraped = registry.scrape().lines().toList();
            assertThat(rocket.stats().abandoned()).isZero(); // Its meters refer to it weakly, so it is used last.
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"grafana-dashboard.json", "prometheus-rules.yml"})
    void everyMeterLabelAndValueExists(String file) throws IOException {
        List<String> queries = Files.readAllLines(
                        Page.ROOT.resolve("monitoring").resolve(file))
                .stream()
                .filter(line -> SERIES.matcher(line).find())
                .map(line -> line.replace("\\\"", "\""))
                .toList();
        assertThat(queries).hasSizeGreaterThan(10);
        for (String query : queries) {
            SERIES.matcher(query).results().forEach(series -> {
                List<String> wanted = new ArrayList<>(List.of(series.group(1) + "{"));
                MATCHER.matcher(Objects.toString(series.group(2), ""))
                        .results()
                        .forEach(label -> Stream.of(label.group(2).split("\\|"))
                                .forEach(value -> wanted.add(
                                        label.group(1) + "=\"" + (value.startsWith("$") ? "" : value + "\""))));
                GROUPING.matcher(query)
                        .results()
                        .flatMap(by -> Stream.of(by.group(1).split(", ")))
                        .forEach(label -> wanted.add(label + "=\""));
                assertThat(scraped.stream()
                                .filter(line -> line.startsWith(wanted.get(0)))
                                .collect(Collectors.joining("\n")))
                        .as(query)
                        .contains(wanted);
            });
        }
    }
}
