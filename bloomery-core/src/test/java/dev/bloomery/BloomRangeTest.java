package dev.bloomery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.internal.BloomHeaders;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.RangeWriter;
import dev.bloomery.internal.kind.bloom.BloomRange;
import dev.bloomery.internal.layout.Layout;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BloomRangeTest {
    static Stream<BloomFilter.Builder<Long>> layouts() {
        return Stream.of(
                builder(),
                builder().fpp(1e-6).seed(7),
                builder().leastMemory(),
                builder().fastestLookups());
    }

    private static BloomFilter.Builder<Long> builder() {
        return BloomFilter.builder(KeyType.longs()).expectedKeys(1_000_000);
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void rangesFilledApartMakeTheFileOfTheWholeFilter(BloomFilter.Builder<Long> builder) throws IOException {
        long[] hashes = LongStream.concat(
                        new SplittableRandom(1).longs(300_000), LongStream.of(0, -1, Long.MIN_VALUE, Long.MAX_VALUE))
                .toArray();
        BloomFilter<Long> whole = builder.build();
        Internals.table(whole).putEach(hashes, hashes.length);
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        whole.writeTo(expected);

        Header header = BloomHeaders.of(builder);
        Layout layout = (Layout) header.segments().get(0).shape();
        for (int ranges : new int[] {1, 2, layout.grid().sections()}) {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            RangeWriter writer = new RangeWriter(header, file);
            for (int i = 0; i < ranges; i++) {
                int index = i;
                BloomRange range = new BloomRange(layout, index, ranges);
                range.putEach(LongBuffer.wrap(Arrays.stream(hashes)
                        .filter(hash -> BloomRange.of(hash, ranges) == index)
                        .toArray()));
                writer.write(range.bytes());
            }
            writer.finish();
            assertThat(Arrays.mismatch(file.toByteArray(), expected.toByteArray()))
                    .as("the first byte that differs, with %d ranges", ranges)
                    .isEqualTo(-1);
        }
    }

    @Test
    void aFileThatLacksARangeIsNeitherFinishedNorOpened() throws IOException {
        Header header = BloomHeaders.of(builder());
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        RangeWriter writer = new RangeWriter(header, file);
        writer.write(new byte[(int) header.bodyBytes() / 2]);

        assertThatThrownBy(writer::finish).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> FilterFile.read(new ByteArrayInputStream(file.toByteArray()), KeyType.longs()))
                .hasMessageContaining("cut off");
    }
}
