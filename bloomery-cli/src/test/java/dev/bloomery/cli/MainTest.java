package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Help, arguments, and {@code plan}, which has nothing else. */
class MainTest extends InFolder {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "build", "query", "add", "remove", "merge", "info", "push", "pull", "list", "delete", "plan", "uniq",
                "trial"
            })
    void everyCommandHasHelpWithAnExampleAndCompletes(String command) {
        assertThat(run("help " + command).clean().out()).contains("Usage: bloomery " + command, "Example");
        assertThat(run("--help").clean().out()).contains("  " + command + " ");
        assertThat(run("completion").clean().out()).contains("_picocli_bloomery_" + command);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "biuld | unknown command 'biuld'",
                "query @f --absnet | --absent",
                "build | --output",
                "query | FILTER",
                "build -o @f --kind ribbon | cuckoo",
                "build -o @f --fpp 0 | between 0 and 1",
                "build -o @f --fpp 1 | between 0 and 1",
                "build -o @f --fpp NaN | between 0 and 1",
                "build -o @f --fpp 0,01 | such as 0.01",
                "build -o @f --expected 0 | --expected",
                "build -o @f --expected -5 | --expected",
                "build -o @f --expected 1.000 | '1.000'",
                "build -o @f --expected 99999999999999999999 | --expected",
                "build -o @f --expected 9223372036854775807 | --expected takes a count from 1 to 100 billion",
                "build -o @f --fpp 2 | not '2'",
                "build -o @f --fpp -1 | not '-1'",
                "build -o @f -o @g | give --output only once",
                "info a b | argument 3 is one too many",
                "build -o @f -c a --header-line x | --header-line takes a whole number, not 'x'",
                "query @f --count=3 | --count takes no value",
                "query @f https://example.test/keys | KEYS takes a file, not a URL",
                "uniq --max-memory 10 | --max-memory is 10",
                "plan --expected 1B --fpp 1e-15 | lowest possible rate",
                "plan --expected 90B | 16 GiB; lower --expected, raise --fpp"
            })
    void aBadArgumentIsOneLine(String command, String words) {
        assertThat(run(command).fails(words).out()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "build",
                "query",
                "add",
                "remove",
                "merge",
                "info",
                "push",
                "pull",
                "list",
                "delete",
                "plan",
                "uniq",
                "trial",
                "completion"
            })
    void noMistakeShowsASecret(String command) {
        List<String> secrets = List.of(
                "--password=hush",
                "--pasword hush",
                "--password a hush",
                "--password a -shush",
                "--secret-env=hush",
                "--secret hush",
                "-phush",
                "-ahush",
                "--help=hush",
                "redis://me:hush@127.0.0.1:1/0",
                "redis://:a/b@hush@127.0.0.1:1",
                "--redis=rediss://hush@127.0.0.1:1",
                "jdbc:mysql://127.0.0.1:1/db?password=hush",
                "--jdbc=jdbc:postgresql:db?password=hush");
        // Each place ends in a mistake of its own, so that no command runs.
        for (String place :
                List.of("_", "a b _", "--fpp _", "--encoding _", "--kind _", "--seconds _", "-n _", "-o _")) {
            for (String secret : secrets) {
                String words = command + " " + place.replace("_", secret) + " --unknown";
                assertThat(run(words).fails("--help").toString()).as(words).doesNotContainPattern("(?<!p)ush");
            }
        }
    }

    @Test
    void aUrlInPlaceOfANameKeepsItsPassword() {
        for (String url : List.of("redis://me:hush@127.0.0.1:1", "jdbc:mysql://127.0.0.1:1/db?password=hush")) {
            for (String command : List.of("info ", "build -o ", "uniq ", "trial --csv ", "build -o @f -c ")) {
                assertThat(run(command + url, "a,b\n1,2\n").fails("bloomery").toString())
                        .doesNotContain("hush");
            }
        }
    }

    @Test
    void noCommandShowsTheHelpAndFails() {
        assertThat(run("").code()).isEqualTo(2);
        assertThat(run("").err()).contains("Usage: bloomery");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"2500000 | 0.001", "2,500,000 | 1e-3", "2_500_000 | 0.1%", "2.5e6 | .001", "2.5M | 0.1%"})
    void numbersAreReadAsPeopleTypeThem(String count, String rate) {
        assertThat(run("plan --expected " + count + " --fpp " + rate).clean().out())
                .startsWith("2,500,000 keys at a false-positive rate of at most 0.1%");
    }

    @Test
    void planForetellsTheSizeOfEachKind() {
        JsonObject plan = JsonParser.parseString(
                        run("plan --expected 50k --json").clean().out())
                .getAsJsonObject();
        for (JsonElement element : plan.getAsJsonArray("kinds").asList().subList(0, 4)) {
            JsonObject kind = element.getAsJsonObject();
            run("build -o @f --kind " + kind.get("kind").getAsString(), keys(0, 50_000))
                    .clean();
            assertThat(info("f").get("bits")).isEqualTo(kind.get("bits"));
        }
    }
}
