package dev.bloomery.spark;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/** A session's Hadoop settings and the driver's working folder, with which a path means the same on every executor. */
final class FileSystems implements Serializable {
    private static final long serialVersionUID = 1;

    /** Broadcast, because the settings are too large to travel with every task. */
    private final Broadcast<SerializableConfiguration> settings;

    private final String workingFolder;

    private FileSystems(Broadcast<SerializableConfiguration> settings, String workingFolder) {
        this.settings = settings;
        this.workingFolder = workingFolder;
    }

    static FileSystems of(SparkSession spark) {
        Configuration settings = spark.sessionState().newHadoopConf();
        try {
            return new FileSystems(
                    JavaSparkContext.fromSparkContext(spark.sparkContext())
                            .broadcast(new SerializableConfiguration(settings)),
                    FileSystem.get(settings).getWorkingDirectory().toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    FilterPath resolve(String path) throws IOException {
        return new FilterPath(
                new Path(workingFolder, new Path(path)), settings.value().value());
    }
}
