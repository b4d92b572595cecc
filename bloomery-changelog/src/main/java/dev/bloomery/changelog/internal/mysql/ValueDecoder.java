package dev.bloomery.changelog.internal.mysql;

import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.Function;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** Turns a guarded column's bytes in the log into the value that a scan reads. */
interface ValueDecoder {
    Object decode(byte[] bytes, TableMap.Column storage) throws IOException;

    /** The column must be one that {@link TableDefinition.Column#canBeDecoded}. */
    static ValueDecoder of(TableDefinition.Column column, CharacterSets characterSets) throws SQLException {
        if (column.family() == TableMap.Family.INTEGER) {
            boolean unsigned = column.type().contains("unsigned");
            return (bytes, storage) -> integer(bytes, unsigned);
        }
        if (column.family() == TableMap.Family.DECIMAL) {
            // The library changes the bytes that it is given.
            return (bytes, storage) ->
                    AbstractRowsEventDataDeserializer.asBigDecimal(storage.width(), storage.scale(), bytes.clone());
        }
        if (column.type().equals("uuid")) {
            return (bytes, storage) -> {
                ByteBuffer whole = ByteBuffer.wrap(Arrays.copyOf(bytes, 16));
                return new UUID(whole.getLong(), whole.getLong()).toString();
            };
        }
        if (column.characterSet().isEmpty()) {
            // The log leaves out the zeros at the end of a BINARY(n).
            return (bytes, storage) ->
                    bytes.length < storage.width() ? Arrays.copyOf(bytes, storage.width()) : plain(bytes, storage);
        }
        Function<byte[], String> text = characterSets.decoder(column.characterSet());
        return (bytes, storage) -> text.apply(plain(bytes, storage));
    }

    private static Object integer(byte[] bytes, boolean unsigned) {
        long value = unsigned ? bytes[bytes.length - 1] & 0xFF : bytes[bytes.length - 1];
        for (int i = bytes.length - 2; i >= 0; i--) {
            value = value << 8 | (bytes[i] & 0xFF);
        }
        return unsigned && value < 0 ? new BigInteger(Long.toUnsignedString(value)) : Long.valueOf(value);
    }

    /**
     * A {@code COMPRESSED} value starts with a zero if it was too short to compress. Otherwise that byte's low three bits
     * count the bytes of its length, and the next bit says that zlib's header is left out.
     */
    private static byte[] plain(byte[] bytes, TableMap.Column storage) throws IOException {
        if (storage.family() != TableMap.Family.COMPRESSED_STRING || bytes.length == 0) {
            return bytes;
        }
        if (bytes[0] == 0) {
            return Arrays.copyOfRange(bytes, 1, bytes.length);
        }
        int start = 1 + (bytes[0] & 7);
        Inflater inflater = new Inflater((bytes[0] & 8) != 0);
        try (InputStream in =
                new InflaterInputStream(new ByteArrayInputStream(bytes, start, bytes.length - start), inflater)) {
            return in.readAllBytes();
        } finally {
            inflater.end();
        }
    }
}
