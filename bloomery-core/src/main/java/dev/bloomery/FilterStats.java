package dev.bloomery;

/**
 * The state of a filter at one moment.
 *
 * @param bits the memory that holds the keys, in bits
 * @param fill the share of bits that are set (about a half at capacity), or of a cuckoo or static filter's slots that are in use
 * @param estimatedKeys roughly how many distinct keys it holds, and in a static filter exactly; a cuckoo filter counts every put of a key, and a time
 *     window one for each quarter of the window
 * @param currentFpp the chance, now, that an absent key is answered with "maybe"
 * @param saturated whether it is past its capacity, so that the promised rate no longer holds or puts may be refused;
 *     its "no" is still true
 * @param expectedKeys the number of keys that it is sized for; for a growing filter, until it next grows
 * @param fpp the promised false-positive rate
 */
public record FilterStats(
        long bits,
        double fill,
        long estimatedKeys,
        double currentFpp,
        boolean saturated,
        long expectedKeys,
        double fpp) {}
