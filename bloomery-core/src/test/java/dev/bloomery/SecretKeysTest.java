package dev.bloomery;

import static dev.bloomery.Filters.assertHolds;
import static dev.bloomery.Filters.bytes;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SecretKeysTest {
    private static final String SECRET = new String(Keys.SECRET, ISO_8859_1);
    private static final KeyType<String> OTHER = KeyType.strings().keyed("sixteen byte kez".getBytes(ISO_8859_1));
    private static final List<String> KEYS = Keys.KEYED.range(0, 1000);

    @TempDir
    Path folder;

    private static LocalFilter<String> filled(FilterKind kind, KeyType<String> keyType) {
        return Variant.filled(kind, keyType, KEYS.size(), KEYS);
    }

    @ParameterizedTest
    @EnumSource
    void opensOnlyWithItsSecret(FilterKind kind) throws IOException {
        Path file = folder.resolve("keyed");
        filled(kind, Keys.KEYED.type()).writeTo(file);

        assertHolds(FilterFile.read(file, KeyType.strings().keyed(Keys.SECRET.clone())), KEYS);
        for (Opening opening : Opening.values()) {
            assertThatExceptionOfType(FilterFormatException.class)
                    .isThrownBy(() -> opening.open(file, OTHER))
                    .withMessageContaining("another secret")
                    .withMessageNotContaining("sixteen");
            assertThatExceptionOfType(FilterFormatException.class)
                    .isThrownBy(() -> opening.open(file, KeyType.strings()))
                    .withMessageContaining("needs its secret");
        }
    }

    @ParameterizedTest
    @EnumSource
    void neitherStoresNorPrintsTheSecret(FilterKind kind) throws IOException {
        Path file = folder.resolve("keyed");
        LocalFilter<String> filter = filled(kind, Keys.KEYED.type());
        filter.writeTo(file);

        assertThat(new String(bytes(filter), ISO_8859_1) + filter + filter.keyType() + FilterFile.describe(file))
                .doesNotContain(SECRET.substring(0, 7), HexFormat.of().formatHex(Keys.SECRET, 0, 4));
    }

    /** Whoever holds the file can rewrite its header to claim another secret, but learns nothing by it. */
    @ParameterizedTest
    @EnumSource
    void theBitsAreOfNoUseWithAnotherSecret(FilterKind kind) throws IOException {
        String file = new String(bytes(filled(kind, Keys.KEYED.type())), ISO_8859_1);
        byte[] relabelled = file.replace(Keys.KEYED.type().id(), OTHER.id()).getBytes(ISO_8859_1);

        Filter<String> guesser = Opening.STREAM.open(FileBytes.write(folder, FileBytes.sealed(relabelled)), OTHER);

        Binomial.assertAtMost(Filters.count(guesser.mightContainEach(KEYS)), KEYS.size(), 0.01);
    }

    @Test
    void theCallerMayWipeTheSecret() throws Exception {
        byte[] secret = Keys.SECRET.clone();
        KeyType<String> keyType = KeyType.strings().keyed(secret);
        Arrays.fill(secret, (byte) 0);
        LocalFilter<String> filter = filled(FilterKind.BLOOM, keyType);

        Filters.assertSameBytes(bytes(filter), bytes(filled(FilterKind.BLOOM, Keys.KEYED.type())));
        Threads.race(4, thread -> assertHolds(filter, KEYS));
    }

    @Test
    void refusesAShortSecretWithoutShowingIt() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KeyType.strings().keyed("hunter2".getBytes(ISO_8859_1)))
                .withMessageContaining("at least 16 bytes")
                .withMessageNotContaining("hunter2");
    }

    @Test
    void filtersWithDifferentSecretsDoNotMerge() {
        BloomFilter<String> filter = BloomFilter.create(Keys.KEYED.type(), 100, 0.01);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> filter.putAll(BloomFilter.create(OTHER, 100, 0.01)))
                .withMessageContaining("another secret");
    }
}
