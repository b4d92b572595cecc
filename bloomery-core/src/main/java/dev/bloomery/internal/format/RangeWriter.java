package dev.bloomery.internal.format;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32C;

/** Writes a filter whose words arrive in order, one range at a time. Until {@link #finish}, no reader accepts it. */
public final class RangeWriter {
    private final OutputStream out;
    private final long bodyBytes;
    private final CRC32C crc = new CRC32C();
    private long written;

    /** Writes the header. */
    public RangeWriter(Header header, OutputStream out) throws IOException {
        this.out = out;
        this.bodyBytes = header.bodyBytes();
        out.write(HeaderCodec.encode(header));
    }

    /** Appends little-endian words. */
    public void write(byte[] range) throws IOException {
        crc.update(range);
        // In pieces, because a channel copies what it is given into direct memory of that size, and keeps that memory.
        for (int from = 0; from < range.length; from += FilterFileWriter.BUFFER_BYTES) {
            out.write(range, from, Math.min(range.length - from, FilterFileWriter.BUFFER_BYTES));
        }
        written += range.length;
    }

    /** Writes the checksum, and leaves the stream open. */
    public void finish() throws IOException {
        if (written != bodyBytes) {
            throw new IllegalStateException("the ranges have " + written + " bytes, and the header says " + bodyBytes);
        }
        out.write(HeaderCodec.littleEndian(new byte[Integer.BYTES])
                .putInt((int) crc.getValue())
                .array());
    }
}
