package dev.bloomery.bench.spark;

import dev.bloomery.Filter;
import dev.bloomery.FilterFile;
import dev.bloomery.KeyType;
import dev.bloomery.spark.SparkFilters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.util.sketch.BloomFilter;

/**
 * Builds a filter of consecutive longs with Bloomery, and with Spark's {@code stat().bloomFilter}. The arguments are the
 * number of keys, and "both" or "bloomery". Spark-submit sets the heaps.
 */
public final class Suite {
    private static final double FPP = 0.01;
    private static final int PARTITIONS = 64;
    private static final int SAMPLE = 10_000_000;

    private final SparkSession spark;
    private final long keys;
    private final Path file;

    private Suite(SparkSession spark, long keys, Path file) {
        this.spark = spark;
        this.keys = keys;
        this.file = file;
    }

    public static void main(String[] arguments) throws IOException {
        long keys = Long.parseLong(arguments[0]);
        SparkSession spark = SparkSession.builder()
                // Without these, Spark silently caps its filter at 4 million keys and 8 MiB.
                .config("spark.sql.optimizer.runtime.bloomFilter.maxNumItems", Long.MAX_VALUE)
                .config("spark.sql.optimizer.runtime.bloomFilter.maxNumBits", Long.MAX_VALUE)
                .getOrCreate();
        Path file = Files.createTempFile("bloomery-spark-", ".bloom");
        try {
            new Suite(spark, keys, file).run(arguments[1].equals("both"));
        } finally {
            Files.delete(file);
            spark.stop();
        }
    }

    private void run(boolean both) throws IOException {
        print(
                "Spark %s, %s, %,d keys in %d partitions, heaps of %s",
                spark.version(),
                spark.sparkContext().master(),
                keys,
                PARTITIONS,
                spark.conf().get("spark.executor.memory"));
        String path = file.toUri().toString();
        Dataset<Long> warmUp = spark.range(0, SAMPLE, 1, 4);
        SparkFilters.build(warmUp, "id", FPP, path);
        warmUp.stat().bloomFilter("id", SAMPLE, FPP);

        Dataset<Long> ids = spark.range(0, keys, 1, PARTITIONS);
        long began = System.nanoTime();
        SparkFilters.build(ids, "id", keys, FPP, path);
        double ours = secondsSince(began);
        Filter<Long> filter = FilterFile.map(file, KeyType.longs());
        report("SparkFilters.build", ours, Files.size(file), filter::mightContain);
        lookUp(path);
        if (both) {
            began = System.nanoTime();
            SparkFilters.build(ids, "id", FPP, path);
            print("%-20s %6.1f s", "  counting first", secondsSince(began));
            peer(ids, ours);
        }
    }

    private void lookUp(String path) {
        long count = Math.min(keys, 5L * SAMPLE);
        long began = System.nanoTime();
        long passed = spark.range(keys - count / 2, keys + count / 2, 1, 8)
                .filter(SparkFilters.mightContain(functions.col("id"), path))
                .count();
        print("%-20s %6.1f s  for %,d rows, of which %,d pass", "  mightContain", secondsSince(began), count, passed);
    }

    private void peer(Dataset<Long> ids, double ours) {
        long began = System.nanoTime();
        try {
            BloomFilter filter = ids.stat().bloomFilter("id", keys, FPP);
            double seconds = secondsSince(began);
            report("stat().bloomFilter", seconds, filter.bitSize() / Byte.SIZE, filter::mightContainLong);
            print("Bloomery is %.1f times as fast", seconds / ours);
        } catch (Exception | OutOfMemoryError e) {
            String cause = e.toString().lines().findFirst().orElseThrow();
            print("%-20s failed after %.1f s: %s", "stat().bloomFilter", secondsSince(began), cause);
        }
    }

    /** Asks for keys from all over the input, and for as many that are not in it. */
    private void report(String name, double seconds, long bytes, LongPredicate filter) {
        long missed = LongStream.range(0, SAMPLE)
                .parallel()
                .filter(i -> !filter.test(i * keys / SAMPLE))
                .count();
        long passed =
                LongStream.range(keys, keys + SAMPLE).parallel().filter(filter).count();
        print(
                "%-20s %6.1f s  %,d MB, rate %.3f%%, %d false negatives",
                name, seconds, bytes / 1_000_000, 100.0 * passed / SAMPLE, missed);
        if (missed > 0) {
            throw new AssertionError(name + " lacks keys");
        }
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
