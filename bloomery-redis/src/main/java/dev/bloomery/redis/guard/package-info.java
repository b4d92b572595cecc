/**
 * A guard's filters and caches in Redis. Start at {@link dev.bloomery.redis.guard.RedisGuardStore}.
 *
 * <p>The filters are ordinary {@link dev.bloomery.redis.RedisFilter}s that are opened unfilled, so none answers before
 * a scan has filled it. The record and the caches are bound to the primary's replication id in the same way: what may
 * have gone back in time counts as lost, and what is lost never leads to a "no". {@code docs/guard-shared.md} gives the
 * stored layout.
 */
@NullMarked
package dev.bloomery.redis.guard;

import org.jspecify.annotations.NullMarked;
