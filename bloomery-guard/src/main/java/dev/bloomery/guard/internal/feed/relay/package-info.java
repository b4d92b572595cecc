/**
 * Shares one reading of a change log among processes.
 *
 * <p>The leader appends entries to a <i>relay log</i> in the shared store, and every process, the leader too, applies them
 * from there. Keys and positions travel in that one ordered log, so no process sees a position before its keys. Each
 * stream has its own relay log, under a random name that is also the owner of the leader's lock. That fences a paused
 * leader out: when it wakes, it writes only to a log that the others have left.
 *
 * <p>The store keeps nothing for long. A process that needs the filters fetches a snapshot from one that has them, and
 * completes it with the entries that came meanwhile, as a Redis replica does.
 */
@NullMarked
package dev.bloomery.guard.internal.feed.relay;

import org.jspecify.annotations.NullMarked;
