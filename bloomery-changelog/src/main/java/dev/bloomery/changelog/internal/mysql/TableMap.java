package dev.bloomery.changelog.internal.mysql;

import java.io.IOException;

/** How the columns of one table are stored in row events. The event that tells this has no names. */
final class TableMap {
    /** The families of column types that a definition and an event must agree on. */
    enum Family {
        INTEGER,
        DECIMAL,
        STRING,
        /** MariaDB's {@code COMPRESSED} text and binary columns. */
        COMPRESSED_STRING,
        OTHER
    }

    /**
     * One column's storage.
     *
     * @param size the length of each value, or else of the length that stands before it
     * @param width a decimal's precision, or the bytes of a {@code BINARY(n)}
     */
    record Column(Family family, int size, boolean hasLength, int width, int scale) {
        long length(EventInput in) throws IOException {
            return hasLength ? in.uint(size) : size;
        }
    }

    private static final int JSON = 245;

    /** The bytes that hold 0 to 8 decimal digits. Nine digits take four. */
    private static final int[] DIGIT_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4};

    private final Column[] columns;
    private final int jsonColumns;

    /** Reads a table map event from just after the table's name. */
    TableMap(EventInput in) throws IOException {
        byte[] types = in.bytes(in.packed());
        long metadataLength = in.packed();
        long afterMetadata = in.remaining() - metadataLength;
        columns = new Column[types.length];
        int json = 0;
        for (int i = 0; i < types.length; i++) {
            columns[i] = column(types[i] & 0xFF, in);
            json += (types[i] & 0xFF) == JSON ? 1 : 0;
        }
        jsonColumns = json;
        if (in.remaining() != afterMetadata) {
            throw EventInput.malformed();
        }
    }

    int width() {
        return columns.length;
    }

    Column column(int index) {
        return columns[index];
    }

    int jsonColumns() {
        return jsonColumns;
    }

    /** The numbers are those of the server's {@code enum_field_types}. */
    private static Column column(int type, EventInput metadata) throws IOException {
        return switch (type) {
            case 1 -> fixed(Family.INTEGER, 1);
            case 2 -> fixed(Family.INTEGER, 2);
            case 9 -> fixed(Family.INTEGER, 3);
            case 3 -> fixed(Family.INTEGER, 4);
            case 8 -> fixed(Family.INTEGER, 8);
            case 246 -> decimal(metadata.u8(), metadata.u8());
            case 15 -> string(Family.STRING, (int) metadata.uint(2), 0); // VARCHAR
            case 141 -> string(Family.COMPRESSED_STRING, (int) metadata.uint(2), 0);
            case 252 -> new Column(Family.STRING, metadata.u8(), true, 0, 0); // TEXT and BLOB
            case 140 -> new Column(Family.COMPRESSED_STRING, metadata.u8(), true, 0, 0);
            case 254 -> charEnumOrSet(metadata.u8(), metadata.u8());
            case 4, 5 -> fixed(Family.OTHER, metadata.u8()); // FLOAT, DOUBLE
            case 13 -> fixed(Family.OTHER, 1); // YEAR
            case 10, 11, 14 -> fixed(Family.OTHER, 3); // DATE, and the old TIME
            case 7 -> fixed(Family.OTHER, 4); // The old TIMESTAMP
            case 12 -> fixed(Family.OTHER, 8); // The old DATETIME
            case 17 -> fixed(Family.OTHER, 4 + (metadata.u8() + 1) / 2); // TIMESTAMP
            case 18 -> fixed(Family.OTHER, 5 + (metadata.u8() + 1) / 2); // DATETIME
            case 19 -> fixed(Family.OTHER, 3 + (metadata.u8() + 1) / 2); // TIME
            case 16 -> fixed(Family.OTHER, (metadata.u8() + 7) / 8 + metadata.u8()); // BIT
            case JSON, 242, 255 -> new Column(Family.OTHER, metadata.u8(), true, 0, 0); // Also VECTOR, GEOMETRY
            case 20 -> multiValuedIndex(metadata);
            default -> throw new UnknownTypeException(type);
        };
    }

    static final class UnknownTypeException extends IOException {
        private static final long serialVersionUID = 1;

        UnknownTypeException(int type) {
            super("the table has a column of the unknown type " + type);
        }
    }

    private static Column fixed(Family family, int size) {
        return new Column(family, size, false, 0, 0);
    }

    private static Column string(Family family, int longest, int width) {
        return new Column(family, longest < 256 ? 1 : 2, true, width, 0);
    }

    private static Column decimal(int precision, int scale) {
        int whole = precision - scale;
        int size = whole / 9 * 4 + DIGIT_BYTES[whole % 9] + scale / 9 * 4 + DIGIT_BYTES[scale % 9];
        return new Column(Family.DECIMAL, size, false, precision, scale);
    }

    /** The first byte is the real type. A long {@code CHAR} flips two of its bits to store its length's high bits. */
    private static Column charEnumOrSet(int realType, int length) {
        if (realType == 247 || realType == 248) {
            return fixed(Family.OTHER, length);
        }
        int longest = length | ((realType & 0x30) ^ 0x30) << 4;
        return string(Family.STRING, longest, longest);
    }

    /** A hidden column that holds a JSON array. Its metadata is that of the elements. */
    private static Column multiValuedIndex(EventInput metadata) throws IOException {
        metadata.skip(
                switch (metadata.u8()) {
                    case 15 -> 3;
                    case 246 -> 2;
                    case 17, 18, 19 -> 1;
                    default -> 0;
                });
        return new Column(Family.OTHER, 4, true, 0, 0);
    }
}
