package dev.bloomery.internal.kernel;

/**
 * The kernel for any JVM. It has no branch to mispredict, and Java's shifts take their count modulo 64 for free. The
 * last word and the first are read before the others, so that their two bounds checks cover all eight. Each count is
 * rotated out of the one before, which on Java 17 saves a tenth over eight shifts of the pattern.
 */
final class ScalarKernel implements LineKernel {
    @Override
    public boolean contains(long[] words, int at, long pattern) {
        int bit = (int) (pattern >>> 16);
        long all = words[at + 7] >>> bit;
        long first = words[at];
        bit = next(bit);
        all &= words[at + 6] >>> bit;
        all &= words[at + 5] >>> next(bit);
        bit = (int) (pattern >>> 34);
        all &= words[at + 4] >>> bit;
        bit = next(bit);
        all &= words[at + 3] >>> bit;
        bit = next(bit);
        all &= words[at + 2] >>> bit;
        bit = next(bit);
        all &= words[at + 1] >>> bit;
        all &= first >>> next(bit);
        return ((int) all & 1) != 0;
    }

    /** Three bits rule out most absent keys, so only the rest need all eight shifts. */
    @Override
    public int findFew(long[] words, long[] places, long[] patterns, int from, int to, int[] found, int count) {
        int passed = count;
        for (int i = from; i < to; i++) {
            int at = (int) places[i];
            long pattern = patterns[i];
            long all = words[at + 2] >>> (pattern >>> 46);
            all &= words[at] >>> (pattern >>> 58);
            all &= words[at + 1] >>> (pattern >>> 52);
            found[passed] = i;
            passed += (int) all & 1;
        }
        for (int i = count; i < passed; i++) {
            int index = found[i];
            found[count] = index;
            count += contains(words, (int) places[index], patterns[index]) ? 1 : 0;
        }
        return count;
    }

    @Override
    public boolean set(long[] words, int at, long pattern) {
        int bit = (int) (pattern >>> 16);
        long added = set(words, at + 7, bit);
        added |= set(words, at, (int) (pattern >>> 58));
        bit = next(bit);
        added |= set(words, at + 6, bit);
        added |= set(words, at + 5, next(bit));
        bit = (int) (pattern >>> 34);
        added |= set(words, at + 4, bit);
        bit = next(bit);
        added |= set(words, at + 3, bit);
        bit = next(bit);
        added |= set(words, at + 2, bit);
        added |= set(words, at + 1, next(bit));
        return added != 0;
    }

    private static long set(long[] words, int at, int bit) {
        long old = words[at];
        long word = old | 1L << bit;
        words[at] = word;
        return word ^ old;
    }

    static int next(int bits) {
        return Integer.rotateRight(bits, 6);
    }
}
