package dev.bloomery.internal.layout;

/**
 * The 1,024 masks of the two-word layout, each with three bits: 16 patterns in all 64 rotations. They are part of the
 * file format.
 *
 * <p>Every bit is in 48 masks, and every pair of bits in two at most. Masks that overlap more would let more absent
 * keys pass.
 */
public final class Masks {
    public static final int COUNT = 1024;
    static final int BITS = 3;

    /** A pattern has bit 0 and these two. */
    private static final int[][] PATTERNS = {
        {1, 25}, {2, 11}, {2, 46}, {3, 15}, {4, 37}, {4, 42}, {5, 17}, {5, 19},
        {6, 19}, {7, 36}, {7, 42}, {8, 41}, {9, 34}, {10, 24}, {13, 43}, {16, 37}
    };

    private static final long[] TABLE = new long[COUNT];

    static {
        for (int index = 0; index < COUNT; index++) {
            int[] bits = PATTERNS[index / Long.SIZE];
            TABLE[index] = Long.rotateLeft(1 | 1L << bits[0] | 1L << bits[1], index);
        }
    }

    private Masks() {}

    /** The mask that the low ten bits of {@code index} pick. */
    public static long get(int index) {
        return TABLE[index & (COUNT - 1)];
    }

    /** How many masks have all their bits in the word. */
    static int countWithin(long word) {
        int count = 0;
        for (int[] bits : PATTERNS) {
            count += Long.bitCount(word & Long.rotateRight(word, bits[0]) & Long.rotateRight(word, bits[1]));
        }
        return count;
    }

    /** How many masks have at least one of the word's bits. */
    static int countTouching(long word) {
        return COUNT - countWithin(~word);
    }
}
