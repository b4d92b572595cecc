package dev.bloomery;

import static dev.bloomery.Filters.assertHolds;
import static dev.bloomery.Filters.assertSameBytes;
import static dev.bloomery.Filters.bytes;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class SerializationTest {
    private static final List<Long> KEYS = Keys.LONGS.range(0, 2500);

    private static byte[] serialized(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    private static Object deserialized(byte[] bytes) throws IOException, ClassNotFoundException {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    }

    @SuppressWarnings("unchecked")
    private static <F> F copied(F object) throws IOException, ClassNotFoundException {
        return (F) deserialized(serialized(object));
    }

    @ParameterizedTest
    @EnumSource(value = Variant.class, mode = EnumSource.Mode.EXCLUDE, names = "WINDOW")
    void aFilterComesBackAsItsOwnClassWithTheSameFile(Variant variant) throws Exception {
        LocalFilter<Long> filter =
                variant.builder(KeyType.longs(), 3000).seed(7).build();
        filter.putEach(KEYS);

        LocalFilter<Long> copy = copied(filter);

        assertThat(copy).hasSameClassAs(filter);
        assertSameBytes(bytes(copy), bytes(filter));
        copy.put(-1L);
        assertHolds(copy, Keys.LONGS.range(-1, 2500));
    }

    @Test
    void windowsAndFiltersOutsideTheHeapKeepTheirKeys(@TempDir Path folder) throws Exception {
        WindowFilter<Long> window = WindowFilter.create(KeyType.longs(), Duration.ofDays(1), 1000, 0.01);
        window.putEach(KEYS);
        LongBloomFilter offHeap = LongBloomFilter.create(
                BloomFilter.builder(KeyType.longs()).expectedKeys(2500).offHeap());
        offHeap.putEach(KEYS);
        offHeap.writeTo(folder.resolve("f"));
        Filter<Long> mapped = FilterFile.map(folder.resolve("f"), KeyType.longs());

        List<Filter<Long>> copies = copied(List.of(window, offHeap, mapped, window));

        copies.forEach(copy -> assertHolds(copy, KEYS));
        assertThat(copies.get(3)).isSameAs(copies.get(0));
    }

    @Test
    void aStaticFilterComesBackAsOneAndKnowsItsFileSize() throws Exception {
        LocalFilter<Long> filter = Variant.filled(FilterKind.STATIC, KeyType.longs(), KEYS.size(), KEYS);

        LocalFilter<Long> copy = copied(filter);

        assertThat(copy).isInstanceOf(LongStaticFilter.class);
        assertHolds(copy, KEYS);
        assertThat(copy.fileSize()).isEqualTo(bytes(filter).length);
        assertThatExceptionOfType(FilterFullException.class).isThrownBy(() -> copy.putEachReportingNew(KEYS));
    }

    static Stream<Keys<?>> serializableKeys() {
        KeyType<Long> pairs = KeyType.composite("pair", (BiConsumer<Long, KeyFields> & Serializable)
                (key, fields) -> fields.putLong(key).putLong(-key));
        return Stream.of(
                Keys.STRINGS,
                Keys.BYTES,
                Keys.UUIDS,
                Keys.FOLDED,
                new Keys<>("trimmed", KeyType.strings(TextRule.TRIM), Keys.FOLDED.series()),
                new Keys<>("any case", KeyType.strings(TextRule.IGNORE_CASE), Keys.FOLDED.series()),
                new Keys<>("composite", pairs, i -> i),
                new Keys<>("mapped", pairs.map("int", (Function<Integer, Long> & Serializable) Integer::longValue), i ->
                        (int) i));
    }

    @ParameterizedTest
    @MethodSource("serializableKeys")
    <T> void theKeyTypeComesBackToo(Keys<T> keys) throws Exception {
        BloomFilter<T> filter = BloomFilter.create(keys.type(), 100, 0.01);
        filter.putEach(keys.range(0, 100));

        BloomFilter<T> copy = copied(filter);

        assertThat(copy.keyType()).isEqualTo(keys.type());
        assertHolds(copy, keys.range(0, 100));
    }

    @Test
    void aSecretOrAPlainFunctionIsRefusedWithTheReason() {
        assertRefused(Keys.KEYED.type(), "with a secret", "writeTo");
        assertRefused(
                Keys.KEYED.type().map("name", (Function<Object, String> & Serializable) Object::toString),
                "with a secret");
        assertRefused(Keys.MAPPED.type(), "\"int\" is not Serializable", "Function<U, T> & Serializable");
        assertRefused(Keys.COMPOSITE.type(), "\"all-fields\" is not Serializable", "BiConsumer");
    }

    @Test
    void aWindowOnAnotherClockIsRefused() {
        assertThatExceptionOfType(NotSerializableException.class)
                .isThrownBy(() ->
                        serialized(Variant.WINDOW.builder(KeyType.longs(), 10).build()))
                .withMessageContaining("clock of its own");
    }

    private static void assertRefused(KeyType<?> keyType, String... words) {
        assertThatExceptionOfType(NotSerializableException.class)
                .isThrownBy(() -> serialized(BloomFilter.create(keyType, 10, 0.01)))
                .withMessageContainingAll(words);
    }

    @Test
    void aChangedBitOrKeyTypeIsRefused() throws IOException {
        byte[] whole = serialized(BloomFilter.create(KeyType.uuids(), 500, 0.01));
        byte[] flipped = whole.clone();
        flipped[whole.length - 100] ^= 1;
        byte[] retyped =
                new String(whole, ISO_8859_1).replaceFirst("uuid", "long").getBytes(ISO_8859_1);

        for (byte[] damaged : List.of(flipped, retyped)) {
            assertThatExceptionOfType(FilterFormatException.class).isThrownBy(() -> deserialized(damaged));
        }
    }

    /** The stream holds a Bloom filter of "ada". Like the golden files, it is never written again. */
    @Test
    @SuppressWarnings("unchecked")
    void theFirstSerializedFormStillOpens() throws Exception {
        try (InputStream in = getClass().getResourceAsStream("/serialized/first.ser")) {
            BloomFilter<String> filter = (BloomFilter<String>) deserialized(in.readAllBytes());
            assertThat(filter.mightContainEach(List.of(" ada ", "bob"))).containsExactly(true, false);
        }
    }
}
