package dev.bloomery.spark;

import dev.bloomery.Filter;
import dev.bloomery.FilterFile;
import dev.bloomery.FilterFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.SparkFiles;

/** A filter file that is checked and mapped. It takes no heap, so its size does not depend on the executor's. */
final class OpenFilter {
    private final ColumnKeys keys;
    private final Filter<Object> filter;

    private OpenFilter(Path file) throws IOException {
        this.keys = new ColumnKeys(FilterFile.keyTypeId(file));
        this.filter = FilterFile.map(file, keys.keyType());
    }

    /** A file that is not local is copied first, into the folder that Spark keeps for this process's files. */
    static OpenFilter of(FilterPath path) throws IOException {
        Optional<Path> local = path.local();
        if (local.isPresent()) {
            return new OpenFilter(local.get());
        }
        Path copy = Path.of(SparkFiles.getRootDirectory(), "bloomery-" + UUID.randomUUID() + ".bloom");
        try (InputStream in = path.open()) {
            Files.copy(in, copy);
            return new OpenFilter(copy);
        } catch (FilterFormatException e) {
            throw new FilterFormatException(String.valueOf(e.getMessage()).replace(copy.toString(), path.toString()));
        } finally {
            // The mapping keeps the content, and the disk space is freed when it ends. Windows refuses to delete it.
            if (!copy.toFile().delete()) {
                copy.toFile().deleteOnExit();
            }
        }
    }

    boolean mightContain(Object value) {
        return filter.mightContain(keys.key(value));
    }
}
