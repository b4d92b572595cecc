package dev.bloomery.internal.format;

import dev.bloomery.FilterFormatException;
import dev.bloomery.internal.store.HeapWords;
import dev.bloomery.internal.store.MappedWords;
import dev.bloomery.internal.store.OffHeapWords;
import dev.bloomery.internal.table.Segment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.zip.CRC32C;

/**
 * Reads a filter. A file is checked from end to end before its words get any memory. A stream cannot be read twice, so
 * there memory is taken in steps, as the words really arrive.
 */
public final class FilterFileReader {
    /** Lets a caller refuse a filter by its header, before the body is read. */
    public interface HeaderCheck {
        void accept(Header header) throws FilterFormatException;
    }

    /** A stream's words get an array at most this many times as large as what has arrived. */
    private static final int STREAM_GROWTH = 8;

    private final InputStream in;
    private final String source;
    private final Header header;
    private final byte[] bytes;
    private final ByteBuffer buffer;
    private final CRC32C crc = new CRC32C();

    private FilterFileReader(InputStream in, String source, Header header) {
        this.in = in;
        this.source = source;
        this.header = header;
        this.bytes = FilterFileWriter.bufferFor(header);
        this.buffer = HeaderCodec.littleEndian(bytes);
    }

    public static Header header(Path path) throws IOException {
        try (FileChannel file = open(path)) {
            return HeaderCodec.decode(Channels.newInputStream(file), path.toString());
        }
    }

    /** Reads exactly one filter, and leaves the stream open behind it. */
    public static StoredFilter read(InputStream in, String source, HeaderCheck check) throws IOException {
        Header header = HeaderCodec.decode(in, source);
        check.accept(header);
        return new FilterFileReader(in, source, header).load(FilterFileWriter.BUFFER_BYTES / Long.BYTES);
    }

    public static StoredFilter read(Path path, HeaderCheck check) throws IOException {
        try (FileChannel file = open(path)) {
            Header header = verify(file, path.toString(), check);
            file.position(HeaderCodec.length(header));
            return new FilterFileReader(Channels.newInputStream(file), path.toString(), header).load(Integer.MAX_VALUE);
        }
    }

    public static StoredFilter readOffHeap(Path path, HeaderCheck check) throws IOException {
        try (FileChannel file = open(path)) {
            Header header = verify(file, path.toString(), check);
            file.position(HeaderCodec.length(header));
            return new FilterFileReader(Channels.newInputStream(file), path.toString(), header).loadOffHeap();
        }
    }

    public static StoredFilter map(Path path, HeaderCheck check) throws IOException {
        try (FileChannel file = open(path)) {
            Header header = verify(file, path.toString(), check);
            List<Segment> segments = new ArrayList<>();
            long position = HeaderCodec.length(header);
            for (Segment.Info info : header.segments()) {
                segments.add(new Segment(
                        info, new MappedWords(file, position, info.shape().words())));
                position += info.shape().bytes();
            }
            return new StoredFilter(header, segments);
        }
    }

    private static FileChannel open(Path path) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new FileSystemException(path.toString(), null, "not a regular file");
        }
        return FileChannel.open(path);
    }

    private static Header verify(FileChannel file, String source, HeaderCheck check) throws IOException {
        InputStream in = Channels.newInputStream(file);
        Header header = HeaderCodec.decode(in, source);
        check.accept(header);
        long expected = HeaderCodec.length(header) + header.bodyBytes() + Integer.BYTES;
        if (file.size() != expected) {
            throw new FilterFormatException(source + (file.size() < expected ? " is cut off" : " is damaged")
                    + ": it has " + file.size() + " bytes, and its header says " + expected);
        }
        FilterFileReader reader = new FilterFileReader(in, source, header);
        for (Segment.Info info : header.segments()) {
            reader.readWords(0, info.shape().words(), (words, from) -> {});
        }
        reader.requireChecksum();
        return header;
    }

    private StoredFilter load(int trustedWords) throws IOException {
        List<Segment> segments = new ArrayList<>();
        for (Segment.Info info : header.segments()) {
            int length = info.shape().words();
            HeapWords words = new HeapWords(0);
            while (words.length() < length) {
                int filled = words.length();
                int size = length;
                while (size > Math.max(trustedWords, (long) filled * STREAM_GROWTH)) {
                    size = (size + STREAM_GROWTH - 1) / STREAM_GROWTH;
                }
                HeapWords larger = words.copy(size);
                readWords(filled, size, (piece, from) -> larger.copyFrom(from, piece));
                words = larger;
            }
            segments.add(new Segment(info, words));
        }
        requireChecksum();
        return new StoredFilter(header, segments);
    }

    private StoredFilter loadOffHeap() throws IOException {
        List<Segment> segments = new ArrayList<>();
        for (Segment.Info info : header.segments()) {
            OffHeapWords words = new OffHeapWords(info.shape().words());
            readWords(0, words.length(), (piece, from) -> words.copyFrom(from, piece));
            segments.add(new Segment(info, words));
        }
        requireChecksum();
        return new StoredFilter(header, segments);
    }

    private void readWords(int first, int end, ObjIntConsumer<LongBuffer> target) throws IOException {
        for (int from = first, words; from < end; from += words) {
            words = Math.min(end - from, buffer.capacity() / Long.BYTES);
            fill(words * Long.BYTES);
            crc.update(bytes, 0, words * Long.BYTES);
            target.accept(buffer.asLongBuffer().limit(words), from);
        }
    }

    private void requireChecksum() throws IOException {
        fill(Integer.BYTES);
        if (buffer.getInt(0) != (int) crc.getValue()) {
            throw HeaderCodec.damaged(source, "the checksum of its content does not match");
        }
    }

    private void fill(int count) throws IOException {
        if (in.readNBytes(bytes, 0, count) < count) {
            throw new FilterFormatException(source + " is cut off: it ends before the " + header.bodyBytes()
                    + " bytes of content that its header announces, and their checksum");
        }
    }
}
