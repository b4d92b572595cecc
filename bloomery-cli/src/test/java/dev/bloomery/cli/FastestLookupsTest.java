package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.bloomery.testkit.RedisServer;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The two-word layout through every command. */
class FastestLookupsTest extends InFolder {
    private static final String BUILD = "build --fastest-lookups --expected 20000 -o ";

    @Test
    void isPlannedBuiltAddedToAndMerged() {
        run(BUILD + "@whole", keys(0, 9000)).clean();
        run(BUILD + "@a", keys(0, 3000)).clean();
        run(BUILD + "@b", keys(3000, 6000)).clean();
        run("add @b", keys(6000, 9000)).clean();
        run("merge @a @b -o @a").clean();
        JsonObject plan = JsonParser.parseString(run("plan --fastest-lookups --expected 20000 --json")
                        .clean()
                        .out())
                .getAsJsonObject()
                .getAsJsonArray("kinds")
                .get(0)
                .getAsJsonObject();

        assertThat(file("a")).hasSameBinaryContentAs(file("whole"));
        assertThat(count("query @a", keys(0, 9000))).isEqualTo(9000);
        assertThat(info("a").get("layout").getAsString()).isEqualTo("two words of a cache line");
        assertThat(info("a").get("bits")).isEqualTo(plan.get("bits"));
    }

    @Test
    void isPushedAndPulled() throws IOException {
        run("build --fastest-lookups -o @f", keys(0, 20_000)).clean();
        try (RedisServer server = RedisServer.start()) {
            String redis = " --redis " + server.uri() + " ";
            run("push @f" + redis + "--name n").clean();
            assertThat(run("info" + redis + "n").clean().out()).contains("two words");
            assertThat(run("query" + redis + "n", keys(19_000, 22_000)))
                    .isEqualTo(run("query @f", keys(19_000, 22_000)));
            run("pull" + redis + "--name n -o @g").clean();
        }
        assertThat(file("g")).hasSameBinaryContentAs(file("f"));
    }

    @Test
    void doesNotMixWithOtherKindsOrLayouts() {
        run("build --fastest-lookups --kind cuckoo -o @f", "ada\n").fails("--fastest-lookups", "cuckoo");
        run(BUILD + "@fast", "ada\n").clean();
        run("build --expected 20000 -o @usual", "bob\n").clean();
        run("merge @usual @fast -o @m").fails("only " + file("fast"), "--fastest-lookups");
    }
}
