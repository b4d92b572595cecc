package dev.bloomery.changelog.internal.mysql;

/** A binlog file's number and an offset in that file, packed into a long that rises with the log. */
final class Position {
    /** A transaction is never split, so one file can be far larger than {@code max_binlog_size}. */
    private static final int OFFSET_BITS = 37;

    private Position() {}

    static long of(String file, long offset) {
        long number = Long.parseLong(file, file.lastIndexOf('.') + 1, file.length(), 10);
        if (number >>> (Long.SIZE - 1 - OFFSET_BITS) != 0 || offset >>> OFFSET_BITS != 0) {
            throw new IllegalStateException("The binlog is at " + file + ":" + offset
                    + ", which is past the limit of 67 million files, or of 128 GiB in one file.");
        }
        return number << OFFSET_BITS | offset;
    }

    static long file(long position) {
        return position >>> OFFSET_BITS;
    }

    static long offset(long position) {
        return position & ((1L << OFFSET_BITS) - 1);
    }

    /** Moves on to where an event ends. Its header holds only the low 32 bits of that offset. */
    static long advance(long position, int eventEnd) {
        return position + Integer.toUnsignedLong(eventEnd - (int) position);
    }
}
