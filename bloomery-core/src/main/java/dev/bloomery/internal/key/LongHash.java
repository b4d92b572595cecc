package dev.bloomery.internal.key;

/**
 * XXH3-64 of a long's eight little-endian bytes, split into the part that depends only on the seed and the rest. It
 * equals hash4j's {@code hashLongToLong}, less three loads and a type check. Out of the cache that counts: the shorter
 * a lookup, the more of them the CPU overlaps.
 */
public final class LongHash {
    /** Bytes 8 to 15 of XXH3's default secret, exclusive-or bytes 16 to 23. */
    private static final long SECRET = 0x1CAD21F72C81017CL ^ 0xDB979083E96DD4DEL;

    private static final long PRIME = 0x9FB21C651E98DF25L;

    private LongHash() {}

    /** What {@link #hash} needs of a seed. */
    public static long mask(long seed) {
        return SECRET - (seed ^ (long) Integer.reverseBytes((int) seed) << 32);
    }

    public static long hash(long key, long mask) {
        long x = beforeLastStep(key, mask);
        return x ^ (x >>> 28);
    }

    public static long beforeLastStep(long key, long mask) {
        long x = Long.rotateLeft(key, 32) ^ mask;
        x = (x ^ Long.rotateLeft(x, 49) ^ Long.rotateLeft(x, 24)) * PRIME;
        return (x ^ ((x >>> 35) + Long.BYTES)) * PRIME;
    }

    /** Hashes as many keys from {@code from} up to {@code end} as fit into {@code hashes}, and returns their number. */
    public static int hashNext(long[] keys, int from, int end, long mask, long[] hashes) {
        int count = Math.min(end - from, hashes.length);
        System.arraycopy(keys, from, hashes, 0, count); // In place, the JIT compiler vectorises the loop.
        for (int i = 0; i < count; i++) {
            hashes[i] = hash(hashes[i], mask);
        }
        return count;
    }
}
