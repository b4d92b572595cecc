package dev.bloomery.examples.spark;

import dev.bloomery.FilterFile;
import dev.bloomery.KeyType;
import dev.bloomery.spark.SparkFilters;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Finds the orders of some customers. A filter of those customers drops most orders before the join shuffles them. */
public final class Orders {
    private Orders() {}

    public static void main(String[] arguments) throws IOException {
        SparkSession spark = SparkSession.builder().appName("orders").getOrCreate();
        // On a real cluster, use a path that every executor can read, such as hdfs:/filters/customers.bloom.
        Path file = Files.createTempFile("customers-", ".bloom");
        try {
            run(spark, file, System.out);
        } finally {
            Files.delete(file);
            spark.stop();
        }
    }

    static void run(SparkSession spark, Path file, PrintStream out) throws IOException {
        Dataset<Row> customers = spark.range(0, 1_000_000, 20).toDF("id");
        Dataset<Row> orders = spark.range(2_000_000).selectExpr("id as order_id", "id % 1000000 as customer_id");
        String path = "file:" + file;

        long keys = SparkFilters.build(customers, "id", 0.01, path);
        out.println("customers in the filter  " + keys + " (" + Files.size(file) + " bytes)");

        Dataset<Row> candidates = orders.filter(SparkFilters.mightContain(orders.col("customer_id"), path));
        out.println("orders                   " + orders.count());
        out.println("orders that pass         " + candidates.count());

        // The join removes the false positives, so the result is exact.
        Dataset<Row> joined =
                candidates.join(customers, candidates.col("customer_id").equalTo(customers.col("id")));
        out.println("orders after the join    " + joined.count());

        // It is an ordinary filter file, which a service can open without Spark.
        out.println("customer 40 may exist    "
                + FilterFile.map(file, KeyType.longs()).mightContain(40L));
    }
}
