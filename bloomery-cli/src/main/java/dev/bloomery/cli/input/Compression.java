package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Compressed files and archives, as Commons Compress knows them by their first bytes. */
final class Compression {
    /** The formats that are read, by the library's names. Its others have signatures that a key could start with. */
    private static final Map<String, String> READ =
            Map.of("gz", "gzip", "bzip2", "bzip2", "xz", "xz", "zstd", "zstd", "lz4-framed", "lz4");

    private static final int BUFFER = 64 << 10;

    private Compression() {}

    /** The content of a stream that starts with {@code head}: the stream itself, unless it is compressed. */
    static InputStream open(String inputName, byte[] head, InputStream stored) throws IOException {
        String format;
        try {
            format = CompressorStreamFactory.detect(new ByteArrayInputStream(head));
        } catch (IOException notCompressed) {
            return stored;
        }
        // The library takes three letters for bzip2, and a list of random ids may start with them.
        boolean letters = format.equals("bzip2") && !new String(head, ISO_8859_1).matches("(?s)BZh\\d(1AY|\\x17).*");
        return READ.containsKey(format) && !letters ? new Decompressed(inputName, format, stored) : stored;
    }

    /** The kind of archive that starts with these bytes, such as zip or tar. */
    static Optional<String> archive(byte[] head) {
        try {
            return Optional.of(ArchiveStreamFactory.detect(new ByteArrayInputStream(head)));
        } catch (IOException noArchive) {
            return Optional.empty();
        }
    }

    /** Reads all members of a file, or fails with a message that names it. */
    private static final class Decompressed extends FilterInputStream {
        private final String inputName;
        private final String format;

        Decompressed(String inputName, String format, InputStream stored) throws IOException {
            super(stored);
            this.inputName = inputName;
            this.format = format;
            try {
                in = new CompressorStreamFactory(/* decompressUntilEOF= */ true)
                        .createCompressorInputStream(format, new BufferedInputStream(stored, BUFFER));
            } catch (IOException e) {
                throw damaged(e.getCause() == null ? e : e.getCause());
            }
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            try {
                return in.read(bytes, offset, length);
            } catch (IOException e) {
                throw damaged(e);
            }
        }

        private InputException damaged(Throwable cause) {
            String detail = cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")";
            return new InputException(
                    inputName,
                    "the " + READ.get(format) + " data is cut off or damaged" + detail + "; get a whole copy");
        }
    }
}
