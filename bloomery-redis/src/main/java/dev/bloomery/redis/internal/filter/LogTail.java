package dev.bloomery.redis.internal.filter;

import org.jspecify.annotations.Nullable;

/**
 * One reading of a filter's log of puts.
 *
 * @param view the record, which was still like this when the log was read
 * @param askedAt when the reading was asked for; it has every put that was logged before
 * @param sequence the number of the log's last entry
 * @param entries the hashes after the reader's position, or null if the log no longer has them all
 */
@SuppressWarnings("ArrayRecordComponent") // Readings are never compared.
record LogTail(View view, long askedAt, long sequence, byte @Nullable [] entries) {}
