package dev.bloomery;

import static dev.bloomery.FileBytes.sealed;

import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.HeaderCodec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The target of the fuzzer (see docs/file-format.md), and a replay of the inputs that it has found. */
public final class FuzzedFileTest {
    private static final int MAX_BODY_BYTES = 64 * 1024;

    /** A window with no keys is a header alone, whatever size its first put will allocate. */
    private static final int MAX_EXPECTED_KEYS = 100_000;

    private static final List<Keys<?>> TYPES = List.of(Keys.LONGS, Keys.STRINGS);

    static List<Path> findings() throws IOException {
        try (var files = Files.list(Path.of("src/test/resources/fuzz"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("findings")
    void isRefusedOrWorks(Path finding) throws IOException {
        fuzzerTestOneInput(Files.readAllBytes(finding));
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        for (byte[] file : List.of(input, repaired(input))) {
            for (Keys<?> keys : TYPES) {
                assertRefusedOrWorks(file, keys);
            }
        }
    }

    /** With the length that its header announces, and with right checksums. */
    private static byte[] repaired(byte[] input) throws IOException {
        byte[] file = sealed(input);
        try {
            Header header = HeaderCodec.decode(new ByteArrayInputStream(file), "the input");
            int body = (int) Math.min(header.bodyBytes(), MAX_BODY_BYTES);
            return sealed(Arrays.copyOf(file, FileBytes.headerLength(file) + body + Integer.BYTES));
        } catch (FilterFormatException e) {
            return file;
        }
    }

    private static <T> void assertRefusedOrWorks(byte[] file, Keys<T> keys) throws IOException {
        ManualClock clock = new ManualClock();
        FilterLoader<T> reader = new FilterLoader<>(keys.type(), null, clock);
        LocalFilter<T> filter;
        try {
            filter = reader.read(new ByteArrayInputStream(file));
        } catch (FilterFormatException e) {
            return;
        }
        List<T> probes = keys.range(0, 40);
        Filters.assertSameAnswers(filter.mightContainEach(probes), Filters.oneByOne(filter, probes));
        if (filter instanceof RemovableFilter<T> removable) {
            removable.removeEach(probes);
        }
        if (filter.stats().expectedKeys() <= MAX_EXPECTED_KEYS) {
            List<T> accepted = keys.range(2000, 2020).stream()
                    .filter(key -> accepts(filter, key))
                    .toList();
            Filters.assertHolds(reader.read(new ByteArrayInputStream(Filters.bytes(filter))), accepted);
        }
    }

    private static <T> boolean accepts(MutableFilter<T> filter, T key) {
        try {
            filter.put(key);
            return true;
        } catch (FilterFullException e) {
            return false;
        }
    }
}
