package dev.bloomery.spark;

import static dev.bloomery.spark.Cluster.SPARK;
import static dev.bloomery.spark.OneProcess.assertBuilds;
import static dev.bloomery.spark.OneProcess.range;
import static dev.bloomery.spark.OneProcess.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import dev.bloomery.TextRule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(600)
class BuildIT {
    @TempDir
    Path folder;

    private Path file;
    private String path;

    @BeforeEach
    void name() {
        file = folder.resolve("new folder/keys 100%.bloom");
        path = "file:" + file;
    }

    @Test
    void countsTheKeysAndSkipsNulls() throws IOException {
        Dataset<Row> ids = SPARK.range(-200_000, 400_000, 1, 5).selectExpr("if(id < 300000, id, null) as id");

        assertThat(SparkFilters.build(ids, "id", 0.01, path)).isEqualTo(500_000);

        assertBuilds(file, settings(KeyType.longs(), 500_000), range(-200_000, 300_000));
        assertThat(file.getParent().toFile().list()).containsExactly("keys 100%.bloom");
        assertThat(SPARK.sparkContext().getPersistentRDDs().size()).isZero();
    }

    @Test
    void buildsAFilterThatIsLargerThanTheDriverMayFetch() throws IOException {
        SparkFilters.build(SPARK.range(0, 100_000, 1, 2), "id", 30_000_000, 0.01, path);

        assertThat(Files.size(file)).isGreaterThan(2L * Cluster.MAX_RESULT_BYTES);
        assertBuilds(file, settings(KeyType.longs(), 30_000_000), range(0, 100_000));
    }

    @Test
    void narrowIntegersAreLongsAndRepeatsChangeNothing() throws IOException {
        Dataset<Row> rows = SPARK.range(0, 10_000, 1, 2)
                .selectExpr("named_struct('tiny', cast(id % 100 - 50 as tinyint)) as nested");

        assertThat(SparkFilters.build(rows, "nested.tiny", 100, 0.01, path)).isEqualTo(10_000);

        assertBuilds(file, settings(KeyType.longs(), 100), range(-50, 50));
    }

    @Test
    void takesStringsAsJavaSeesThem() throws IOException {
        Dataset<Row> names = SPARK.sql("values ('ada'), (''), (' Zoë 布隆 😀'), (null), (cast(x'41ff' as string))");

        SparkFilters.build(names, "col1", 4, 0.01, path);

        assertBuilds(file, settings(KeyType.strings(), 4), List.of("ada", "", " Zoë 布隆 😀", "A\uFFFD"));
    }

    @Test
    void takesBinaryValues() throws IOException {
        SparkFilters.build(SPARK.sql("values (x'00ff'), (x''), (null)"), "col1", 2, 0.01, path);

        assertBuilds(file, settings(KeyType.bytes(), 2), List.of(new byte[] {0, -1}, new byte[0]));
    }

    @Test
    void takesABuildersSettings() throws IOException {
        BloomFilter.Builder<String> settings = settings(KeyType.strings(TextRule.TRIM, TextRule.IGNORE_CASE), 500_000)
                .fpp(0.02)
                .seed(7)
                .fastestLookups();

        SparkFilters.build(SPARK.sql("values (' ADA'), ('Bob')"), "col1", settings, path);

        assertBuilds(file, settings, List.of("ada", "bob"));
    }

    @Test
    void noKeysGiveAnEmptyFilterForOne() throws IOException {
        assertThat(SparkFilters.build(SPARK.range(0), "id", 0.01, path)).isZero();

        assertBuilds(file, settings(KeyType.longs(), 1), List.of());
    }

    static List<String> otherTypes() {
        List<String> types =
                new ArrayList<>(List.of("DOUBLE", "DECIMAL(20,0)", "BOOLEAN", "DATE", "TIMESTAMP", "ARRAY<STRING>"));
        if (!SPARK.version().startsWith("3.")) {
            types.add("STRING COLLATE UTF8_LCASE");
        }
        return types;
    }

    @ParameterizedTest
    @MethodSource("otherTypes")
    void refusesOtherTypesByName(String type) {
        Dataset<Row> rows = SPARK.createDataFrame(List.<Row>of(), StructType.fromDDL("price " + type));

        assertThatThrownBy(() -> SparkFilters.build(rows, "price", 0.01, path))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("the column price has the type " + type + ";");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void refusesWhatCannotWorkBeforeAnyJobRuns() {
        Dataset<Row> ids = SPARK.range(1).selectExpr("cast(raise_error('a job ran') as bigint) as id");

        assertThatThrownBy(() -> SparkFilters.build(ids, "id", 1.5, path)).hasMessageContaining("fpp is 1.5");
        assertThatThrownBy(() -> SparkFilters.build(ids, "key", 0.01, path)).hasMessageContaining("`key`");
        assertThatThrownBy(() -> SparkFilters.build(ids, "id", 20_000_000_000L, 0.01, path))
                .hasMessageContaining("16 GiB");
        assertThatThrownBy(() -> SparkFilters.build(ids, "id", settings(KeyType.strings(), 1), path))
                .hasMessage("the column id has the type BIGINT, but the filter has key type \"string\";"
                        + " cast the column to STRING");
        assertThatThrownBy(() ->
                        SparkFilters.build(ids, "id", settings(KeyType.longs().keyed(new byte[16]), 1), path))
                .hasMessageContaining("a filter with a secret cannot be used on Spark");
        assertThatThrownBy(() -> SparkFilters.build(ids, "id", 0.01, folder.toString()))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("it is a folder");
        assertThat(folder).isEmptyDirectory();
    }
}
