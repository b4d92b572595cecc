package dev.bloomery.internal.format;

import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** Writes a filter: the header, the words of each segment, and their checksum. */
public final class FilterFileWriter {
    static final int BUFFER_BYTES = 256 * 1024;

    private FilterFileWriter() {}

    public static void write(StoredFilter stored, OutputStream out) throws IOException {
        out.write(HeaderCodec.encode(stored.header()));
        // The checksum is of the copy in this buffer, so it holds even if the words change meanwhile.
        byte[] bytes = bufferFor(stored.header());
        ByteBuffer buffer = HeaderCodec.littleEndian(bytes);
        CRC32C crc = new CRC32C();
        for (Segment segment : stored.segments()) {
            int length = segment.words().length();
            for (int from = 0, words; from < length; from += words) {
                words = Math.min(length - from, buffer.capacity() / Long.BYTES);
                segment.words().copyTo(from, buffer.asLongBuffer().limit(words));
                crc.update(bytes, 0, words * Long.BYTES);
                out.write(bytes, 0, words * Long.BYTES);
            }
        }
        buffer.putInt(0, (int) crc.getValue());
        out.write(bytes, 0, Integer.BYTES);
    }

    /** The length of the file of a table as it is now. */
    public static long size(String keyTypeId, Table table) {
        List<Segment> segments = new ArrayList<>();
        try {
            table.save(segments::addAll);
        } catch (IOException e) {
            throw new AssertionError("nothing was written", e);
        }
        Header header =
                StoredFilter.of(keyTypeId, 0, table.settings(), segments).header();
        return HeaderCodec.length(header) + header.bodyBytes() + Integer.BYTES;
    }

    static byte[] bufferFor(Header header) {
        return new byte[(int) Math.min(header.bodyBytes() + Long.BYTES, BUFFER_BYTES)];
    }
}
