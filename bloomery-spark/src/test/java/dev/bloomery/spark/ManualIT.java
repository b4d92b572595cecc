package dev.bloomery.spark;

import static dev.bloomery.spark.Cluster.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class ManualIT {
    private static final Pattern JAVA = Pattern.compile("(?s)```java\n(.*?)```");
    private static final String AROUND = """
            import dev.bloomery.*;
            import dev.bloomery.spark.*;
            import org.apache.spark.sql.*;

            public class Page {
                public static long run(SparkSession spark, Dataset<Row> customers, Dataset<Row> orders) {
                    CODE
                    return candidates.count();
                }
            }
            """;

    @Test
    void thePagesCodeRuns(@TempDir Path folder) throws Exception {
        String code = JAVA.matcher(Files.readString(Path.of(System.getProperty("manual"))))
                .results()
                .map(block -> block.group(1).replace("hdfs:/filters", "file:" + folder))
                .collect(Collectors.joining());
        Path source = Files.writeString(folder.resolve("Page.java"), AROUND.replace("CODE", code));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        Dataset<Row> customers = SPARK.range(100).selectExpr("id", "concat(id, '@example.com') as email");
        Dataset<Row> orders = SPARK.range(200).toDF("customer_id");
        orders.createOrReplaceTempView("orders");

        try (URLClassLoader page = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            Object candidates = page.loadClass("Page")
                    .getMethod("run", SparkSession.class, Dataset.class, Dataset.class)
                    .invoke(null, SPARK, customers, orders);
            assertThat((Long) candidates).isBetween(100L, 105L);
        }
        assertThat(folder.toFile().list()).contains("customers.bloom", "buyers.bloom", "emails.bloom");
    }
}
