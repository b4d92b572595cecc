package dev.bloomery.cli.input;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file or pipe of text, plain or compressed, in the encoding that its byte-order mark or else the user states. Hand it
 * to one reader, which closes it.
 */
public final class Input implements Closeable {
    /** What messages call standard input. */
    public static final String STANDARD_INPUT = "standard input";

    private static final int LONGEST_HEAD = 4096;
    private static final int LONGEST_SIGNATURE = 12;

    private final String name;
    private final InputStream source;
    private final long size;
    private final AtomicLong position = new AtomicLong();
    private Charset charset;
    private @Nullable InputStream content;

    /** The first bytes of the content. */
    private byte[] head = new byte[0];

    private Input(String name, InputStream source, long size, Charset charset) {
        this.name = name;
        this.source = source;
        this.size = size;
        this.charset = charset;
    }

    /** Opens a file, which may be a named pipe. */
    public static Input of(Path file, Charset charset) throws IOException {
        if (Files.isDirectory(file)) {
            throw new InputException(file.toString(), "is a folder; name a file of keys");
        }
        long size = Files.isRegularFile(file) ? Files.size(file) : -1;
        return new Input(file.toString(), Files.newInputStream(file), size, charset);
    }

    /** Reads a stream, which messages call {@code name}. */
    public static Input of(String name, InputStream stream, Charset charset) {
        return new Input(name, stream, -1, charset);
    }

    /** What messages call this input. */
    public String name() {
        return name;
    }

    /** The size in bytes as stored, or -1 for a pipe. */
    public long size() {
        return size;
    }

    /** How many stored bytes have been read. Any thread may ask. */
    public long position() {
        return position.get();
    }

    /** Whether the name ends in one of the extensions, given as {@code csv|tsv}, before that of any compression. */
    boolean hasExtension(String extensions) {
        return name.toLowerCase(Locale.ROOT).matches("(?s).*\\.(" + extensions + ")(\\.(gz|bz2|xz|zstd?|lz4))?");
    }

    /** The start of the text, which is still there to be read. It may end anywhere. */
    String start() throws IOException {
        content();
        return new String(head, charset).replace("\uFEFF", "");
    }

    /** The text. What cannot be decoded arrives as NUL, so that a reader, which knows the line, can refuse it. */
    Reader characters() throws IOException {
        return new InputStreamReader(
                content(),
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith("\0"));
    }

    /** The text as UTF-8 that is still to be validated. */
    InputStream utf8() throws IOException {
        InputStream bytes = content();
        if (charset.equals(StandardCharsets.UTF_8)) {
            return bytes;
        }
        return ReaderInputStream.builder()
                .setReader(characters())
                .setCharset(StandardCharsets.UTF_8)
                .get();
    }

    InputException notText(long line) {
        Optional<String> archive = Compression.archive(head);
        if (hasExtension("xls[xmb]?|ods|numbers")) {
            return new InputException(name, "is a spreadsheet, not text; save the sheet as CSV");
        }
        if (archive.isPresent()) {
            String remedy = archive.get().equals("zip")
                    ? "unpack it, as in 'unzip -p FILE | bloomery ...', or if it is an xlsx spreadsheet, save it as CSV"
                    : "unpack it, and name the files in it";
            return new InputException(name, "is a " + archive.get() + " archive, not text; " + remedy);
        }
        return new InputException(
                name,
                line,
                "not valid " + charset.name() + " text (undecodable bytes or a NUL). If only this line is damaged,"
                        + " correct or delete it. If the file has another encoding, name it, as in --encoding"
                        + " windows-1252 or --encoding UTF-16; that applies to the whole file, and garbles any "
                        + charset.name() + " in it. If the file is binary, export it as text");
    }

    private InputStream content() throws IOException {
        if (content == null) {
            InputStream stored = withHeadRead(new Stored());
            InputStream decompressed = Compression.open(name, head, stored);
            content = decompressed == stored ? stored : withHeadRead(decompressed);
            String marked = BOMInputStream.builder()
                    .setByteArray(head)
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get()
                    .getBOMCharsetName();
            charset = marked == null ? charset : Charset.forName(marked);
        }
        return content;
    }

    /** Waits for no more than one line, so that a pipe's first key is answered when it arrives. */
    private InputStream withHeadRead(InputStream stream) throws IOException {
        byte[] bytes = new byte[LONGEST_HEAD];
        int filled = 0;
        int count = 0;
        while (count >= 0 && filled < LONGEST_SIGNATURE && (filled == 0 || bytes[filled - 1] != '\n')) {
            count = stream.read(bytes, filled, bytes.length - filled);
            filled += Math.max(count, 0);
        }
        head = Arrays.copyOf(bytes, filled);
        InputStream first = new ByteArrayInputStream(head);
        return count < 0 ? first : new SequenceInputStream(first, stream);
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    /** Counts the bytes, and never asks what is available, which fails on a named pipe. */
    private final class Stored extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = source.read(bytes, offset, length);
            position.addAndGet(Math.max(count, 0));
            return count;
        }
    }
}
