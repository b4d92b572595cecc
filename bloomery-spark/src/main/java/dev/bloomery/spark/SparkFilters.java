package dev.bloomery.spark;

import dev.bloomery.BloomFilter;
import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.BloomHeaders;
import dev.bloomery.internal.format.Header;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * Builds a filter file from a column, and tests a column against a filter file.
 *
 * <pre>{@code
 * SparkFilters.build(customers, "id", 0.01, "hdfs:/filters/customers.bloom");
 * orders.filter(SparkFilters.mightContain(orders.col("customer_id"), "hdfs:/filters/customers.bloom"));
 * }</pre>
 *
 * <p>A path may be on any Hadoop file system. As with Spark's own readers and writers, a file that cannot be read or
 * written gives an unchecked exception.
 */
public final class SparkFilters {
    private SparkFilters() {}

    /**
     * Builds a Bloom filter of a column's keys, sized for the number of rows whose key is not null. Counting them reads
     * the column one more time.
     *
     * @see #build(Dataset, String, long, double, String)
     */
    public static long build(Dataset<?> dataset, String column, double fpp, String path) {
        Arguments.fpp(fpp);
        KeyColumn keys = new KeyColumn(dataset, column);
        return build(keys, () -> header(keys, keys.count(), fpp), path);
    }

    /**
     * Builds a Bloom filter of a column's keys, and saves it. The file is, bit for bit, the one that {@code
     * BloomFilter.create(keyType, expectedKeys, fpp)} writes for the same keys. Neither a task nor the driver holds the
     * whole filter. A file that exists is replaced once the new one is complete, and stays if the job fails.
     *
     * @param column a column of integers, strings or binary values, whose key type is {@code KeyType.longs()}, {@code
     *     strings()} or {@code bytes()}; nulls are skipped
     * @return how many keys were read, repeats included
     * @throws IllegalArgumentException if the column has another type, or no such filter can be built
     * @throws IllegalStateException if a task ran twice and its input gave other keys the second time
     * @throws UncheckedIOException if the file cannot be written
     */
    public static long build(Dataset<?> dataset, String column, long expectedKeys, double fpp, String path) {
        KeyColumn keys = new KeyColumn(dataset, column);
        Header header = header(keys, expectedKeys, fpp);
        return build(keys, () -> header, path);
    }

    /**
     * Builds the filter that a builder describes, with its size, seed, layout and key type. The key type may also be
     * strings with rules, or UUIDs, for a column of strings.
     *
     * @see #build(Dataset, String, long, double, String)
     */
    public static long build(Dataset<?> dataset, String column, BloomFilter.Builder<?> settings, String path) {
        KeyColumn keys = new KeyColumn(dataset, column);
        Header header = BloomHeaders.of(settings);
        keys.requireFits(new ColumnKeys(header.keyTypeId()));
        return build(keys, () -> header, path);
    }

    private static Header header(KeyColumn keys, long expectedKeys, double fpp) {
        return BloomHeaders.of(
                BloomFilter.builder(keys.keyType()).expectedKeys(expectedKeys).fpp(fpp));
    }

    private static long build(KeyColumn keys, Supplier<Header> header, String path) {
        long[] read = new long[1];
        try {
            // The file is created first, so that a path that cannot be written fails before any job runs.
            new FilterPath(new Path(path), keys.session().sessionState().newHadoopConf())
                    .replace(out -> read[0] = new FilterJob(keys, header.get()).writeTo(out));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write the filter " + path + ": " + e.getMessage(), e);
        }
        return read[0];
    }

    /**
     * A column that is false where a key is certainly not in a filter file, true where it may be, and null where the
     * key is null. The file may be of any kind. Each executor maps it once, and again only after it was replaced.
     *
     * <p>A key of another type than the file's fails the query. It is never converted, because the number 7 and the
     * string "7" are different keys.
     *
     * @param path a file that the driver and every executor can read
     * @throws IllegalArgumentException if the file's key type needs a secret or code of your own
     * @throws UncheckedIOException if the file is missing or no filter
     */
    public static Column mightContain(Column key, String path) {
        FileSystems fileSystems = FileSystems.of(SparkSession.active());
        try {
            ColumnKeys.requireKnown(fileSystems.resolve(path).header().keyTypeId());
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the filter " + path + ": " + e.getMessage(), e);
        }
        MightContain function = new MightContain(fileSystems);
        UDF1<Object, Boolean> inFile = value -> function.call(value, path);
        return functions
                .udf(inFile, DataTypes.BooleanType)
                .withName(MightContain.NAME)
                .apply(key);
    }

    /** Registers {@link #mightContain} in a session, as the SQL function {@code bloomery_might_contain(key, path)}. */
    public static void register(SparkSession spark) {
        spark.udf().register(MightContain.NAME, new MightContain(FileSystems.of(spark)), DataTypes.BooleanType);
    }
}
