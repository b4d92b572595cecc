package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.bloomery.KeyType;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.Replacement;
import dev.bloomery.testkit.RedisServer;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisCommandsTest extends InFolder {
    private RedisServer server;
    private String redis;

    @BeforeEach
    void start() throws IOException {
        server = RedisServer.start();
        redis = " --redis " + server.uri() + " ";
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private void push() {
        run("build -o @f --expected 1M", keys(0, 10_000)).clean();
        run("push @f" + redis + "--name n").clean();
    }

    @Test
    void aSharedFilterBehavesLikeItsFile() {
        push();
        String asked = keys(5000, 15_000);
        assertThat(run("query" + redis + "n", asked)).isEqualTo(run("query @f", asked));
        assertThat(run("query" + redis + "n", "nobody\n")).isEqualTo(new Run(1, "", ""));
        assertThat(run("add" + redis + "n", asked).clean().out()).startsWith("n: added 10,000 keys");
        run("add @f", asked).clean();

        run("pull" + redis + "--name n -o @g").clean();
        assertThat(file("g")).hasSameBinaryContentAs(file("f"));
        JsonObject info = JsonParser.parseString(
                        run("info --json" + redis + "n").clean().out())
                .getAsJsonObject();
        assertThat(info.get("estimatedKeys")).isEqualTo(info("f").get("estimatedKeys"));
        assertThat(info.get("chunks").getAsInt()).isEqualTo(8);
        assertThat(run("info" + redis + "n").clean().out()).contains("chunks         8", "lease millis   0");
    }

    @Test
    void filtersAreListedAndDeleted() {
        assertThat(run("list" + redis).clean().out()).isEqualTo("Redis has no filters\n");
        push();
        String guards = "guard.shop.0123456789abcdef";
        try (RedisStore store = RedisStore.connect(server.uri())) {
            store.filter(guards, KeyType.longs()).openUnfilled();
        }
        assertThat(run("list" + redis).clean().out())
                .matches("STATE +SIZE +NAME\nunfilled .* " + guards + "\nready +1\\.\\d+ M.*B  n\n");
        JsonObject first = JsonParser.parseString(
                        run("list --json" + redis).clean().out())
                .getAsJsonObject()
                .getAsJsonArray("filters")
                .get(0)
                .getAsJsonObject();
        assertThat(first.get("name").getAsString()).isEqualTo(guards);
        assertThat(first.get("problem").getAsString()).contains("not been filled");

        assertThat(run("delete" + redis + "n").clean().out()).isEqualTo("n: deleted\n");
        run("delete" + redis + "n").fails("no filter 'n'");
        run("delete" + redis + guards).fails("guard erase");
        run("delete --force" + redis + guards).clean();
        assertThat(server.call("KEYS", "*").lines()).hasSize(2).allMatch(key -> key.endsWith(":ledger"));
    }

    @ParameterizedTest
    @CsvSource({
        "--key-type long, 007, 7",
        "--key-type uuid, 123e4567e89b12d3a456426614174000, 123E4567-E89B-12D3-A456-426614174000",
        "--trim --ignore-case, 'Zoë ', ZOË"
    })
    void keysAreReadAsTheFiltersOwnWere(String options, String added, String asked) {
        run("build -o @f --expected 100 " + options).clean();
        run("push @f" + redis + "--name n --lease 10").clean();
        run("add" + redis + "n", added).clean();
        assertThat(count("query" + redis + "n", asked)).isOne();
    }

    @Test
    void aKeyedFilterMovesWithoutItsSecretAndAnswersOnlyWithIt() {
        environment.put("S", "0123456789abcdef");
        run("build -o @f --secret-env S", "ada\n").clean();
        run("push @f" + redis + "--name n").clean();
        run("pull" + redis + "--name n -o @g").clean();
        assertThat(file("g")).hasSameBinaryContentAs(file("f"));
        run("query" + redis + "n", "ada\n").fails("built with a secret");
        assertThat(count("query" + redis + "n --secret-env S", "ada\n")).isOne();
    }

    @Test
    void addedKeysReachAReplacementWithAnotherSeed() {
        push();
        try (RedisStore store = RedisStore.connect(server.uri())) {
            RedisFilter<String> filter = store.filter("n", KeyType.strings()).attach();
            try (Replacement<String> next = filter.replace(1000, 0.01, 99).orElseThrow()) {
                run("add" + redis + "n", "ada\n").clean();
                run("push @f" + redis + "--name n").fails("already being replaced");
                next.goLive();
            }
        }
        assertThat(run("query" + redis + "n", "ada\nbob\n").clean().out()).isEqualTo("ada\n");
    }

    @Test
    void aFilterThatDoesNotKnowSaysWhyUntilItIsPushedAgain() throws IOException {
        push();
        server.call(
                "DEL", server.call("KEYS", "bloomery:{n:*").lines().findAny().orElseThrow());
        assertThat(run("query --absent" + redis + "n", "nobody\n")
                        .fails("n does not know", "gone")
                        .out())
                .isEmpty();
        run("add" + redis + "n", "ada\n").fails("does not know");
        run("info" + redis + "n").fails("does not know");
        run("pull" + redis + "--name n -o @g").fails("distrusted");
        assertThat(fileNames()).containsExactly("f");

        push();
        assertThat(count("query" + redis + "n", keys(0, 10_000))).isEqualTo(10_000);

        server.call("FLUSHALL");
        run("query" + redis + "n", "key-1\n").fails("no filter 'n'");
        run("add" + redis + "n", "key-1\n").fails("no filter 'n'");
        server.kill();
        run("query" + redis + "n", "key-1\n").fails("cannot connect to Redis", "refused");
    }

    @Test
    void whatCannotBePushedIsRefused() {
        push();
        run("build -o @c --kind cuckoo", "a\n").clean();
        run("push @c" + redis + "--name c").fails("only the bloom kind");
        run("build -o @l --key-type long", "1\n").clean();
        run("push @l" + redis + "--name n").fails("\"string\", not \"long\"");
        run("push @f" + redis + "--name n --lease 50").fails("lease of 0 ms, not 50 ms");
        run("push @f" + redis).fails("--name");
    }

    @Test
    void aPasswordWorksAndIsNeverShown() {
        push();
        server.call("CONFIG", "SET", "requirepass", "hush");
        environment.put("URI", "redis://:hush@" + server.address());
        assertThat(count("query --redis env:URI n", "key-1\n")).isOne();
        for (String rest : new String[] {
            "--redis env:hush n",
            "--redis redis://:hush2@_ n",
            "--redis redis://me:hush@_ n",
            "--redis redis://:hush#@_ n",
            "--redis redis://:hush@_/x n",
            "--redis :hush@_ n",
            "--redis n redis://:hush@_",
            "--redis redis://:hush@_ redis://:hush@_",
            "--redis redis://:a hush@_",
            "--redis redis-sentinel://:hush@_#main n",
            "redis://:hush@_ n"
        }) {
            Run run = run("query " + rest.replace("_", server.address()), "a\n");
            assertThat(run.fails("bloomery").toString()).as(rest).doesNotContain("hush");
        }
    }
}
