package dev.bloomery;

import dev.bloomery.internal.format.FilterFileReader;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.StoredFilter;
import dev.bloomery.internal.kind.Kinds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;

/**
 * Opens filter files of any kind. A file that is damaged, cut off or of another key type is refused with a {@link
 * FilterFormatException} that names the cause. A time window opened here goes by the system clock.
 */
public final class FilterFile {
    private FilterFile() {}

    /** Loads a filter into the heap. The whole file is checked before memory is taken for it. */
    public static <T> LocalFilter<T> read(Path path, KeyType<T> keyType) throws IOException {
        return new FilterLoader<>(keyType, null).read(path);
    }

    /** Reads one filter from a stream, and leaves the stream open just behind it. */
    public static <T> LocalFilter<T> read(InputStream in, KeyType<T> keyType) throws IOException {
        return new FilterLoader<>(keyType, null).read(in);
    }

    /**
     * Opens a filter for lookups without loading it: a file of any size takes next to no heap, and processes share its
     * pages. Opening reads the file once, to check it. The mapping ends when the filter is garbage-collected.
     *
     * <p>The file may be replaced by {@link LocalFilter#writeTo(Path)} or a rename, and this filter keeps the old
     * content. It must not be overwritten in place, as {@code cp} does.
     */
    public static <T> Filter<T> map(Path path, KeyType<T> keyType) throws IOException {
        return new FilterLoader<>(keyType, null).map(path);
    }

    /** Checks and measures a file. This needs neither its key type, nor its secret, nor heap for its content. */
    public static FilterInfo describe(Path path) throws IOException {
        StoredFilter stored = FilterFileReader.map(path, header -> {});
        Header header = stored.header();
        return new FilterInfo(
                header.settings().kind(),
                header.keyTypeId(),
                header.seed(),
                Kinds.of(header.settings().kind()).describe(header.segments()),
                Optional.of(Duration.ofMillis(header.settings().windowMillis())).filter(window -> !window.isZero()),
                stored.open(InstantSource.system(), path.toString()).stats());
    }

    /** The {@link KeyType#id} that a file must be opened with. Only the header is read. */
    public static String keyTypeId(Path path) throws IOException {
        return FilterFileReader.header(path).keyTypeId();
    }
}
