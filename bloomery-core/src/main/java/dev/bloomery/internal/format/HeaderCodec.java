package dev.bloomery.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.internal.key.KeyTypeIds;
import dev.bloomery.internal.kind.Kinds;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.layout.Shape;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** The bytes of a header, as docs/file-format.md defines them. */
public final class HeaderCodec {
    private static final int NEWEST_VERSION = 2;
    private static final byte[] MAGIC = {(byte) 0x89, 'B', 'L', 'O', 'O', 'M', '\r', '\n'};

    /** Magic, version and header length: the part that every version of the format keeps. */
    private static final int PREFIX_BYTES = 16;

    private static final int FIXED_BYTES = 64;
    private static final int SEGMENT_BYTES = 40;
    private static final int ALIGNMENT = 64;
    private static final int MAX_BYTES = 64 * 1024;

    private HeaderCodec() {}

    static int length(Header header) {
        return length(header.segments().size(), header.keyTypeId().length());
    }

    private static int length(int segments, int idLength) {
        int used = FIXED_BYTES + segments * SEGMENT_BYTES + idLength + Integer.BYTES;
        return (used + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }

    public static byte[] encode(Header header) {
        Settings settings = header.settings();
        byte[] bytes = new byte[length(header)];
        ByteBuffer out = littleEndian(bytes);
        out.put(MAGIC).putInt(header.version()).putInt(out.capacity());
        out.putShort((short) Kinds.of(settings.kind()).code());
        out.putShort((short) header.keyTypeId().length());
        out.putInt(header.segments().size());
        out.putLong(header.seed()).putLong(settings.expectedKeys()).putDouble(settings.fpp());
        out.putLong(settings.maxBytes()).putLong(settings.windowMillis());
        for (Segment.Info segment : header.segments()) {
            Shape.Stored shape = segment.shape().stored();
            out.putInt(shape.code()).putInt(shape.parameter()).putLong(shape.size());
            out.putLong(segment.capacity()).putLong(segment.count()).putLong(segment.endMillis());
        }
        out.put(header.keyTypeId().getBytes(US_ASCII));
        out.putInt(out.capacity() - Integer.BYTES, checksum(bytes));
        return bytes;
    }

    /** Reads exactly the header. {@code source} names the input in messages. */
    public static Header decode(InputStream in, String source) throws IOException {
        byte[] prefix = in.readNBytes(PREFIX_BYTES);
        int known = Math.min(prefix.length, MAGIC.length);
        if (prefix.length == 0) {
            throw new FilterFormatException(source + " is empty, not a Bloomery filter");
        }
        if (!Arrays.equals(prefix, 0, known, MAGIC, 0, known)) {
            throw new FilterFormatException(
                    source + " is not a Bloomery filter: it does not start with the magic bytes");
        }
        if (prefix.length < PREFIX_BYTES) {
            throw cutOff(source);
        }
        int length = littleEndian(prefix).getInt(12);
        if (length <= FIXED_BYTES || length > MAX_BYTES) {
            throw damaged(source, "its header claims a length of " + Integer.toUnsignedString(length) + " bytes");
        }
        byte[] bytes = Arrays.copyOf(prefix, length);
        if (in.readNBytes(bytes, PREFIX_BYTES, length - PREFIX_BYTES) < length - PREFIX_BYTES) {
            throw cutOff(source);
        }
        ByteBuffer header = littleEndian(bytes);
        if (header.getInt(length - Integer.BYTES) != checksum(bytes)) {
            throw damaged(source, "the checksum of its header does not match");
        }
        int version = header.getInt(MAGIC.length);
        if (version < 1 || version > NEWEST_VERSION) {
            throw new FilterFormatException(source + " has format version " + Integer.toUnsignedString(version)
                    + ", and this Bloomery reads versions 1 to " + NEWEST_VERSION + "; upgrade Bloomery");
        }
        try {
            Header parsed = parse(header.position(PREFIX_BYTES));
            if (parsed.version() != version) {
                throw new IllegalArgumentException(
                        "its layout belongs to format version " + parsed.version() + ", not " + version);
            }
            return parsed;
        } catch (IllegalArgumentException e) {
            throw damaged(source, "its header is invalid: " + e.getMessage());
        }
    }

    private static Header parse(ByteBuffer in) {
        FilterKind kind = Kinds.withCode(in.getShort());
        int idLength = Limits.requireField("key type length", in.getShort(), 1, KeyTypeIds.MAX_LENGTH);
        int count = Limits.requireField("segment count", in.getInt(), 0, MAX_BYTES / SEGMENT_BYTES);
        Limits.requireField("header length", in.capacity(), length(count, idLength), length(count, idLength));
        long seed = in.getLong();
        Settings settings = new Settings(kind, in.getLong(), in.getDouble(), in.getLong(), in.getLong());
        List<Segment.Info> segments = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Shape shape = Kinds.of(kind).shape(new Shape.Stored(in.getInt(), in.getInt(), in.getLong()));
            segments.add(new Segment.Info(shape, in.getLong(), in.getLong(), in.getLong()));
        }
        byte[] id = new byte[idLength];
        in.get(id);
        return new Header(new String(id, US_ASCII), seed, settings, List.copyOf(segments));
    }

    private static int checksum(byte[] header) {
        CRC32C crc = new CRC32C();
        crc.update(header, 0, header.length - Integer.BYTES);
        return (int) crc.getValue();
    }

    static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static FilterFormatException cutOff(String source) {
        return new FilterFormatException(source + " is cut off: it ends inside its header");
    }

    static FilterFormatException damaged(String source, String cause) {
        return new FilterFormatException(source + " is damaged: " + cause);
    }
}
