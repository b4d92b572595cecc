package dev.bloomery;

import dev.bloomery.internal.format.FilterFileReader;
import dev.bloomery.internal.format.StoredFilter;
import dev.bloomery.internal.key.KeyTypeIds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Opens stored filters as one key type and, unless {@code kind} is null, one kind. */
record FilterLoader<T>(KeyType<T> keyType, @Nullable FilterKind kind, InstantSource clock) {
    private static final String STREAM = "the stream";

    FilterLoader(KeyType<T> keyType, @Nullable FilterKind kind) {
        this(keyType, kind, InstantSource.system());
    }

    LocalFilter<T> read(Path path) throws IOException {
        StoredFilter stored = FilterFileReader.read(path, check(path.toString()));
        return LocalFilter.of(keyType, stored.header().seed(), stored.open(clock, path.toString()));
    }

    LocalFilter<T> readOffHeap(Path path) throws IOException {
        StoredFilter stored = FilterFileReader.readOffHeap(path, check(path.toString()));
        return LocalFilter.of(keyType, stored.header().seed(), stored.open(clock, path.toString()));
    }

    LocalFilter<T> read(InputStream in) throws IOException {
        StoredFilter stored = FilterFileReader.read(in, STREAM, check(STREAM));
        return LocalFilter.of(keyType, stored.header().seed(), stored.open(clock, STREAM));
    }

    Filter<T> map(Path path) throws IOException {
        StoredFilter stored = FilterFileReader.map(path, check(path.toString()));
        return new MappedFilter<>(keyType, stored.header().seed(), stored.open(clock, path.toString()));
    }

    private FilterFileReader.HeaderCheck check(String source) {
        return header -> {
            if (!header.keyTypeId().equals(keyType.id())) {
                throw new FilterFormatException(source + ": " + KeyTypeIds.mismatch(header.keyTypeId(), keyType.id()));
            }
            if (kind != null && header.settings().kind() != kind) {
                throw new FilterFormatException(
                        source + " holds a " + header.settings().kind() + " filter, not a " + kind
                                + " filter; FilterFile.read opens any kind");
            }
        };
    }
}
