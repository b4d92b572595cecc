package dev.bloomery.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** What a single process builds, to compare a cluster's file with. */
final class OneProcess {
    private OneProcess() {}

    static <T> BloomFilter.Builder<T> settings(KeyType<T> keyType, long expectedKeys) {
        return BloomFilter.builder(keyType).expectedKeys(expectedKeys).fpp(0.01);
    }

    static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    static <T> void assertBuilds(Path file, BloomFilter.Builder<T> settings, List<T> keys) throws IOException {
        assertBuilds(Files.readAllBytes(file), settings, keys);
    }

    static <T> void assertBuilds(byte[] file, BloomFilter.Builder<T> settings, List<T> keys) throws IOException {
        BloomFilter<T> filter = settings.build();
        filter.putEach(keys);
        ByteArrayOutputStream expected = new ByteArrayOutputStream(file.length);
        filter.writeTo(expected);
        assertThat(Arrays.mismatch(file, expected.toByteArray()))
                .as("the first byte that differs")
                .isEqualTo(-1);
    }
}
