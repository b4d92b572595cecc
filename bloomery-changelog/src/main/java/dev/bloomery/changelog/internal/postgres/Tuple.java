package dev.bloomery.changelog.internal.postgres;

import dev.bloomery.guard.spi.log.RowListener.Missing;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Finds the values of one row in a message, and parses only those that are asked for. It is reused for each row. */
final class Tuple {
    /** The most columns that a table can have. */
    private static final int MAX_COLUMNS = 1600;

    private static final int NULL = -1;
    private static final int UNCHANGED = -2;

    private final int[] offsets = new int[MAX_COLUMNS];
    private final int[] lengths = new int[MAX_COLUMNS];
    private byte[] bytes = new byte[0];

    Tuple read(ByteBuffer message, Relation relation) {

        int columns = message.getShort();
        if (columns != relation.columns().size()) {
            throw new IllegalStateException("The log has a row of %s columns for a table of %s"
                    .formatted(columns, relation.columns().size()));
        }
        for (int i = 0; i < columns; i++) {
            byte kind = message.get();
            switch (kind) {
                case 'n' -> lengths[i] = NULL;
                case 'u' -> lengths[i] = UNCHANGED;
                case 't' -> {
                    lengths[i] = message.getInt();
                    offsets[i] = message.arrayOffset() + message.position();
                    message.position(message.position() + lengths[i]);
                }
                default -> throw PgOutput.unknown("value", kind);
            }
        }
        bytes = message.array();
        return this;
    }

    /** Gives {@code UNCHANGED} for a TOAST value that an update did not touch. */
    @Nullable
    Object value(int column, TextFormat format) {
        return switch (lengths[column]) {
            case NULL -> null;
            case UNCHANGED -> Missing.UNCHANGED;
            default -> format.parse(bytes, offsets[column], lengths[column]);
        };
    }
}
