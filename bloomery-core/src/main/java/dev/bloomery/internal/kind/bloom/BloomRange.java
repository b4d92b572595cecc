package dev.bloomery.internal.kind.bloom;

import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.layout.Mixing;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * One of a Bloom filter's equal ranges of sections, filled without the others. All of a key's bits lie in one section,
 * so the ranges, one after the other, are exactly the words of the whole filter. Not thread-safe.
 *
 * <p>Hashes wait until their section has as many bytes of them as it has of bits. Then the section is read into the
 * CPU's cache in order, and they are all set. That takes twice the memory, and saves a cache miss for each key.
 */
public final class BloomRange {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int LINE_BYTES = Grid.LINE_WORDS * Long.BYTES;

    private final Layout layout;
    private final int firstSection;
    private final int firstLine;
    private final byte[] bytes;
    private final long[][] waiting;
    private final int[] waitingCounts;

    /** Where the result of reading ahead goes, so that the compiler must keep the reads. */
    @SuppressWarnings("UnusedVariable")
    private int sink;

    /** {@code ranges} is a power of two, at most the number of sections, and large enough for a range under 2 GiB. */
    public BloomRange(Layout layout, int range, int ranges) {
        Grid grid = layout.grid();
        if (grid.sections() % ranges != 0) {
            throw new IllegalArgumentException(grid.sections() + " sections do not divide into " + ranges + " ranges");
        }
        int sections = grid.sections() / ranges;
        this.layout = layout;
        this.firstSection = range * sections;
        this.firstLine = firstSection * grid.sectionLines();
        this.bytes = new byte[Math.multiplyExact(sections * grid.sectionLines(), LINE_BYTES)];
        this.waiting = new long[sections][grid.sectionLines() * Grid.LINE_WORDS];
        this.waitingCounts = new int[sections];
    }

    /** The range that holds the bits of a hash, in every layout. */
    public static int of(long hash, int ranges) {
        return (int) Mixing.scale(hash, ranges);
    }

    /** Puts the hashes that remain in the buffer. All must belong to this range. */
    public void putEach(LongBuffer hashes) {
        while (hashes.hasRemaining()) {
            long hash = hashes.get();
            int section = layout.section(hash) - firstSection;
            long[] queue = waiting[section];
            queue[waitingCounts[section]++] = hash;
            if (waitingCounts[section] == queue.length) {
                setWaiting(section);
            }
        }
    }

    private void setWaiting(int section) {
        int sectionBytes = bytes.length / waiting.length;
        int sum = 0;
        for (int at = section * sectionBytes; at < (section + 1) * sectionBytes; at += LINE_BYTES) {
            sum += bytes[at];
        }
        sink = sum;
        if (layout instanceof LineLayout lines) {
            setLines(lines, waiting[section], waitingCounts[section]);
        } else {
            setProbes(waiting[section], waitingCounts[section]);
        }
        waitingCounts[section] = 0;
    }

    private void setLines(LineLayout lines, long[] hashes, int count) {
        for (int i = 0; i < count; i++) {
            setLine(lines.firstLine(hashes[i]), hashes[i]);
        }
        for (int n = 1; n < lines.linesPerKey(); n++) {
            for (int i = 0; i < count; i++) {
                long source = LineLayout.source(hashes[i], n);
                setLine(lines.laterLine(hashes[i], source), source);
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

    private void setProbes(long[] hashes, int count) {
        long firstBit = (long) firstLine * Grid.LINE_BITS;
        for (int probe = 0; probe < layout.probes(); probe++) {
            for (int i = 0; i < count; i++) {
                long bit = layout.position(hashes[i], probe) - firstBit;
                bytes[(int) (bit >>> 3)] |= (byte) (1 << (bit & 7));
            }
        }
    }

    /** This range as a file stores it, with every hash that was put. The array is not copied. */
    public byte[] bytes() {
        for (int section = 0; section < waiting.length; section++) {
            setWaiting(section);
        }
        return bytes;
    }
}
