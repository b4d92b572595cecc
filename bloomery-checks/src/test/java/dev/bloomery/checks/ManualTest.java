package dev.bloomery.checks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.testkit.RedisServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManualTest {
    private static final Page README = new Page(Page.ROOT.resolve("README.md"));
    private static final String CHINESE = ".zh-CN.md";
    /** The starter's tests run this page's code. */
    private static final Page SPRING = new Page(Page.ROOT.resolve("docs/spring-boot.md"));
    /** bloomery-spark's tests run this page's code. */
    private static final Page SPARK = new Page(Page.ROOT.resolve("docs/spark.md"));

    private static final String PAGE_CODE = "// The page's code runs here.\n";

    static Stream<Page> pagesWithCode() throws IOException {
        return Page.all().stream()
                .filter(page -> !page.toString().endsWith(CHINESE)
                        && !page.equals(SPRING)
                        && !page.equals(SPARK)
                        && !page.code("java").isEmpty());
    }

    /** A file in {@code pages/} gives a page what its examples take for granted, and checks what they did. */
    @ParameterizedTest
    @MethodSource("pagesWithCode")
    void codeCompilesAndRuns(Page page) throws IOException {
        String around = resource(page.file().getFileName().toString().replace(".md", ".jsh"));
        assertThat(around).containsOnlyOnce(PAGE_CODE);
        String code = resource("imports.jsh") + around.replace(PAGE_CODE, String.join("\n", page.code("java")));
        try (RedisServer redis = RedisServer.start();
                Shell shell = new Shell()) {
            shell.run(code.replaceAll("redis://[\\w.:-]+", redis.uri()));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"missing();", "int n = 1 / 0;", "Boolean.valueOf(false);   // true\n", "class A { B b; }", "if ("
            })
    void wrongCodeIsNoticed(String code) {
        try (Shell shell = new Shell()) {
            assertThatThrownBy(() -> shell.run(code)).isInstanceOf(AssertionError.class);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.bloomery.checks.Page#all")
    void linksLeadSomewhere(Page page) {
        for (String link : page.links()) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
            assertThat(target).as(link).exists();
            if (parts.length == 2) {
                assertThat(new Page(target).anchors()).as(link).contains(parts[1]);
            }
        }
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(README.links())
                .containsAll(Page.all().stream()
                        .filter(page -> !page.equals(README))
                        .map(Page::toString)
                        .toList());
    }

    static Stream<Page> translations() throws IOException {
        return Page.all().stream().filter(page -> page.toString().endsWith(CHINESE));
    }

    @ParameterizedTest
    @MethodSource("translations")
    void aTranslationHasTheSameCodeAndLinks(Page chinese) {
        Page english = new Page(Page.ROOT.resolve(chinese.toString().replace(CHINESE, ".md")));
        for (String language : List.of("java", "xml", "sh", "sql", "yaml")) {
            assertThat(withoutComments(chinese.code(language))).isEqualTo(withoutComments(english.code(language)));
        }
        assertThat(linkedPages(chinese)).containsExactlyInAnyOrderElementsOf(linkedPages(english));
    }

    /** In either language, and at any heading. */
    private static List<String> linkedPages(Page page) {
        return page.links().stream()
                .map(link -> link.replaceFirst("#.*", "").replace(CHINESE, ".md"))
                .distinct()
                .toList();
    }

    private static String withoutComments(List<String> blocks) {
        return String.join("", blocks).replaceAll("(?m)(^| +)(//|#) .*", "");
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = ManualTest.class.getResourceAsStream("/pages/" + name)) {
            assertThat(in).as("src/test/resources/pages/" + name).isNotNull();
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
