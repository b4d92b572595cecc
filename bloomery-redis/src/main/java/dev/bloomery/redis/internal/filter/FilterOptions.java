package dev.bloomery.redis.internal.filter;

import java.time.Duration;

/**
 * What a process brings to a filter.
 *
 * @param keyTypeId empty if any will do
 * @param lease the lease of a record that this process creates
 */
public record FilterOptions(String keyTypeId, Duration lease, Duration maxWriteTime, Duration takeoverAfter) {}
