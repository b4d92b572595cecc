package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.bloomery.KeyType;
import dev.bloomery.StaticFilter;
import dev.bloomery.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** The static filter through every command. */
class StaticKindTest extends InFolder {
    @Test
    void isPlannedBuiltDescribedAndQueried() throws IOException {
        assertThat(run("build --kind static --fpp 0.1% -o @f", keys(0, 5000) + keys(0, 10))
                        .clean()
                        .out())
                .contains("5,010 keys, 5,000 distinct", "0.0977%");
        JsonObject plan = JsonParser.parseString(
                        run("plan --expected 5000 --fpp 0.1% --json").clean().out())
                .getAsJsonObject()
                .getAsJsonArray("kinds")
                .get(5)
                .getAsJsonObject();
        StaticFilter.create(KeyType.strings(), keys(0, 5000).lines().toList(), 0.001)
                .writeTo(file("java"));

        assertThat(run("query @f", keys(0, 5000)).out()).isEqualTo(keys(0, 5000));
        assertThat(count("query @f", keys(5000, 25_000))).isBetween(5L, 45L);
        assertThat(run("info @f").clean().out()).contains("static", "10-bit fingerprints", "holds          5,000 keys");
        assertThat(plan.get("kind").getAsString()).isEqualTo("static");
        assertThat(plan.get("bits")).isEqualTo(info("f").get("bits"));
        assertThat(file("f")).hasSameBinaryContentAs(file("java"));
    }

    @Test
    void takesASecretAndTextRules() throws IOException {
        write("secret", "sixteen byte key");
        write("wrong", "sixteen byte kez");
        run("build --kind static --ignore-case --fpp 1e-6 --secret-file @secret -o @f", "Ada\n")
                .clean();

        assertThat(run("query @f --secret-file @secret", "ADA\nbob\n").clean().out())
                .isEqualTo("ADA\n");
        run("query @f", "ada\n").fails("secret");
        run("query @f --secret-file @wrong", "ada\n").fails("secret");
    }

    @Test
    void warnsOfNoKeysAndOfAnExpectedNumber() {
        run("build --kind static -o @f").warns("no keys");
        assertThat(count("query @f", keys(0, 1000))).isZero();
        run("build --kind static --expected 1M -o @f", "ada\n").warns("--expected has no effect");
        assertThat(info("f").get("bytes").getAsInt()).isEqualTo(128);
    }

    @Test
    void commandsThatWouldChangeOrShareItRefuse() throws IOException {
        run("build --kind static -o @f", "ada\n").clean();
        run("build -o @bloom", "bob\n").clean();
        byte[] before = Files.readAllBytes(file("f"));

        run("add @f", "bob\n").fails("static filter", "build it again from all the keys");
        run("remove @f", "ada\n").fails("static filter", "cannot remove keys");
        run("merge @f @f -o @m").fails("static filter", "keys of all parts");
        run("merge @bloom @f -o @m").fails("static filter", "keys of all parts");
        try (RedisServer server = RedisServer.start()) {
            run("push @f --redis " + server.uri() + " --name n").fails("static filter", "only the bloom kind");
            assertThat(server.call("DBSIZE")).isEqualTo("0");
        }
        assertThat(file("f")).hasBinaryContent(before);
        assertThat(fileNames()).containsExactly("bloom", "f");
    }
}
