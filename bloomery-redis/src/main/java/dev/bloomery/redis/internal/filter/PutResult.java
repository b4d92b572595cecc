package dev.bloomery.redis.internal.filter;

import java.util.BitSet;

/**
 * What Redis made of a put.
 *
 * @param newKeys the places in the batch of the keys that were certainly new
 * @param visibleAt from when, by {@link System#nanoTime}, no process says no to the keys
 */
record PutResult(BitSet newKeys, long visibleAt) {}
