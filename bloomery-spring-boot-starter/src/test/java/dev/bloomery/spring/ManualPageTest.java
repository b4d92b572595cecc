package dev.bloomery.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.guard.Guard;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.MethodInvoker;

/** Compiles the code of docs/spring-boot.md, and runs it under that page's properties. */
class ManualPageTest {
    private static List<String> blocks(String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Path.of(System.getProperty("manual"))))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static void compile(Path folder) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-parameters", "-proc:none", "-d", folder.toString()));
        for (String code : blocks("java")) {
            arguments.add(Files.writeString(folder.resolve("Block" + arguments.size() + ".java"), code)
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
    }

    /** Through the bean's proxy. The page's classes are not public. */
    private static Object call(Object bean, String method, Object argument) throws Exception {
        MethodInvoker invoker = new MethodInvoker();
        invoker.setTargetObject(bean);
        invoker.setTargetMethod(method);
        invoker.setArguments(argument);
        invoker.prepare();
        return invoker.invoke();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theExamplesWork(boolean wrapped, @TempDir Path folder) throws Exception {
        compile(folder);
        List<PropertySource<?>> properties = new YamlPropertySourceLoader()
                .load(
                        "manual",
                        new ByteArrayResource(
                                String.join("---\n", blocks("yaml")).getBytes(UTF_8)));
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            Class<?> products = loader.loadClass("Products");
            Class<?> newProducts = loader.loadClass("NewProducts");
            Class<?> shipping = loader.loadClass("Shipping");
            Contexts.on(Contexts.postgres(
                            "CREATE TABLE product (id serial PRIMARY KEY, code text)",
                            "CREATE TABLE shipment (order_id int)"))
                    .withConfiguration(Contexts.boot(
                            "autoconfigure.jdbc.JdbcClientAutoConfiguration",
                            "jdbc.autoconfigure.JdbcClientAutoConfiguration"))
                    .withClassLoader(loader)
                    .withInitializer(context ->
                            context.getEnvironment().setConversionService(new ApplicationConversionService()))
                    .withInitializer(context ->
                            properties.forEach(context.getEnvironment().getPropertySources()::addLast))
                    .withPropertyValues("bloomery.single-process=true")
                    .withPropertyValues(wrapped ? new String[] {"bloomery.follow=false"} : new String[0])
                    .withUserConfiguration(products, newProducts, shipping)
                    .run(context -> {
                        Contexts.awaitLive(context);
                        Object bean = context.getBean(products);
                        Guard<Object> ids = Contexts.table(context, "products").column("id");
                        await().atMost(Contexts.PATIENCE)
                                .until(() -> ((Optional<?>) call(bean, "find", 1L)).isEmpty()
                                        && ids.stats().rejections() > 0);
                        if (wrapped) {
                            call(context.getBean(newProducts), "create", "KETTLE");
                        } else {
                            context.getBean(JdbcTemplate.class).update("INSERT INTO product (code) VALUES ('KETTLE')");
                        }
                        assertThat((Optional<?>) call(bean, "find", 1L)).isPresent();

                        Object event = BeanUtils.instantiateClass(
                                loader.loadClass("OrderPaid").getDeclaredConstructors()[0], "e1", 7L);
                        for (int copy = 0; copy < 2; copy++) {
                            context.getBean(Deduplicator.class)
                                    .run("e1", () -> call(context.getBean(shipping), "onMessage", event));
                        }
                        assertThat(context.getBean(JdbcTemplate.class)
                                        .queryForList("SELECT * FROM shipment", Integer.class))
                                .containsExactly(7);
                    });
        }
    }
}
