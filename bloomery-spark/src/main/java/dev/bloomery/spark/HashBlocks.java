package dev.bloomery.spark;

import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.kind.bloom.BloomRange;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Tuple2;

/**
 * Hashes one input partition into blocks for the shuffle, each with the number of the range that its hashes belong to.
 * Spark then handles one record for thousands of keys.
 *
 * <p>A block is little-endian longs: two totals, then hashes. The totals are the number of keys in the whole partition
 * and the sum of their hashes. Every range gets them once, in its last block; in the other blocks they are zero.
 */
final class HashBlocks implements Iterator<Tuple2<Integer, byte[]>> {
    static final int KEY_COUNT = 0;
    static final int TOTALS = 2;

    /** The open blocks of all ranges take at most 8 MiB. */
    private static final int MAX_OPEN_WORDS = 1 << 20;

    private static final int MAX_BLOCK_WORDS = 4096;
    private static final int RECENT = 2048;

    private final Iterator<InternalRow> rows;
    private final ColumnKeys keys;
    private final KeyHasher<Object> hasher;
    private final int ranges;
    private final int blockWords;
    private final long[] open;
    private final int[] hashesIn;

    /** Hashes that were sent lately, by their low bits. Without it, every row of a hot key would go to one task. */
    private final long[] recent = new long[RECENT];

    private long keyCount;
    private long hashSum;
    private int closedRanges;

    HashBlocks(Iterator<InternalRow> rows, ColumnKeys keys, long seed, int ranges) {
        this.rows = rows;
        this.keys = keys;
        this.hasher = Internals.hasher(keys.keyType(), seed);
        this.ranges = ranges;
        this.blockWords = Math.min(MAX_BLOCK_WORDS, MAX_OPEN_WORDS / ranges);
        this.open = new long[ranges * blockWords];
        this.hashesIn = new int[ranges];
        recent[0] = 1; // No place may start with a hash that belongs there.
    }

    static LongBuffer open(byte[] block) {
        return ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    @Override
    public boolean hasNext() {
        return closedRanges < ranges;
    }

    @Override
    public Tuple2<Integer, byte[]> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        while (closedRanges == 0 && rows.hasNext()) {
            long hash = hash(rows.next());
            keyCount++;
            hashSum += hash;
            int place = (int) hash & (RECENT - 1);
            if (recent[place] != hash) {
                recent[place] = hash;
                int range = BloomRange.of(hash, ranges);
                open[range * blockWords + hashesIn[range]++] = hash;
                if (hashesIn[range] == blockWords) {
                    return close(range, 0, 0);
                }
            }
        }
        return close(closedRanges++, keyCount, hashSum);
    }

    private long hash(InternalRow row) {
        return switch (keys.values()) {
            case INTEGERS -> hasher.hashLong(row.getLong(0));
            case BINARY -> hasher.hash(row.getBinary(0));
            // Spark's strings may hold invalid UTF-8. A lookup gets them decoded, so they are decoded here too.
            case STRINGS -> hasher.hash(keys.key(row.getUTF8String(0).toString()));
        };
    }

    private Tuple2<Integer, byte[]> close(int range, long count, long sum) {
        byte[] block = new byte[(TOTALS + hashesIn[range]) * Long.BYTES];
        open(block).put(count).put(sum).put(open, range * blockWords, hashesIn[range]);
        hashesIn[range] = 0;
        return new Tuple2<>(range, block);
    }
}
