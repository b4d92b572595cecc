package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.bloomery.guard.Guard;
import dev.bloomery.guard.GuardStats.State;
import dev.bloomery.guard.GuardedTable;
import dev.bloomery.redis.guard.RedisGuardStore;
import dev.bloomery.testkit.RedisServer;
import dev.bloomery.testkit.SqlServer;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardCommandsTest extends InFolder {
    private static final Duration LONG = Duration.ofSeconds(60);

    private RedisServer server;
    private RedisGuardStore store;
    private String redis;

    @BeforeEach
    void start() throws IOException {
        server = RedisServer.start();
        store = RedisGuardStore.connect(server.uri());
        redis = " --redis " + server.uri() + " ";
    }

    @AfterEach
    void stop() {
        store.close();
        server.close();
    }

    private GuardedTable guard(TestDatabase database) throws SQLException {
        database.execute("CREATE TABLE users (id int PRIMARY KEY)", "INSERT INTO users VALUES (1), (2)");
        GuardedTable users = GuardedTable.builder(database::connect, "users")
                .columns("id")
                .shared(store)
                .name("shop.users")
                .maxWriteTime(Duration.ofMillis(500))
                .checkInterval(Duration.ofMillis(200))
                .auditBudget(0)
                .build();
        assertThat(users.awaitLive(LONG)).isTrue();
        return users;
    }

    private JsonObject json(String command) {
        return JsonParser.parseString(run(command + " --json").clean().out()).getAsJsonObject();
    }

    private JsonObject status() {
        return json("guard status shop.users" + redis);
    }

    private static void until(BooleanSupplier condition) throws InterruptedException {
        for (long began = System.nanoTime(); !condition.getAsBoolean(); Thread.sleep(20)) {
            assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(LONG);
        }
    }

    @Test
    void aGuardIsListedRebuiltAndErasedOnceItIsIdle() throws Exception {
        assertThat(run("guard list" + redis).clean().out()).isEqualTo("Redis has no guards\n");
        TestDatabase database = SqlServer.POSTGRESQL.newDatabase();
        try (GuardedTable users = guard(database)) {
            assertThat(run("guard list" + redis).clean().out()).matches("STATE .*\nlive +2 +\\d+ s ago  shop.users\n");
            assertThat(json("guard list" + redis).getAsJsonArray("guards")).hasSize(1);
            assertThat(run("guard status shop.users" + redis).clean().out())
                    .contains("live", "table \"users\"", "guard.shop.users.");
            run("info shop.users" + redis).fails("is a guard", "bloomery guard status");
            run("guard erase shop.users" + redis).fails("is in use");

            database.execute("INSERT INTO users VALUES (3)");
            assertThat(json("guard rebuild shop.users" + redis)
                            .get("rebuildRequested")
                            .getAsBoolean())
                    .isTrue();
            until(() -> status().get("keys").getAsLong() == 3);
            assertThat(users.column("id").getUncached(3, Optional::of)).isPresent();
        }
        until(() -> status().get("state").getAsString().equals("idle"));
        run("guard rebuild shop.users" + redis).fails("nobody would rebuild");
        assertThat(run("guard erase shop.users" + redis).clean().out()).isEqualTo("shop.users: erased\n");
        assertThat(run("list" + redis).clean().out()).isEqualTo("Redis has no filters\n");
        run("guard status shop.users" + redis).fails("no guard 'shop.users'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"POSTGRESQL", "MARIADB", "MYSQL", "SQLITE"})
    void theSwitchWorksWhileRedisIsDown(String engine) throws Exception {
        TestDatabase database = engine.equals("SQLITE")
                ? TestDatabase.sqlite(file("db"))
                : SqlServer.valueOf(engine).newDatabase();
        String target = " shop.users --jdbc " + database.url()
                + (database.user().isEmpty() ? "" : " --user " + database.user());
        environment.put("BLOOMERY_DB_PASSWORD", database.password());
        try (GuardedTable users = guard(database)) {
            Guard<Object> ids = users.column("id");
            server.close();
            run("guard switch-off --wait 0" + target).warns("bloomery_switch", "no flip of 'shop.users'");
            until(() -> ids.stats().state() == State.OFF);
            assertThat(run("guard switch-off --wait 0" + target).clean().out()).isEqualTo("shop.users: already off\n");

            JsonObject on = json("guard switch-on" + target);
            assertThat(on.get("switch").getAsString()).isEqualTo("on");
            assertThat(on.get("changed").getAsBoolean()).isTrue();
            until(() -> ids.stats().state() == State.UNREACHABLE);
        }
    }

    @Test
    void mistakesAreNamedWithoutThePassword() {
        run("guard").fails("switch-off");
        run("guard stats").fails("unknown command 'stats'", "status");
        run("guard status" + redis).fails("missing NAME");
        run("guard switch-on Shop --jdbc jdbc:sqlite:x").fails("lower-case");
        assertThat(run("guard switch-off shop --jdbc jdbc:postgresql://127.0.0.1:" + server.port()
                                + "x/db?password=hunter2")
                        .fails("cannot connect")
                        .err())
                .doesNotContain("hunter2");
    }
}
