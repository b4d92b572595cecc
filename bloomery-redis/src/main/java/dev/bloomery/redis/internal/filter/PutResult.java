package dev.bloomery.redis.internal.filter;

/**
 * What Redis made of a put.
 *
 * @param isNew whether some key was certainly new
 * @param visibleAt from when, by {@link System#nanoTime}, no process says no to the keys
 */
record PutResult(boolean isNew, long visibleAt) {}
