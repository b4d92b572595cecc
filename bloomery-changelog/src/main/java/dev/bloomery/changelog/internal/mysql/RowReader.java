package dev.bloomery.changelog.internal.mysql;

import dev.bloomery.guard.spi.log.RowListener.Missing;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Cuts a rows event into rows. It keeps the bytes of the wanted columns, and steps over all others. */
final class RowReader {
    enum Change {
        INSERT,
        UPDATE,
        /** An update whose JSON columns may be logged as differences. */
        PARTIAL_UPDATE,
        DELETE
    }

    /** Takes rows by column number. A wanted column is null for NULL, its bytes, or {@link Missing#UNKNOWN}. */
    interface Rows {
        void row(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) throws IOException;
    }

    private final TableMap map;
    private final BitSet wanted;
    private final byte[] nulls;

    RowReader(TableMap map, BitSet wanted) {
        this.map = map;
        this.wanted = wanted;
        this.nulls = new byte[(map.width() + 7) / 8];
    }

    /** The columns that the event's images hold: the first, and for an update the second. */
    record Images(BitSet first, BitSet second) {}

    Images images(EventInput in, Change change) throws IOException {
        if (in.packed() != map.width()) {
            throw EventInput.malformed();
        }
        BitSet first = columns(in);
        boolean two = change == Change.UPDATE || change == Change.PARTIAL_UPDATE;
        return new Images(first, two ? columns(in) : first);
    }

    /** The spare bits of the last byte may be set. */
    private BitSet columns(EventInput in) throws IOException {
        return BitSet.valueOf(in.bytes(nulls.length)).get(0, map.width());
    }

    void read(EventInput in, Change change, Images images, Rows rows) throws IOException {
        @Nullable Object[] before = change == Change.INSERT ? null : unknownRow();
        @Nullable Object[] after = change == Change.DELETE ? null : unknownRow();
        // A minimal image of a row of defaults has no bytes at all, so there is always one row.
        do {
            long start = in.remaining();
            if (before != null) {
                readImage(in, images.first(), before);
            }
            if (change == Change.PARTIAL_UPDATE && (in.packed() & 1) != 0) {
                in.skip((map.jsonColumns() + 7) / 8);
            }
            if (after != null) {
                readImage(in, images.second(), after);
            }
            if (in.remaining() == start && in.hasMore()) {
                throw EventInput.malformed();
            }
            rows.row(before, after);
        } while (in.hasMore());
    }

    private @Nullable Object[] unknownRow() {
        @Nullable Object[] row = new Object[map.width()];
        Arrays.fill(row, Missing.UNKNOWN);
        return row;
    }

    /** An image is a bit for each of its columns that says NULL, and then the other columns' values. */
    private void readImage(EventInput in, BitSet present, @Nullable Object[] row) throws IOException {
        in.read(nulls, 0, (present.cardinality() + 7) / 8);
        int bit = 0;
        for (int i = present.nextSetBit(0); i >= 0; i = present.nextSetBit(i + 1), bit++) {
            if ((nulls[bit >> 3] >> (bit & 7) & 1) != 0) {
                row[i] = null;
            } else if (wanted.get(i)) {
                row[i] = in.bytes(map.column(i).length(in));
            } else {
                in.skip(map.column(i).length(in));
            }
        }
    }
}
