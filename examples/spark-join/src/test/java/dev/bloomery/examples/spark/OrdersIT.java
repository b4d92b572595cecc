package dev.bloomery.examples.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class OrdersIT {
    /** With Kryo at its strictest, because the library's own tests use Spark's default serializer. */
    @Test
    @Timeout(600)
    void theFilterDropsMostOrdersAndNoneThatJoins(@TempDir Path folder) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "WARN")
                .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config("spark.kryo.registrationRequired", true)
                .getOrCreate()) {
            Orders.run(spark, folder.resolve("customers.bloom"), new PrintStream(out, true, UTF_8));
        }
        assertThat(out.toString(UTF_8).replaceAll(" +", " "))
                .contains("in the filter 50000", "after the join 100000", "may exist true")
                .containsPattern("that pass 11\\d{4}\\b");
    }
}
