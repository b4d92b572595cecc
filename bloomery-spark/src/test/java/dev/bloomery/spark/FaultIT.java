package dev.bloomery.spark;

import static dev.bloomery.spark.Cluster.SPARK;
import static dev.bloomery.spark.OneProcess.assertBuilds;
import static dev.bloomery.spark.OneProcess.range;
import static dev.bloomery.spark.OneProcess.settings;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.KeyType;
import dev.bloomery.spark.FaultyInput.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(600)
class FaultIT {
    private static final int KEYS = 100_000;
    private static final int EXPECTED_KEYS = 1_000_000;

    /** Late in the first partition, which has sent blocks to the shuffle by then. */
    private static final long FAULTY_KEY = 24_000;

    @TempDir
    Path folder;

    @TempDir
    Path attempts;

    @AfterEach
    void theEventHasHappened() {
        assertThat(PlainFileSystem.AT_FIRST_RANGE.getAndSet(null)).isNull();
    }

    private static Dataset<Row> ids(FaultyInput input) {
        return SPARK.range(0, KEYS, 1, 4)
                .select(udf(input, DataTypes.LongType)
                        .asNondeterministic()
                        .apply(col("id"))
                        .as("id"));
    }

    private long build(Dataset<?> ids, String scheme) {
        return SparkFilters.build(ids, "id", EXPECTED_KEYS, 0.01, scheme + folder.resolve("ids.bloom"));
    }

    private void assertWhole() throws IOException {
        assertBuilds(folder.resolve("ids.bloom"), settings(KeyType.longs(), EXPECTED_KEYS), range(0, KEYS));
        assertThat(folder.toFile().list()).containsExactly("ids.bloom");
    }

    @ParameterizedTest
    @EnumSource(names = {"FAILS_ONCE", "STRAGGLES"})
    void aRetriedOrSpeculativeTaskChangesNothing(Fault fault) throws IOException {
        FaultyInput input = new FaultyInput(fault, FAULTY_KEY, attempts.toString());
        Cluster.awaitExecutors();

        assertThat(build(ids(input), "file:")).isEqualTo(KEYS);

        assertThat(input.attempts()).isGreaterThan(1);
        assertWhole();
    }

    /** The executor takes with it a range that the driver still needs, and its share of the shuffled hashes. */
    @Test
    void aKilledExecutorChangesNothing() throws IOException {
        Cluster.awaitExecutors();
        PlainFileSystem.AT_FIRST_RANGE.set(Cluster::killExecutorWithLastRange);

        assertThat(build(SPARK.range(0, KEYS, 1, 4), "plain:")).isEqualTo(KEYS);

        assertWhole();
    }

    @Test
    void inputThatGivesOtherKeysAfterALossFailsTheJob() {
        Cluster.awaitExecutors();
        PlainFileSystem.AT_FIRST_RANGE.set(Cluster::killBothExecutors);
        Dataset<Row> ids = SPARK.range(0, 100, 1, 4).selectExpr("reflect('java.util.UUID', 'randomUUID') as id");

        assertThatThrownBy(() -> build(ids, "plain:")).hasMessageContaining("its input gave other keys");

        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"file:", "plain:"})
    void aFailedJobLeavesNoFile(String scheme) {
        Dataset<Row> ids = ids(new FaultyInput(Fault.FAILS_ALWAYS, FAULTY_KEY, attempts.toString()));

        assertThatThrownBy(() -> build(ids, scheme)).hasStackTraceContaining("the input broke off");

        assertThat(folder).isEmptyDirectory();
        assertThat(SPARK.sparkContext().getPersistentRDDs().size()).isZero();
    }

    @Test
    void theOldFileStaysUntilANewOneIsComplete() throws IOException {
        Path file = Files.writeString(folder.resolve("ids.bloom"), "old");
        PlainFileSystem.AT_FIRST_RANGE.set(() -> {
            throw new IOException("no space left");
        });

        assertThatThrownBy(() -> build(SPARK.range(KEYS), "plain:"))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("no space left");
        assertThat(file).hasContent("old");

        build(SPARK.range(KEYS), "plain:");
        assertWhole();
    }
}
