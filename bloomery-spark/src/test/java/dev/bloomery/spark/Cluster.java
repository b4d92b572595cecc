package dev.bloomery.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.RDDBlockId;

/**
 * The tests' one Spark cluster: a driver in this JVM, and two executor processes. The executors have Spark's jars, and
 * get Bloomery as users give it, as the packed jar in {@code spark.jars}.
 */
final class Cluster {
    /** The driver refuses a job whose results are larger. */
    static final int MAX_RESULT_BYTES = 17 << 20;

    private static final Path HOME =
            Path.of(Objects.requireNonNull(System.getenv("SPARK_HOME"), "run these tests with Maven's verify"));
    private static final Path JAVA_HOME = HOME.resolve("java");

    static final SparkSession SPARK = start();

    private Cluster() {}

    private static SparkSession start() {
        assertThat(System.getenv("SPARK_LOCAL_IP")).isEqualTo("127.0.0.1");
        String testClasses = install();
        SparkSession spark = SparkSession.builder()
                .master("local-cluster[2,1,512]")
                .config("spark.executor.memory", "512m")
                .config("spark.jars", System.getProperty("bloomery.jar"))
                .config("spark.executor.extraClassPath", testClasses)
                .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .config("spark.executorEnv.JAVA_HOME", JAVA_HOME.toString())
                .config("spark.executorEnv.REAL_JAVA", System.getProperty("java.home") + "/bin/java")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.maxResultSize", MAX_RESULT_BYTES + "b")
                .config("spark.ui.enabled", false)
                .config("spark.sql.warehouse.dir", HOME.resolve("warehouse").toString())
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.speculation", true)
                .config("spark.speculation.quantile", 0.5)
                .config("spark.speculation.minTaskRuntime", "1s")
                .config("spark.speculation.efficiency.enabled", false)
                .config("spark.locality.wait", "200ms")
                .config("spark.shuffle.io.maxRetries", 0)
                .getOrCreate();
        assertThat(spark.version()).isEqualTo(System.getProperty("spark.expected"));
        // Set on the driver alone, as a program sets the keys of an object store.
        spark.sparkContext().hadoopConfiguration().set("fs.plain.impl", PlainFileSystem.class.getName());
        return spark;
    }

    /** Lays out an installation of Spark from this JVM's class path, and returns the folder of the tests' classes. */
    private static String install() {
        try (InputStream script = Cluster.class.getResourceAsStream("/executor-java.sh")) {
            FileUtil.fullyDelete(HOME.toFile());
            Path jars = Files.createDirectories(HOME.resolve("jars"));
            Files.createFile(HOME.resolve("RELEASE"));
            Path java = Files.createDirectories(JAVA_HOME.resolve("bin")).resolve("java");
            Files.copy(script, java);
            assertThat(java.toFile().setExecutable(true)).isTrue();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                Path jar = Path.of(entry).toAbsolutePath();
                String name = jar.getFileName().toString();
                if (name.endsWith(".jar") && !name.matches("(bloomery|hash4j|hadoop-client-minicluster)-.*")) {
                    Files.createSymbolicLink(jars.resolve(Math.abs((long) entry.hashCode()) + "-" + name), jar);
                }
            }
            return new File(Cluster.class.getResource("/executor-java.sh").getPath()).getParent();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until both executors are up and idle, so that the next stage gives each a task. */
    static void awaitExecutors() {
        await(() -> {
            // The driver is listed too.
            var executors = SPARK.sparkContext().statusTracker().getExecutorInfos();
            return executors.length == 3 && Stream.of(executors).allMatch(executor -> executor.numRunningTasks() == 0);
        });
    }

    /** Kills, as {@code kill -9} does, the executor that keeps the last range of the running build. */
    static void killExecutorWithLastRange() throws IOException {
        var ranges = SPARK.sparkContext().getPersistentRDDs().values().head();
        String executor = SparkEnv.get()
                .blockManager()
                .master()
                .getLocations(new RDDBlockId(ranges.id(), ranges.getNumPartitions() - 1))
                .head()
                .executorId();
        kill(JAVA_HOME.resolve(executor + ".pid"));
    }

    /** Nothing that tasks have stored survives this. */
    static void killBothExecutors() throws IOException {
        try (Stream<Path> files = Files.list(JAVA_HOME)) {
            for (Path pidFile :
                    files.filter(file -> file.toString().endsWith(".pid")).toList()) {
                kill(pidFile);
            }
        }
    }

    private static void kill(Path pidFile) throws IOException {
        long pid = Long.parseLong(Files.readString(pidFile).strip());
        Files.delete(pidFile);
        ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
        process.destroyForcibly();
        process.onExit().join();
    }

    /** For each executor that ever ran, how many lines of its log contain the text. */
    static List<Long> logLines(String text) throws IOException {
        try (Stream<Path> logs = Files.find(HOME.resolve("work"), 3, (file, unused) -> file.endsWith("stderr"))) {
            return logs.map(log -> linesWith(log, text)).toList();
        }
    }

    private static long linesWith(Path log, String text) {
        try (Stream<String> lines = Files.lines(log)) {
            return lines.filter(line -> line.contains(text)).count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void await(BooleanSupplier condition) {
        long began = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(Duration.ofMinutes(5));
            LockSupport.parkNanos(20_000_000);
        }
    }
}
