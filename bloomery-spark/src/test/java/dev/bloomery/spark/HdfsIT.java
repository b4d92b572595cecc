package dev.bloomery.spark;

import static dev.bloomery.spark.Cluster.SPARK;
import static dev.bloomery.spark.OneProcess.assertBuilds;
import static dev.bloomery.spark.OneProcess.range;
import static dev.bloomery.spark.OneProcess.settings;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.KeyType;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class HdfsIT {
    @Test
    void buildsReplacesAndAppliesAFile(@TempDir File storage) throws IOException {
        try (MiniDFSCluster cluster = new MiniDFSCluster.Builder(new Configuration(), storage).build()) {
            FileSystem hdfs = cluster.getFileSystem();
            Path path = hdfs.makeQualified(new Path("/filters/ids.bloom"));

            SparkFilters.build(SPARK.range(500, 600), "id", 1000, 0.01, path.toString());
            SparkFilters.build(SPARK.range(100), "id", 500_000, 0.01, path.toString());

            assertThat(hdfs.listStatus(path.getParent())).hasSize(1);
            try (InputStream in = hdfs.open(path)) {
                assertBuilds(in.readAllBytes(), settings(KeyType.longs(), 500_000), range(0, 100));
            }
            assertThat(SPARK.range(1000)
                            .filter(SparkFilters.mightContain(col("id"), path.toString()))
                            .collectAsList())
                    .isEqualTo(range(0, 100));
        }
    }
}
