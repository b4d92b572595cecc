package dev.bloomery.internal.kind.cuckoo;

import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.layout.Mixing;
import dev.bloomery.internal.layout.Shape;
import dev.bloomery.internal.layout.Sizing;

/**
 * The geometry of a cuckoo filter: buckets of four fingerprints, packed without padding. Zero marks an empty slot.
 *
 * <p>A key's two buckets add up, modulo the bucket count, to an odd number that its fingerprint decides. So either
 * bucket gives the other, the two always differ, and the count can be any even number, not only a power of two.
 */
record CuckooShape(long buckets, int fingerprintBits) implements Shape {
    static final int CODE = 4;
    static final int SLOTS = 4;

    /** Shorter fingerprints give a bucket too few partners for a large table to fill up. */
    private static final int MIN_BITS = 8;

    private static final int MAX_BITS = 56;

    /** The share of slots in use at the stated capacity. Puts begin to fail near 97%. */
    private static final double LOAD = 0.93;

    CuckooShape {
        if (fingerprintBits < MIN_BITS || fingerprintBits > MAX_BITS) {
            throw new IllegalArgumentException("a fingerprint cannot have " + fingerprintBits + " bits");
        }
        if (buckets < 2 || buckets % 2 != 0 || buckets > Limits.MAX_KEYS) {
            throw new IllegalArgumentException("a cuckoo filter cannot have " + buckets + " buckets");
        }
        Limits.requireWords(words(buckets, fingerprintBits));
    }

    static CuckooShape of(long keys, double fpp) {
        Limits.requireKeys("expectedKeys", keys);
        // Small tables fill unevenly; the extra slots keep their chance of an early refusal negligible too.
        double slots = (keys + 6 * Math.sqrt((double) keys) + 32) / LOAD;
        long buckets = 2 * (long) Math.ceil(slots / SLOTS / 2);
        double lowest = Math.max(Limits.lowestRate(keys), rate(buckets, MAX_BITS, keys) / Sizing.AIM);
        Limits.requireAtLeast(Arguments.fpp(fpp), lowest, keys);
        int bits = MIN_BITS;
        while (bits < MAX_BITS && rate(buckets, bits, keys) > fpp * Sizing.AIM) {
            bits++;
        }
        return new CuckooShape(buckets, bits);
    }

    double expectedRate(long keys) {
        return rate(buckets, fingerprintBits, keys);
    }

    private static double rate(long buckets, int fingerprintBits, long keys) {
        return 2.0 * keys / buckets / ((1L << fingerprintBits) - 1) + Limits.collisionRate((double) keys);
    }

    long slots() {
        return buckets * SLOTS;
    }

    @Override
    public int words() {
        return (int) words(buckets, fingerprintBits);
    }

    /** Whole lines, with a word to spare so that the last slot can be read as two words like any other. */
    private static long words(long buckets, int fingerprintBits) {
        long bits = buckets * SLOTS * fingerprintBits + Long.SIZE;
        return (bits + Grid.LINE_BITS - 1) / Grid.LINE_BITS * Grid.LINE_WORDS;
    }

    long fingerprint(long hash) {
        return 1 + Mixing.scale(hash * Mixing.GOLDEN, (1L << fingerprintBits) - 1);
    }

    long firstBucket(long hash) {
        return Mixing.scale(hash, buckets);
    }

    long otherBucket(long bucket, long fingerprint) {
        long other = (Mixing.scale(Mixing.remix(fingerprint, 1), buckets) | 1) - bucket;
        return other + (buckets & (other >> 63));
    }

    @Override
    public Stored stored() {
        return new Stored(CODE, fingerprintBits, buckets);
    }

    @Override
    public String toString() {
        return "cuckoo, " + fingerprintBits + "-bit fingerprints";
    }
}
