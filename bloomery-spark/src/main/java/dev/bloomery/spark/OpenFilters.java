package dev.bloomery.spark;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The filter files that a process has open. All its tasks share them, and only one task opens each. */
final class OpenFilters {
    static final OpenFilters IN_THIS_PROCESS = new OpenFilters(System::nanoTime);

    /** After this time without a new task, a file is let go. A task that still runs keeps its filter. */
    static final Duration IDLE = Duration.ofHours(1);

    private static final Logger LOG = LoggerFactory.getLogger(SparkFilters.class);

    private final ConcurrentMap<String, Entry> entries = new ConcurrentHashMap<>();
    private final LongSupplier nanos;

    OpenFilters(LongSupplier nanos) {
        this.nanos = nanos;
    }

    /** The file as it is at this time. */
    OpenFilter get(FilterPath path) throws IOException {
        long now = nanos.getAsLong();
        Entry entry = entries.computeIfAbsent(path.toString(), unused -> new Entry(now));
        entry.used = now;
        entries.values().removeIf(other -> now - other.used > IDLE.toNanos());
        try {
            return entry.get(path, path.version());
        } catch (FileNotFoundException e) {
            throw new IOException(
                    "cannot open the filter " + path + "; it must be a file that every executor can read", e);
        }
    }

    private static final class Entry {
        private volatile long used;
        private FilterPath.@Nullable Version version;
        private @Nullable OpenFilter filter;

        Entry(long used) {
            this.used = used;
        }

        /** The version is read before the file, so a filter is never older than the version that it is kept under. */
        synchronized OpenFilter get(FilterPath path, FilterPath.Version current) throws IOException {
            if (filter == null || !current.equals(version)) {
                filter = OpenFilter.of(path);
                version = current;
                LOG.info("Mapped the filter {} ({} bytes)", path, current.length());
            }
            return filter;
        }
    }
}
