package dev.bloomery.spark;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF2;
import org.jspecify.annotations.Nullable;

/**
 * The SQL function {@code bloomery_might_contain(key, path)}, as a class that PySpark can register by name:
 *
 * <pre>{@code
 * spark.udf.registerJavaFunction("bloomery_might_contain", "dev.bloomery.spark.MightContain", "boolean")
 * }</pre>
 *
 * <p>In Java and Scala, use {@link SparkFilters#register} or {@link SparkFilters#mightContain}.
 */
public final class MightContain implements UDF2<Object, String, Boolean> {
    static final String NAME = "bloomery_might_contain";

    private static final long serialVersionUID = 1;

    private final FileSystems fileSystems;
    private transient @Nullable Scan scan;

    /** Reads files with the Hadoop settings that the active session has at this time. */
    public MightContain() {
        this(FileSystems.of(SparkSession.active()));
    }

    MightContain(FileSystems fileSystems) {
        this.fileSystems = fileSystems;
    }

    /** Returns null if the key or the path is null, and otherwise whether the key may be in the filter file. */
    @Override
    public @Nullable Boolean call(@Nullable Object key, @Nullable String path) throws IOException {
        if (key == null || path == null) {
            return null;
        }
        Scan current = scan;
        if (current == null || !current.continues()) {
            current = new Scan();
            scan = current;
        }
        OpenFilter filter = current.filters.get(path);
        if (filter == null) {
            filter = OpenFilters.IN_THIS_PROCESS.get(fileSystems.resolve(path));
            current.filters.put(path, filter);
        }
        boolean answer = filter.mightContain(key);
        current.answered();
        return answer;
    }

    /**
     * One thread's pass over rows, which checks once whether a file was replaced. So no query gets a "no" from a file
     * that was replaced before the query began.
     *
     * <p>A pass is normally a task. But Spark evaluates constants and local rows on the driver, outside any task, and
     * with the same function object for every query. There a pass ends at a pause too short to plan another query in.
     */
    private static final class Scan {
        private static final long PAUSE_NANOS = 100_000;

        private final Thread thread = Thread.currentThread();
        private final @Nullable TaskContext task = TaskContext.get();
        private final Map<String, OpenFilter> filters = new HashMap<>();
        private long lastAnswer = System.nanoTime();

        @SuppressWarnings("ReferenceEquality") // The very same thread and task.
        boolean continues() {
            return thread == Thread.currentThread()
                    && task == TaskContext.get()
                    && (task != null || System.nanoTime() - lastAnswer < PAUSE_NANOS);
        }

        void answered() {
            if (task == null) {
                lastAnswer = System.nanoTime();
            }
        }
    }
}
