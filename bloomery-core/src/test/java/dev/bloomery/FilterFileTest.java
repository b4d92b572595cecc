package dev.bloomery;

import static dev.bloomery.Filters.assertHolds;
import static dev.bloomery.Filters.assertSameBytes;
import static dev.bloomery.Filters.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Opening files that are whole. */
class FilterFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void refusesAnotherKeyTypeNamingBoth(Opening opening) throws IOException {
        List<KeyType<?>> types = List.of(
                KeyType.strings(),
                KeyType.strings(TextRule.TRIM),
                KeyType.bytes(),
                KeyType.longs(),
                Keys.MAPPED.type(),
                Keys.COMPOSITE.type());
        for (KeyType<?> written : types) {
            Path file = FileBytes.write(folder, bytes(BloomFilter.create(written, 10, 0.01)));
            for (KeyType<?> asked : types) {
                if (!asked.equals(written)) {
                    assertThatExceptionOfType(FilterFormatException.class)
                            .isThrownBy(() -> opening.open(file, asked))
                            .withMessageContaining("\"%s\", not \"%s\"", written, asked);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachClassReadsItsOwnKindOnly(FilterKind written) throws IOException {
        Path file = FileBytes.write(folder, bytes(Variant.filled(written, KeyType.longs(), 10, List.of())));
        for (FilterKind asked : FilterKind.values()) {
            if (asked == written) {
                assertThat(readAs(asked, file).kind()).isEqualTo(written);
            } else {
                assertThatExceptionOfType(FilterFormatException.class)
                        .isThrownBy(() -> readAs(asked, file))
                        .withMessageContaining("holds a %s filter, not a %s filter", written, asked);
            }
        }
    }

    private static LocalFilter<Long> readAs(FilterKind kind, Path file) throws IOException {
        return switch (kind) {
            case BLOOM -> LongBloomFilter.readFrom(file);
            case GROWING -> GrowingFilter.readFrom(file, KeyType.longs());
            case COUNTING -> CountingFilter.readFrom(file, KeyType.longs());
            case CUCKOO -> CuckooFilter.readFrom(file, KeyType.longs());
            case WINDOW -> WindowFilter.readFrom(file, KeyType.longs());
            case STATIC -> LongStaticFilter.readFrom(file);
        };
    }

    @ParameterizedTest
    @EnumSource
    void aMissingFileOrAFolderIsNoEmptyFilter(FilterKind kind) {
        assertThatExceptionOfType(NoSuchFileException.class).isThrownBy(() -> readAs(kind, folder.resolve("none")));
        assertThatExceptionOfType(FileSystemException.class)
                .isThrownBy(() -> readAs(kind, folder))
                .withMessageContaining("not a regular file");
    }

    /** The filters are large enough to be read in several steps, and the stream gives less than it is asked for. */
    @Test
    void filtersFollowEachOtherInAStream() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        List<LocalFilter<Long>> filters = new ArrayList<>();
        for (FilterKind kind : FilterKind.values()) {
            LocalFilter<Long> filter = Variant.filled(
                    kind,
                    KeyType.longs(),
                    2_000_000,
                    Keys.LONGS.lazily(0, kind == FilterKind.STATIC ? 400_000 : 20_000));
            filter.writeTo(out);
            filters.add(filter);
        }
        out.write(42);
        InputStream trickle = new FilterInputStream(new ByteArrayInputStream(out.toByteArray())) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return super.read(target, offset, Math.min(length, 101));
            }
        };

        for (LocalFilter<Long> filter : filters) {
            assertSameBytes(bytes(FilterFile.read(trickle, KeyType.longs())), bytes(filter));
        }
        assertThat(trickle.read()).isEqualTo(42);
    }

    @Test
    void aMappedFilterIsReadOnlyAndOutlivesItsFile() throws IOException {
        Path file = folder.resolve("ids");
        LongBloomFilter filter = LongBloomFilter.create(100_000, 0.01);
        filter.putEach(Keys.LONGS.range(0, 1000));
        filter.writeTo(file);

        Filter<Long> mapped = FilterFile.map(file, KeyType.longs());
        LongBloomFilter.create(10, 0.01).writeTo(file);

        assertThat(mapped).isNotInstanceOf(MutableFilter.class);
        assertHolds(mapped, Keys.LONGS.range(0, 1000));
    }
}
