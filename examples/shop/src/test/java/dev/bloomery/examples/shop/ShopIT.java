package dev.bloomery.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.RocketMqServer;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ShopIT {
    private static final int PRODUCTS = 20;
    private static final int ORDERS = 20;
    private static final int FLOOD = 2000;

    private static RocketMqServer broker;

    @TempDir
    Path folder;

    @Test
    void itRunsOnEmbeddedDefaults() throws Exception {
        try (Instance shop = new Instance(folder, List.of())) {
            shop.awaitLive();
            assertThat(shop.json("/actuator/health").get("status").asString()).isEqualTo("UP");
            assertThat(shop.json("/products?code=SKU-7").at("/0/id").asLong()).isEqualTo(7);
            assertThat(shop.get("/products/10001").statusCode()).isEqualTo(404);
            assertThat(shop.create("KETTLE")).isEqualTo(10001);
            assertThat(shop.json("/products/10001").get("code").asString()).isEqualTo("KETTLE");
            assertThat(shop.post("/products", "{\"name\": \"No code\"}").statusCode())
                    .isEqualTo(400);

            shop.order("A-1");
            shop.order("A-1");
            assertThat(shop.json("/orders/A-1").get("shipments").asInt()).isOne();
        }
    }

    private interface Check {
        void run(Instance first, Instance second, TestDatabase database, RedisServer redis) throws Exception;
    }

    @BeforeAll
    static void startBroker() throws Exception {
        broker = RocketMqServer.start();
        broker.createTopic("orders", 4);
        broker.createGroup("shipping");
    }

    @AfterAll
    static void stopBroker() throws Exception {
        broker.close();
    }

    private void withTwoInstances(String profiles, Check check) throws Exception {
        TestDatabase database = SqlServer.POSTGRESQL.newDatabase();
        try (RedisServer redis = RedisServer.start()) {
            List<String> settings = List.of(
                    "spring.profiles.active=" + profiles,
                    "spring.datasource.url=" + database.url(),
                    "spring.datasource.username=" + database.user(),
                    "spring.datasource.password=" + database.password(),
                    "spring.data.redis.port=" + redis.port(),
                    "rocketmq.name-server=" + broker.address());
            try (Instance first = new Instance(folder.resolve("first"), settings)) {
                // Two at once would race to create the tables.
                await().atMost(Instance.PATIENCE)
                        .ignoreExceptionsInstanceOf(SQLException.class)
                        .until(() -> number(database, "SELECT count(*) FROM bloomery_ledger") == 0);
                try (Instance second = new Instance(folder.resolve("second"), settings)) {
                    first.awaitLive();
                    second.awaitLive();
                    check.run(first, second, database, redis);
                }
            }
        }
    }

    /** It comes first, so that the broker waits for no consumer of an earlier test. */
    @Test
    @org.junit.jupiter.api.Order(1)
    void twoInstancesShareTheirFiltersAndTheirOrders() throws Exception {
        withTwoInstances("servers", (first, second, database, redis) -> {
            productsAreFoundAtOnce(first, second);
            ordersShipOnce(first, second, database);
            unknownKeysBarelyReach(database, first, second);
        });
    }

    @Test
    void twoFollowingInstancesFindARowOfPlainSqlAtOnce() throws Exception {
        withTwoInstances("servers,follow", (first, second, database, redis) -> {
            List<Instance> both = List.of(first, second);
            for (Instance shop : both) {
                await().atMost(Instance.PATIENCE).until(() -> rejectsAnUnknownId(shop));
            }
            await().atMost(Instance.PATIENCE).until(() -> isLeader(first) != isLeader(second));

            for (int i = 1; i <= PRODUCTS; i++) {
                long id = 10_000L + i;
                for (Instance shop : both) {
                    assertThat(shop.get("/products/" + id).statusCode()).isEqualTo(404);
                    assertThat(shop.json("/products?code=SQL-" + i)).isEmpty();
                }
                database.execute("INSERT INTO product (code, name) VALUES ('SQL-" + i + "', 'A kettle')");
                for (Instance shop : i % 2 == 0 ? both : List.of(second, first)) {
                    assertThat(shop.json("/products/" + id).get("code").asString())
                            .isEqualTo("SQL-" + i);
                    assertThat(shop.json("/products?code=SQL-" + i).at("/0/id").asLong())
                            .isEqualTo(id);
                }
            }

            redis.kill();
            long id = first.create("WITHOUT-REDIS");
            assertThat(second.json("/products/" + id).get("code").asString()).isEqualTo("WITHOUT-REDIS");
        });
    }

    private static boolean rejectsAnUnknownId(Instance shop) throws Exception {
        return shop.get("/products/" + ThreadLocalRandom.current().nextInt(1_000_000, 2_000_000))
                                .statusCode()
                        == 404
                && shop.json("/actuator/bloomery/products").at("/id/rejections").asLong() > 0;
    }

    private static boolean isLeader(Instance shop) throws Exception {
        return shop.json("/actuator/health/bloomery")
                .at("/details/guards/products/feed/leader")
                .asBoolean();
    }

    /** Each key is first asked for in vain, which must leave no absence behind in any cache. */
    private static void productsAreFoundAtOnce(Instance first, Instance second) throws Exception {
        for (int i = 1; i <= PRODUCTS; i++) {
            Instance writer = i % 2 == 0 ? first : second;
            Instance reader = i % 2 == 0 ? second : first;
            long id = 10_000L + i;
            assertThat(reader.get("/products/" + id).statusCode()).isEqualTo(404);
            assertThat(reader.json("/products?code=NEW-" + i)).isEmpty();

            assertThat(writer.create("NEW-" + i)).isEqualTo(id);

            assertThat(reader.json("/products/" + id).get("code").asString()).isEqualTo("NEW-" + i);
            assertThat(reader.json("/products?code=NEW-" + i).at("/0/id").asLong())
                    .isEqualTo(id);
        }
    }

    private static void ordersShipOnce(Instance first, Instance second, TestDatabase database) throws Exception {
        for (int i = 0; i < ORDERS; i++) {
            for (Instance shop : List.of(first, second, first)) {
                shop.order("order-" + i);
            }
        }
        await().atMost(Instance.PATIENCE).until(() -> duplicates(first) + duplicates(second) >= 2 * ORDERS);
        await().atMost(Instance.PATIENCE)
                .until(() -> number(database, "SELECT count(DISTINCT order_id) FROM shipment") == ORDERS);
        assertThat(number(database, "SELECT count(*) FROM shipment")).isEqualTo(ORDERS);
        assertThat(broker.deadLetters("shipping")).isZero();
    }

    private static long duplicates(Instance shop) throws Exception {
        return shop.json("/actuator/bloomery")
                .at("/deduplicators/orders/duplicates")
                .asLong();
    }

    /** By PostgreSQL's own count of scans, which takes in the guards' audits and all that went before. */
    private static void unknownKeysBarelyReach(TestDatabase database, Instance first, Instance second)
            throws Exception {
        for (int i = 0; i < FLOOD; i++) {
            Instance shop = i % 2 == 0 ? first : second;
            if (i % 10 < 8) {
                assertThat(shop.get("/products/" + (1_000_000 + i)).statusCode())
                        .isEqualTo(404);
            } else {
                assertThat(shop.json("/products?code=UNKNOWN-" + i)).isEmpty();
            }
        }
        // A connection reports its counts when it ends.
        first.close();
        second.close();
        await().atMost(Instance.PATIENCE)
                .until(() ->
                        number(database, "SELECT numbackends FROM pg_stat_database WHERE datname = current_database()")
                                == 1);
        long scans = number(database, "SELECT seq_scan + idx_scan FROM pg_stat_user_tables WHERE relname = 'product'");
        System.out.printf("%d unknown keys and %d known ones: %d scans of the table%n", FLOOD, 2 * PRODUCTS, scans);
        assertThat(scans - 2 * PRODUCTS).isBetween(0L, FLOOD / 10L);
    }

    private static long number(TestDatabase database, String query) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        }
    }
}
