package dev.bloomery;

import static dev.bloomery.FileBytes.fields;
import static dev.bloomery.FileBytes.headerLength;
import static dev.bloomery.FileBytes.sealed;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.bloomery.internal.layout.Grid;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A file that is not exactly what was written is refused, with the cause, however it is opened. */
class DamagedFileTest {
    @TempDir
    Path folder;

    private static byte[] sample(FilterKind kind) {
        return Filters.bytes(Variant.filled(kind, KeyType.longs(), 20, Keys.LONGS.range(0, 25)));
    }

    private void assertRefused(byte[] bytes, String cause) throws IOException {
        Path file = FileBytes.write(folder, bytes);
        for (Opening opening : Opening.values()) {
            assertThatExceptionOfType(FilterFormatException.class)
                    .isThrownBy(() -> opening.open(file, KeyType.longs()))
                    .withMessageContaining(opening == Opening.STREAM ? "the stream" : file.toString())
                    .withMessageMatching(".*(" + cause + ").*");
        }
        assertThatExceptionOfType(FilterFormatException.class)
                .isThrownBy(() -> FilterFile.describe(file))
                .withMessageMatching(".*(" + cause + ").*");
    }

    @ParameterizedTest
    @EnumSource
    void cutOffAtAnyLength(FilterKind kind) throws IOException {
        byte[] file = sample(kind);
        for (int length = 0; length < file.length; length++) {
            assertRefused(Arrays.copyOf(file, length), length == 0 ? "is empty" : "is cut off");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBitFlippedInAnyByte(FilterKind kind) throws IOException {
        byte[] file = sample(kind);
        for (int at = 0; at < file.length; at++) {
            byte[] flipped = file.clone();
            flipped[at] ^= (byte) (1 << (at % 7));
            assertRefused(flipped, causeAt(at, headerLength(file)));
        }
    }

    private static String causeAt(int offset, int headerLength) {
        if (offset < 8) {
            return "not a Bloomery filter";
        }
        if (offset >= 12 && offset < 16) {
            return "header";
        }
        return offset < headerLength ? "checksum of its header" : "checksum of its content";
    }

    /** Zeros are what a crash leaves in a file that was written in place, and they would turn every answer to no. */
    @ParameterizedTest
    @EnumSource
    void aBodyOfZeros(FilterKind kind) throws IOException {
        byte[] file = sample(kind);
        Arrays.fill(file, headerLength(file), file.length, (byte) 0);
        assertRefused(file, "checksum of its content");
    }

    @Test
    void otherFilesAndTextModeCopies() throws IOException {
        String file = new String(sample(FilterKind.BLOOM), ISO_8859_1);
        for (String other : new String[] {"ada\nbob\n", "x", file.replace("\r\n", "\n"), file.replace("\n", "\r\n")}) {
            assertRefused(other.getBytes(ISO_8859_1), "not a Bloomery filter");
        }
    }

    @Test
    void bytesAfterTheEnd() throws IOException {
        byte[] bytes = sample(FilterKind.BLOOM);
        Path file = FileBytes.write(folder, Arrays.copyOf(bytes, bytes.length + 1));
        for (Opening opening : new Opening[] {Opening.HEAP, Opening.MAPPED}) {
            assertThatExceptionOfType(FilterFormatException.class)
                    .isThrownBy(() -> opening.open(file, KeyType.longs()))
                    .withMessageContainingAll("is damaged", (bytes.length + 1) + " bytes", "says " + bytes.length);
        }
    }

    /** The checksums are right: these are files of a newer or a faulty writer. */
    @ParameterizedTest
    @CsvSource({
        "BLOOM, 8, 4, 3, format version 3.*upgrade",
        "BLOOM, 8, 4, 2, belongs to format version 1",
        "BLOOM, 16, 2, 7, kind 7",
        "BLOOM, 16, 2, 4, not those of a cuckoo filter",
        "BLOOM, 18, 2, 0, key type length 0",
        "BLOOM, 18, 2, 1000, header length",
        "BLOOM, 20, 4, -1, segment count -1",
        "BLOOM, 20, 4, 1000, header length",
        "BLOOM, 32, 8, 0, expectedKeys",
        "BLOOM, 40, 8, -1, fpp.*NaN",
        "BLOOM, 48, 8, 0, maxBytes",
        "BLOOM, 56, 8, 5, window of 5 ms",
        "BLOOM, 64, 4, 9, layout 9",
        "BLOOM, 64, 4, 5, probes a key 1",
        "GROWING, 64, 4, 5, layout 5 is unknown for this kind",
        "BLOOM, 68, 4, 0, lines a key 0",
        "BLOOM, 68, 4, 9, lines a key 9",
        "BLOOM, 72, 8, 0, line count 0",
        "BLOOM, 72, 8, 4294967297, line count 4294967297",
        "BLOOM, 72, 8, 4097, equal sections",
        "BLOOM, 104, 1, 27, key type id",
        "COUNTING, 108, 4, 4, counter digits 4",
        "COUNTING, 112, 8, 8, not those of a counting filter",
        "CUCKOO, 68, 4, 57, 57 bits",
        "CUCKOO, 72, 8, 7, 7 buckets",
        "CUCKOO, 88, 8, 1000000, not those of a cuckoo filter",
        "GROWING, 48, 8, 1, maxBytes is 1",
        "GROWING, 120, 8, 1000000000, not those of a growing filter",
        "GROWING, 88, 8, -1, not those of a growing filter",
        "GROWING, 88, 8, 21, not those of a growing filter",
        "GROWING, 136, 8, 1, not those of a growing filter",
        "STATIC, 8, 4, 1, belongs to format version 2",
        "STATIC, 16, 2, 1, layout 6 is unknown for this kind",
        "STATIC, 32, 8, 24, not those of a static filter",
        "STATIC, 64, 4, 1, layout 1 is unknown for this kind",
        "STATIC, 68, 4, 2, block size exponent 2",
        "STATIC, 68, 4, 17, block size exponent 17",
        "STATIC, 68, 4, 4, the shards have \\d+ slots",
        "STATIC, 72, 8, 2, shard that should start at block \\d+",
        "STATIC, 72, 8, 3, not a power of two",
        "STATIC, 72, 8, 2048, shard count 2048",
        "STATIC, 108, 4, 0, fingerprint width 0",
        "STATIC, 108, 4, 57, fingerprint width 57",
        "STATIC, 112, 8, -1, cannot have -1 slots",
        "STATIC, 112, 8, 100000000000, limit of 16 GiB",
        "STATIC, 128, 8, 0, not those of a static filter",
        "STATIC, 194, 3, 0, shard that should start at block 0",
        "STATIC, 194, 3, 1000, the shards have 8016 slots",
        "STATIC, 197, 3, 1, shard that should start at block 0",
        "WINDOW, 56, 8, 0, window of 0 ms",
        "WINDOW, 96, 8, 9223372036854775807, not those of a window filter",
        "WINDOW, 136, 8, 0, not those of a window filter",
    })
    void anImpossibleField(FilterKind kind, int offset, int width, long value, String cause) throws IOException {
        byte[] file = sample(kind);
        for (int i = 0; i < width; i++) {
            file[offset + i] = (byte) (value >>> (Byte.SIZE * i));
        }
        assertRefused(sealed(file), cause);
    }

    @ParameterizedTest
    @EnumSource(names = {"HEAP", "STREAM"})
    void aCuckooFilterThatMiscountsItsKeys(Opening opening) throws IOException {
        byte[] bytes = sample(FilterKind.CUCKOO);
        fields(bytes).putLong(88, 24);
        Path file = FileBytes.write(folder, sealed(bytes));

        assertThatExceptionOfType(FilterFormatException.class)
                .isThrownBy(() -> opening.open(file, KeyType.longs()))
                .withMessageContaining("counts 24 keys, but there are 25");
    }

    @Test
    void largeClaimsOnASmallHeap() throws Exception {
        Path empty = FileBytes.write(folder, headerClaiming(Grid.MAX_LINES));
        Path zeros = FileBytes.write(folder, headerClaiming(1 << 21));
        try (RandomAccessFile file = new RandomAccessFile(zeros.toFile(), "rw")) {
            file.setLength(file.length() + (64L << 21) + Integer.BYTES);
        }

        assertThat(ChildJvm.run(ChildJvm.command("64m", OpenBoth.class, empty, zeros))
                        .lines())
                .filteredOn(line -> line.startsWith("refused"))
                .satisfiesExactly(
                        heap -> assertThat(heap).contains("is cut off", "its header says 17175675012"),
                        mapped -> assertThat(mapped).contains("is cut off"),
                        stream -> assertThat(stream).contains("is cut off"),
                        wholeLength -> assertThat(wholeLength).contains("checksum of its content"));
    }

    private static byte[] headerClaiming(long lines) {
        byte[] file = sample(FilterKind.BLOOM);
        fields(file).putLong(72, lines);
        return sealed(Arrays.copyOf(file, headerLength(file)));
    }

    static final class OpenBoth {
        public static void main(String[] files) throws IOException {
            for (Opening opening : Opening.values()) {
                open(opening, files[0]);
            }
            open(Opening.HEAP, files[1]);
        }

        private static void open(Opening opening, String file) throws IOException {
            try {
                System.out.println(opening.open(Path.of(file), KeyType.longs()));
            } catch (FilterFormatException e) {
                System.out.println("refused: " + e.getMessage());
            }
        }
    }

    @Test
    void aStreamThatEndsLateIsCutOffToo() {
        byte[] file = Filters.bytes(LongBloomFilter.create(3_000_000, 0.01));
        for (int length : new int[] {300_000, file.length / 2, file.length - 5}) {
            assertThatExceptionOfType(FilterFormatException.class)
                    .isThrownBy(() -> FilterFile.read(new ByteArrayInputStream(file, 0, length), KeyType.longs()))
                    .withMessageContaining("is cut off");
        }
    }
}
