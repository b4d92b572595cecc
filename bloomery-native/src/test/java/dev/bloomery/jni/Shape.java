package dev.bloomery.jni;

import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import dev.bloomery.LocalFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Consumer;

/** Each layout of a Bloom filter, and the options that give it. */
enum Shape {
    ONE_LINE("cache-line, 1 line", 0.01, options -> {}),
    TWO_LINES("cache-line, 2 lines", 1e-4, options -> {}),
    THREE_LINES("cache-line, 3 lines", 1e-9, options -> {}),
    ONE_PROBE("classic, 1 probe", 0.5, options -> {}),
    CLASSIC("classic, 7 probes", 0.01, BloomFilter.Builder::leastMemory),
    TWO_WORDS("two words", 0.02, BloomFilter.Builder::fastestLookups);

    final String layout;
    private final double fpp;

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas have no state.
    private final Consumer<BloomFilter.Builder<?>> option;

    Shape(String layout, double fpp, Consumer<BloomFilter.Builder<?>> option) {
        this.layout = layout;
        this.fpp = fpp;
        this.option = option;
    }

    <T> BloomFilter.Builder<T> options(KeyType<T> keyType, long keys) {
        BloomFilter.Builder<T> options =
                BloomFilter.builder(keyType).expectedKeys(keys).fpp(fpp).seed(keys * 0x1234_5678_9ABCL);
        option.accept(options);
        return options;
    }

    static byte[] bytes(LocalFilter<?> filter) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        filter.writeTo(out);
        return out.toByteArray();
    }
}
