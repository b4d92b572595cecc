package dev.bloomery.internal.kind.bloom;

import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.layout.Mixing;
import dev.bloomery.internal.table.Table;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * One of a Bloom filter's equal ranges of sections, filled without the others. All of a key's bits lie in one section,
 * so the ranges, one after the other, are exactly the words of the whole filter. Not thread-safe.
 */
public final class BloomRange {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int LINE_BYTES = Grid.LINE_WORDS * Long.BYTES;

    private final Layout layout;
    private final int firstLine;
    private final byte[] bytes;
    private final long[] batch = new long[Table.BATCH];

    /** Where the result of reading ahead goes, so that the compiler must keep the reads. */
    @SuppressWarnings("UnusedVariable")
    private int sink;

    /** {@code ranges} is a power of two, at most the number of sections, and large enough for a range under 2 GiB. */
    public BloomRange(Layout layout, int range, int ranges) {
        if (layout.grid().sections() % ranges != 0) {
            throw new IllegalArgumentException(
                    layout.grid().sections() + " sections do not divide into " + ranges + " ranges");
        }
        int lines = layout.grid().lines() / ranges;
        this.layout = layout;
        this.firstLine = range * lines;
        this.bytes = new byte[Math.multiplyExact(lines, LINE_BYTES)];
    }

    /** The range that holds the bits of a hash, in every layout. */
    public static int of(long hash, int ranges) {
        return (int) Mixing.scale(hash, ranges);
    }

    /** Puts the hashes that remain in the buffer. All must belong to this range. */
    public void putEach(LongBuffer hashes) {
        while (hashes.hasRemaining()) {
            int count = Math.min(hashes.remaining(), batch.length);
            hashes.get(batch, 0, count);
            if (layout instanceof LineLayout lines) {
                setLines(lines, count);
            } else {
                setProbes(count);
            }
        }
    }

    private void setLines(LineLayout lines, int count) {
        // A loop that only reads makes the cache misses overlap.
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += bytes[(lines.firstLine(batch[i]) - firstLine) * LINE_BYTES];
        }
        sink = sum;
        for (int i = 0; i < count; i++) {
            setLine(lines.firstLine(batch[i]), batch[i]);
        }
        for (int n = 1; n < lines.linesPerKey(); n++) {
            for (int i = 0; i < count; i++) {
                long source = LineLayout.source(batch[i], n);
                setLine(lines.laterLine(batch[i], source), source);
            }
        }
    }

    private void setLine(int line, long source) {
        int first = (line - firstLine) * LINE_BYTES;
        long pattern = LineLayout.pattern(source);
        for (int word = 0; word < Grid.LINE_WORDS; word++) {
            int at = first + word * Long.BYTES;
            WORDS.set(bytes, at, (long) WORDS.get(bytes, at) | 1L << (pattern >>> (58 - 6 * word)));
        }
    }

    private void setProbes(int count) {
        long firstBit = (long) firstLine * Grid.LINE_BITS;
        for (int probe = 0; probe < layout.probes(); probe++) {
            for (int i = 0; i < count; i++) {
                long bit = layout.position(batch[i], probe) - firstBit;
                bytes[(int) (bit >>> 3)] |= (byte) (1 << (bit & 7));
            }
        }
    }

    /** This range as a file stores it. The array is not copied. */
    public byte[] bytes() {
        return bytes;
    }
}
