package dev.bloomery.spark;

import static dev.bloomery.spark.Cluster.SPARK;
import static dev.bloomery.spark.OneProcess.range;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.BloomFilter;
import dev.bloomery.CountingFilter;
import dev.bloomery.CuckooFilter;
import dev.bloomery.FilterBuilder;
import dev.bloomery.FilterKind;
import dev.bloomery.GrowingFilter;
import dev.bloomery.KeyType;
import dev.bloomery.LocalFilter;
import dev.bloomery.StaticFilter;
import dev.bloomery.TextRule;
import dev.bloomery.WindowFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class MightContainIT {
    @TempDir
    Path folder;

    /** The call that PySpark's registerJavaFunction makes. */
    @BeforeAll
    static void register() {
        SPARK.udf().registerJava("by_class_name", "dev.bloomery.spark.MightContain", DataTypes.BooleanType);
        SparkFilters.register(SPARK);
    }

    private <T> Path save(String name, KeyType<T> keyType, List<T> keys) throws IOException {
        BloomFilter<T> filter = BloomFilter.create(keyType, 1000, 1e-9);
        filter.putEach(keys);
        filter.writeTo(folder.resolve(name));
        return folder.resolve(name);
    }

    private static List<Long> passing(Column test) {
        return SPARK.range(0, 1000, 1, 8).filter(test).collectAsList();
    }

    @Test
    void eachExecutorMapsAFileOnceAndAgainAfterItWasReplaced() throws IOException {
        String path = "plain:" + save("ids.bloom", KeyType.longs(), range(0, 500));
        Column test = SparkFilters.mightContain(col("id"), path);

        assertThat(passing(test)).isEqualTo(range(0, 500));
        assertThat(passing(SparkFilters.mightContain(col("id").cast("int"), path)))
                .isEqualTo(range(0, 500));
        assertThat(Cluster.logLines("Mapped the filter " + path)).contains(1L).isSubsetOf(0L, 1L);

        // The new file has the same length and the same time.
        save("ids.bloom", KeyType.longs(), range(400, 900));
        assertThat(passing(test)).isEqualTo(range(400, 900));
    }

    @Test
    void theDriverSeesAReplacedFileToo() throws IOException {
        String query = "select bloomery_might_contain(col1, '" + folder.resolve("ids.bloom") + "') from values (7)";
        for (long key = 6; key <= 8; key++) {
            save("ids.bloom", KeyType.longs(), List.of(key));
            assertThat(SPARK.sql(query).collectAsList().get(0).getBoolean(0)).isEqualTo(key == 7);
        }
    }

    @Test
    void takesEveryKindOfFilterAndAPathForEachRow() throws IOException {
        FilterKind[] kinds = FilterKind.values();
        for (FilterKind kind : kinds) {
            filter(kind, range(0, 100)).writeTo(folder.resolve(kind + ".bloom"));
        }
        Dataset<Row> paths = SPARK.createDataset(
                        Stream.of(kinds)
                                .map(kind -> folder.resolve(kind + ".bloom").toString())
                                .toList(),
                        Encoders.STRING())
                .toDF("path");

        List<Row> found = SPARK.range(200)
                .crossJoin(paths)
                .filter("by_class_name(id, path)")
                .collectAsList();

        assertThat(found).hasSize(100 * kinds.length).allMatch(row -> row.getLong(0) < 100);
    }

    private static LocalFilter<Long> filter(FilterKind kind, List<Long> keys) {
        KeyType<Long> longs = KeyType.longs();
        return switch (kind) {
            case BLOOM -> filled(BloomFilter.builder(longs), keys);
            case GROWING -> filled(GrowingFilter.builder(longs), keys);
            case COUNTING -> filled(CountingFilter.builder(longs), keys);
            case CUCKOO -> filled(CuckooFilter.builder(longs), keys);
            case WINDOW -> filled(WindowFilter.builder(longs).window(Duration.ofDays(1)), keys);
            case STATIC -> StaticFilter.create(longs, keys, 1e-6);
        };
    }

    private static LocalFilter<Long> filled(FilterBuilder<Long, ?> builder, List<Long> keys) {
        LocalFilter<Long> filter = builder.expectedKeys(1000).fpp(1e-6).build();
        filter.putEach(keys);
        return filter;
    }

    @Test
    void followsTheFilesKeyTypeAndGivesNullForNull() throws IOException {
        UUID uuid = new UUID(0xABCDEFL, 2);
        Path names = save("names", KeyType.strings(TextRule.IGNORE_CASE), List.of("Zoë"));
        Path bytes = save("bytes", KeyType.bytes(), List.of(new byte[] {1, -1}));
        Path uuids = save("uuids", KeyType.uuids(), List.of(uuid));

        List<Row> answers = SPARK.sql("values ('ZOË', x'01ff', upper('" + uuid + "')), ('Zoe', x'01', '"
                        + new UUID(1, 2) + "'), (null, null, null)")
                .select(
                        SparkFilters.mightContain(col("col1"), names.toString()),
                        SparkFilters.mightContain(col("col2"), bytes.toString()),
                        SparkFilters.mightContain(col("col3"), uuids.toString()))
                .collectAsList();

        assertThat(answers)
                .map(row -> row.mkString(" "))
                .containsExactly("true true true", "false false false", "null null null");
    }

    @Test
    void aKeyOfAnotherTypeFailsTheQuery() throws IOException {
        Path file = save("ids.bloom", KeyType.strings(), List.of("7"));

        assertThatThrownBy(() -> passing(SparkFilters.mightContain(col("id"), file.toString())))
                .hasStackTraceContaining(
                        "the key is a Long, but the filter has key type \"string\"; cast the column to STRING");
    }

    @Test
    void aFileThatCannotAnswerIsRefused() throws IOException {
        Path missing = folder.resolve("missing.bloom");
        Path mapped = save("mapped.bloom", KeyType.longs().map("int", Integer::longValue), List.of(1));
        Path damaged = save("damaged.bloom", KeyType.longs(), range(0, 500));
        byte[] bytes = Files.readAllBytes(damaged);
        bytes[bytes.length / 2] ^= 1;
        Files.write(damaged, bytes);

        assertThatThrownBy(() -> SparkFilters.mightContain(col("id"), missing.toString()))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("does not exist");
        assertThatThrownBy(() -> SPARK.sql("select by_class_name(col1, '" + missing + "') from values (1)")
                        .collectAsList())
                .hasStackTraceContaining("it must be a file that every executor can read");
        assertThatThrownBy(() -> SparkFilters.mightContain(col("id"), mapped.toString()))
                .hasMessageContaining("\"long/map:int\" is code that the executors lack");
        assertThatThrownBy(() -> passing(SparkFilters.mightContain(col("id"), "plain:" + damaged)))
                .hasStackTraceContaining("plain:" + damaged + " is damaged");
    }
}
