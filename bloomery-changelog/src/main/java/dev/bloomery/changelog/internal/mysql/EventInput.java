package dev.bloomery.changelog.internal.mysql;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads the fields of events through a small buffer, so that an event of any size passes in constant memory. Reading past
 * the present event's end fails.
 */
final class EventInput {
    /** For a stream whose length is not known. */
    static final long UNLIMITED = Long.MAX_VALUE;

    private final InputStream source;
    private final byte[] buffer;
    private int next;
    private int filled;
    private long remaining = UNLIMITED;

    EventInput(InputStream source, int bufferSize) {
        this.source = source;
        this.buffer = new byte[bufferSize];
    }

    /** Sets how many more bytes may be read. */
    void limit(long length) {
        remaining = length;
    }

    long remaining() {
        return remaining;
    }

    boolean hasMore() throws IOException {
        return remaining > 0 && (next < filled || fill());
    }

    int u8() throws IOException {
        use(1);
        requireBuffered();
        return buffer[next++] & 0xFF;
    }

    /** An unsigned little-endian number of up to eight bytes. */
    long uint(int length) throws IOException {
        use(length);
        long value = 0;
        for (int i = 0; i < length; i++) {
            requireBuffered();
            value |= (buffer[next++] & 0xFFL) << (8 * i);
        }
        return value;
    }

    /** The protocol's integer of variable length. */
    long packed() throws IOException {
        int first = u8();
        return switch (first) {
            case 252 -> uint(2);
            case 253 -> uint(3);
            case 254 -> uint(8);
            default -> first;
        };
    }

    byte[] bytes(long length) throws IOException {
        if (length > remaining) {
            throw malformed();
        }
        byte[] bytes = new byte[Math.toIntExact(length)];
        read(bytes, 0, bytes.length);
        return bytes;
    }

    void read(byte[] into, int offset, int length) throws IOException {
        use(length);
        for (int done = 0; done < length; ) {
            requireBuffered();
            int count = Math.min(length - done, filled - next);
            System.arraycopy(buffer, next, into, offset + done, count);
            next += count;
            done += count;
        }
    }

    void skip(long length) throws IOException {
        use(length);
        for (long left = length; left > 0; ) {
            requireBuffered();
            int count = (int) Math.min(left, filled - next);
            next += count;
            left -= count;
        }
    }

    /** The rest of the event, for a decompressor. */
    InputStream rest() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                return remaining == 0 ? -1 : u8();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = (int) Math.min(length, remaining);
                EventInput.this.read(into, offset, count);
                return count == 0 && length > 0 ? -1 : count;
            }
        };
    }

    private void use(long length) throws IOException {
        if (length < 0 || length > remaining) {
            throw malformed();
        }
        remaining -= length;
    }

    static IOException malformed() {
        return new IOException("A binlog event does not have the expected form.");
    }

    private void requireBuffered() throws IOException {
        if (next == filled && !fill()) {
            throw new EOFException("A binlog event ends too early.");
        }
    }

    private boolean fill() throws IOException {
        next = 0;
        filled = Math.max(0, source.read(buffer, 0, buffer.length));
        return filled > 0;
    }
}
