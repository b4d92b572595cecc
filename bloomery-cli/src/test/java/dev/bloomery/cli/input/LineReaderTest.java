package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineReaderTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ada\nzoë\n",
                "ada\nzoë",
                "ada\r\nzoë\r\n",
                "ada\rzoë\r",
                "\uFEFFada\n\uFEFFzoë\n",
                "\uFEFF\nada\n\n \t\nzoë\n\n"
            })
    void everyWayOfSavingGivesTheSameKeys(String text) throws IOException {
        assertThat(keys(text.getBytes(UTF_8), UTF_8)).containsExactly("ada", "zoë");
        assertThat(keys(text.getBytes(UTF_16), UTF_16)).containsExactly("ada", "zoë");
        assertThat(keys(gzip(text), UTF_8)).containsExactly("ada", "zoë");
    }

    @Test
    void agreesWithTheJdkOnKeysAndLineNumbersWhereverReadsEnd() throws IOException {
        String[] pieces = {"a", "key-0123456789", "é", "日本", "😀", " ", "\t", "\u000e", "\n", "\n", "\r\n", "\r"};
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            StringBuilder text = new StringBuilder();
            for (int i = random.nextInt(round % 30 == 0 ? 100_000 : 60); i > 0; i--) {
                text.append(pieces[random.nextInt(pieces.length)]);
            }
            List<String> lines = text.toString().lines().toList();
            List<String> expected = new ArrayList<>();
            for (int i = 0; i < lines.size(); i++) {
                if (!lines.get(i).isBlank()) {
                    expected.add((i + 1) + ":" + lines.get(i));
                }
            }
            int step = round % 4 == 0 ? Integer.MAX_VALUE : 1 + random.nextInt(20);
            List<String> actual = new ArrayList<>();
            try (LineReader reader = new LineReader(
                    Input.of("keys", trickle(text.toString().getBytes(UTF_8), step), UTF_8), Dialect.NOT_GIVEN)) {
                KeyBatch batch = new KeyBatch();
                while (reader.read(batch)) {
                    for (int i = 0; i < batch.count(); i++) {
                        actual.add(batch.line(i) + ":" + batch.text(i));
                    }
                }
            }
            assertThat(actual).isEqualTo(expected);
        }
    }

    @Test
    void undecodableBytesNameTheirLine() {
        byte[] latin1 = ("ok\r\n".repeat(50_000) + "\ncafé\nok\n").getBytes(ISO_8859_1);
        assertThatThrownBy(() -> keys(latin1, UTF_8))
                .hasMessageContainingAll("line 50002", "UTF-8", "--encoding", "applies to the whole file");
        assertThatThrownBy(() -> keys(latin1, Charset.forName("US-ASCII"))).hasMessageContaining("line 50002");
        assertThatThrownBy(() -> keys(new byte[] {'a', '\n', (byte) 0xc3}, UTF_8))
                .hasMessageContaining("line 2");
    }

    @Test
    void onlyAByteOrderMarkStandsInForTheEncoding() throws IOException {
        for (String encoding : List.of("UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "UTF-8")) {
            byte[] marked = "\uFEFFada\r\nzoë\r\n".getBytes(Charset.forName(encoding));
            assertThat(keys(marked, UTF_8)).containsExactly("ada", "zoë");
            assertThat(keys(marked, ISO_8859_1)).containsExactly("ada", "zoë");
        }
        assertThatThrownBy(() -> keys("ada\nbob\n".getBytes(UTF_16LE), UTF_8))
                .hasMessageContainingAll("line 1", "--encoding UTF-16");
    }

    @Test
    void gzipMembersAreAllReadAndACutAnywhereElseIsAnError() throws IOException {
        byte[] first = gzip("ada\n");
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.write(first);
        joined.write(gzip("bob\n"));
        byte[] both = joined.toByteArray();
        assertThat(keys(both, UTF_8)).containsExactly("ada", "bob");
        for (int length = 2; length < both.length; length++) {
            byte[] cut = Arrays.copyOf(both, length);
            if (length != first.length) {
                assertThatThrownBy(() -> keys(cut, UTF_8)).hasMessageContaining("gzip data is cut off");
            }
        }
    }

    @Test
    void longLinesAreReadUpToALimit() throws IOException {
        String key = "x".repeat(1_000_000);
        assertThat(keys(("a\n" + key + "\nb").getBytes(UTF_8), UTF_8)).containsExactly("a", key, "b");
        assertThatThrownBy(() -> keys(("a\n" + key.repeat(18)).getBytes(UTF_8), UTF_8))
                .hasMessageContainingAll("line 2", "16 MiB");
    }

    private static List<String> keys(byte[] bytes, Charset charset) throws IOException {
        List<String> keys = new ArrayList<>();
        try (LineReader reader = new LineReader(Input.of("keys", trickle(bytes, 50_000), charset), Dialect.NOT_GIVEN)) {
            for (KeyBatch batch = new KeyBatch(); reader.read(batch); ) {
                IntStream.range(0, batch.count()).mapToObj(batch::text).forEach(keys::add);
            }
        }
        return keys;
    }

    private static InputStream trickle(byte[] bytes, int step) {
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, step));
            }
        };
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
